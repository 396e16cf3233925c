import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '../breakable-server.js';
import { findProgram, requirePrograms } from '../programs.js';
import { until } from '../until.js';
import { WebDriverPage } from './webdriver-page.js';
import { WebDriver } from './webdriver.js';

/** WebKitGTK has no headless mode, so each browser gets a display that nobody sees. */
async function startDisplay() {
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-terminate', '-nolisten', 'tcp', '-screen', '0', '1280x900x24'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const [number] = await once(server.stdout, 'data');
  return { server, name: `:${String(number).trim()}` };
}

/** A browser with storage of its own, as much like a Puppeteer `BrowserContext` as the tests need. */
async function launch() {
  requirePrograms({
    'webkit2gtk-driver': () => findProgram('WebKitWebDriver'),
    xvfb: () => findProgram('Xvfb'),
  });
  const [display, port, home] = await Promise.all([
    startDisplay(),
    freePort(),
    mkdtemp(path.join(tmpdir(), 'offline-mode-')),
  ]);
  const env = {
    PATH: process.env.PATH,
    TZ: process.env.TZ,
    HOME: home,
    DISPLAY: display.name,
    NO_AT_BRIDGE: '1',
    GSETTINGS_BACKEND: 'memory',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  // A group of its own, so that the browser's processes end with it.
  const server = spawn('WebKitWebDriver', [`--port=${port}`], { env, stdio: 'ignore', detached: true });
  const stop = () => {
    process.kill(-server.pid, 'SIGKILL');
    display.server.kill();
  };
  process.once('exit', stop);
  const address = `http://127.0.0.1:${port}`;
  await until(() => fetch(`${address}/status`).catch(() => false), 'WebKitWebDriver');
  const driver = await WebDriver.start(address, { pageLoadStrategy: 'none' });
  // The session ends with its last window, so the first stays blank.
  const first = await driver.send('GET', '/window');

  return {
    async newPage() {
      const { handle } = await driver.send('POST', '/window/new', { type: 'window' }, first);
      return new WebDriverPage(driver, handle);
    },
    pages: async () =>
      (await driver.send('GET', '/window/handles')).map((handle) => new WebDriverPage(driver, handle)),
    setCookie: (cookie) => driver.send('POST', '/cookie', { cookie }, first),
    async cookies() {
      const last = (await driver.send('GET', '/window/handles')).findLast((handle) => handle !== first);
      const cookies = await driver.send('GET', '/cookie', undefined, last);
      return cookies.map((cookie) => ({ ...cookie, session: !cookie.expiry }));
    },
    async close() {
      process.off('exit', stop);
      stop();
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export const webkit = {
  name: 'WebKit',
  // Loopback, in a spelling that WebKit does not take for secure.
  insecureHost: '[::ffff:7f00:1]',
  limits: {
    'speculation rules': 'it has none',
    'a page with no bytes': 'a worker cannot navigate a window to which none has come',
    'collecting garbage': 'the driver cannot force it',
    'a push message': 'the driver cannot deliver one',
    'a saved download': 'the driver does not tell of one',
    'clearing storage': 'the driver cannot do it for one kind',
    'a stopped worker': 'the driver cannot stop one',
    'a hard reload': 'the driver has none, and it would not go around the worker',
    'a hidden tab': 'the driver shows every window that it talks to',
    'a browser restart': 'the driver keeps no profile',
    'the HTTP cache': 'the driver runs it without one',
    'a small quota': 'the driver cannot set one',
    'a password prompt': 'the driver cannot answer one',
    "a response's status": 'it does not tell a page the status of its document or of its requests',
    'a blob in a database': 'the driver keeps storage in memory, which takes none',
    'a dialog': 'the driver closes one at once',
    'a question on leaving': 'the driver leaves without asking',
    'a dark theme': 'the driver cannot switch to one',
  },
  hasOneContext: true,
  launch,
};
