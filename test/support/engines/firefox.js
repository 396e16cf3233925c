import puppeteer from 'puppeteer-core';
import { findProgram, requirePrograms } from '../programs.js';
import { until } from '../until.js';

const findFirefox = () => ['firefox-esr', 'firefox'].map(findProgram).find(Boolean);

const PREFERENCES = {
  // Every name resolves to loopback, and nothing calls home.
  'network.dns.forceResolve': '127.0.0.1',
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
  'dom.security.https_first': false,
  // With the back/forward cache, the driver hangs after Back.
  'browser.sessionhistory.max_total_viewers': 0,
};

/** Runs a function in the browser's own window, where its services are. */
async function privileged(page, action, ...args) {
  const { connection } = page.browser();
  const { contexts } = (await connection.send('browsingContext.getTree', { 'moz:scope': 'chrome' })).result;
  const { result } = await connection.send('script.evaluate', {
    expression: `(${action})(...${JSON.stringify(args)})`,
    target: { context: contexts[0].context },
    awaitPromise: true,
  });
  if (result.type !== 'success') throw new Error(result.exceptionDetails.text);
}

/* global Cc, Ci, Services */
export const firefox = {
  name: 'Firefox',
  insecureHost: 'insecure.test',
  limits: {
    'speculation rules': 'it has none',
    'collecting garbage': 'the driver cannot force it',
    'a push message': 'the driver cannot deliver one',
    'a saved download': 'the driver does not tell of one',
    'clearing storage': 'the driver cannot do it for one kind',
    'the back/forward cache': 'the driver hangs on a page that comes from it',
    "a page's abort": 'it does not pass one on to a request that a worker has answered',
    "a request's stream": 'a worker can read an upload only whole',
    'a question on leaving': 'the driver leaves without asking',
    'a small quota': 'the driver cannot set one for an origin',
  },

  launch(options) {
    requirePrograms({ 'firefox-esr': findFirefox });
    return puppeteer.launch({
      browser: 'firefox',
      executablePath: findFirefox(),
      args: ['--remote-allow-system-access'],
      extraPrefsFirefox: PREFERENCES,
      ...options,
    });
  },

  /** After a navigation that ended in a 204, the driver misses the next one. */
  async navigate(page, action) {
    const mark = Math.random();
    await page.evaluate(`window.leaving = ${mark}`);
    await action();
    const script = `window.leaving !== ${mark} && document.readyState === 'complete'`;
    await until(() => page.evaluate(script).catch(() => false), 'the next document');
  },
  stopWorkers: (page) =>
    privileged(page, () => {
      const manager = Cc['@mozilla.org/serviceworkers/manager;1'].getService(Ci.nsIServiceWorkerManager);
      const registrations = manager.getAllRegistrations().enumerate(Ci.nsIServiceWorkerRegistrationInfo);
      return Promise.all([...registrations].map(({ activeWorker }) => activeWorker?.terminateWorker()));
    }),
  answerPrompts: (page, _, credentials) =>
    privileged(
      page,
      ({ username, password }) => {
        Services.obs.addObserver(function answer({ Dialog: { ui } }, topic) {
          Services.obs.removeObserver(answer, topic);
          ui.loginTextbox.value = username;
          ui.password1Textbox.value = password;
          ui.button0.ownerDocument.querySelector('dialog').acceptDialog();
        }, 'common-dialog-loaded');
      },
      credentials,
    ),
  hardReload: (page) =>
    Promise.all([page.waitForNavigation(), page.evaluate('void setTimeout(() => location.reload(true))')]),
  clearHttpCache: (page) => privileged(page, () => Services.cache2.clear()),
  setColorScheme: (page, scheme) =>
    privileged(
      page,
      (value) => Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', value),
      Number(scheme === 'light'),
    ),
};
