import puppeteer from 'puppeteer-core';
import { findProgram, requirePrograms } from './programs.js';

const CHROME_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findChrome() {
  const { CHROME_PATH } = process.env;
  if (!CHROME_PATH) return [...CHROME_NAMES, MAC_CHROME].map(findProgram).find(Boolean);
  if (!findProgram(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which is not a program.`);
  return findProgram(CHROME_PATH);
}

export function chromeOptions(args = []) {
  requirePrograms({ chromium: findChrome });
  return {
    executablePath: findChrome(),
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--disable-gpu',
      '--disable-auto-reload',
      // Only loopback resolves. `insecure.test` is an origin without service workers.
      '--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ...args,
    ],
  };
}

export const launchBrowser = (options) => puppeteer.launch({ ...chromeOptions(), ...options });
