import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { findProgram, requirePrograms } from '../programs.js';
import { until } from '../until.js';

const CHROME_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function findChrome() {
  const { CHROME_PATH } = process.env;
  if (!CHROME_PATH) return [...CHROME_NAMES, MAC_CHROME].map(findProgram).find(Boolean);
  if (!findProgram(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which is not a program.`);
  return findProgram(CHROME_PATH);
}

/** Chromium without its tab strip and toolbar, whose drawing is nearly half of a journey's cost. */
function findShell() {
  if (process.env.CHROME_PATH) return undefined;
  const find = () => findProgram('chromium-headless-shell');
  try {
    requirePrograms({ 'chromium-headless-shell': find });
  } catch {
    // The whole browser runs the same tests, more slowly.
  }
  return find();
}

function launchOptions() {
  requirePrograms({ chromium: findChrome });
  return {
    executablePath: findChrome(),
    issuesEnabled: false,
    // A browser ends with its pipe, so an interrupted run leaves none behind.
    pipe: true,
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--disable-gpu',
      '--disable-auto-reload',
      // Each window would start renderers for its address bar, and each context a spare one: half of a journey's cost.
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess',
      // Only loopback resolves. `insecure.test` is an origin without service workers.
      '--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  };
}

/** Handing work between processes and threads, and caching code that runs once, are a fifth of a journey's cost. */
const FEWER_THREADS = [
  '--in-process-gpu',
  '--enable-features=NetworkServiceInProcess2',
  '--js-flags=--single-threaded',
  '--v8-cache-options=none',
  '--disable-features=ServiceWorkerScriptFullCodeCache',
];

/** A new frame for each page is another quarter, and only Back can tell. */
const SAME_FRAMES =
  '--disable-features=RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,PaintHolding';

/** Now and then Chromium crashes as it starts, before any test has reached it. */
const start = (options) =>
  puppeteer.launch(options).catch((error) => {
    if (error.name !== 'TargetCloseError') throw error;
    return puppeteer.launch(options);
  });

let shell;

function launchLight({ goesBack }) {
  const options = launchOptions();
  shell ??= { executablePath: findShell() };
  if (!shell.executablePath) return start(options);
  return start({
    ...options,
    ...shell,
    headless: 'shell',
    // Reporting every request to the driver is a tenth of a journey's cost.
    networkEnabled: false,
    args: [...options.args, ...FEWER_THREADS, goesBack ? '--enable-bfcache' : SAME_FRAMES],
  });
}

const sessions = new WeakMap();

/** The session stays open, because an override ends with it. */
export async function devtools(page, method, parameters) {
  if (!sessions.has(page)) sessions.set(page, page.createCDPSession());
  return (await sessions.get(page)).send(method, parameters);
}

/** Unlike `page.evaluate`, it does not count as a person's act in the page. */
export async function peek(page, expression) {
  return (await devtools(page, 'Runtime.evaluate', { expression })).result.value;
}

/** Lets `start` begin a download, and hands it to `use` before its file is removed. */
export async function withDownload(page, start, use) {
  const downloadPath = await mkdtemp(path.join(tmpdir(), 'offline-mode-'));
  const session = await page.browser().target().createCDPSession();
  const seen = {};
  session.on('Browser.downloadWillBegin', ({ suggestedFilename }) => (seen.name = suggestedFilename));
  session.on('Browser.downloadProgress', (progress) =>
    Object.assign(seen, progress, { at: performance.now() }),
  );
  await session.send('Browser.setDownloadBehavior', {
    behavior: 'allowAndName',
    downloadPath,
    browserContextId: page.browserContext().id,
    eventsEnabled: true,
  });
  try {
    const started = performance.now();
    await start();
    await until(() => /completed|canceled/.test(seen.state), 'the end of a download');
    const file = path.join(downloadPath, seen.guid);
    return await use({ name: seen.name, file, bytes: seen.receivedBytes, ms: seen.at - started });
  } finally {
    await Promise.all([session.detach(), rm(downloadPath, { recursive: true })]);
  }
}

export const chromium = {
  name: 'Chromium',
  insecureHost: 'insecure.test',
  limits: {},
  launch: (options) => start({ ...launchOptions(), ...options }),
  launchLight,
  /** The shell gives every page a window of its own. */
  lacksTabs: (browser) => browser.process().spawnfile === shell?.executablePath,

  peek,

  async collectGarbage(page) {
    const session = await page.createCDPSession();
    await session.send('HeapProfiler.collectGarbage');
    await session.detach();
  },
  async stopWorkers(page) {
    const session = await page.createCDPSession();
    let listed = false;
    session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => (listed ||= versions.length > 0));
    await session.send('ServiceWorker.enable');
    await until(() => listed, 'the worker to be listed');
    await session.send('ServiceWorker.stopAllWorkers');
    await session.detach();
  },
  async deliverPush(page, origin, data) {
    const session = await page.createCDPSession();
    let found;
    session.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
      found ??= registrations.find(({ scopeURL, isDeleted }) => scopeURL === `${origin}/` && !isDeleted);
    });
    await session.send('ServiceWorker.enable');
    const { registrationId } = await until(() => found, 'the registration to be listed');
    await session.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data });
    await session.detach();
  },
  /** A headless browser shows no prompt, but hands the challenge to the debugger of whoever asked. */
  async answerPrompts(page, url, credentials) {
    const worker = await page.browserContext().waitForTarget((target) => target.type() === 'service_worker');
    const session = await worker.createCDPSession();
    const send = (method, parameters) => session.send(method, parameters).catch(() => undefined);
    const authChallengeResponse = { response: 'ProvideCredentials', ...credentials };
    session.on('Fetch.requestPaused', ({ requestId }) => send('Fetch.continueRequest', { requestId }));
    session.on('Fetch.authRequired', ({ requestId }) =>
      send('Fetch.continueWithAuth', { requestId, authChallengeResponse }),
    );
    await session.send('Fetch.enable', { handleAuthRequests: true, patterns: [{ urlPattern: url }] });
  },
  download: (page, start) =>
    withDownload(page, start, async ({ name, file }) => ({ name, text: await readFile(file, 'utf8') })),
  hardReload: (page) => page.reload({ ignoreCache: true }),
  clearHttpCache: (page) => devtools(page, 'Network.clearBrowserCache'),
  clearDatabases: (page, origin) =>
    devtools(page, 'Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb' }),
  limitQuota: (page, origin, quotaSize) =>
    devtools(page, 'Storage.overrideQuotaForOrigin', { origin, quotaSize }),
  setColorScheme: (page, value) => page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]),
};
