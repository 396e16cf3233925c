import { executeServerCommand } from '@web/test-runner-commands';
import { until } from './until.js';

export { expect } from '@esm-bundle/chai';
export { until };

const withFunctions = (_, value) => (typeof value === 'function' ? { $function: String(value) } : value);

let currentTest;
beforeEach(function () {
  ({ currentTest } = this);
});

/** An object in Node. Functions travel as source text, so they cannot use the test's variables. */
export function remote(id) {
  const call = async (method, args) => {
    while (args.length && args.at(-1) === undefined) args.pop();
    const reply = await executeServerCommand('remote', {
      id,
      method,
      args: JSON.stringify(args, withFunctions),
    });
    if (reply.limit) {
      console.log(`Skipped "${currentTest.fullTitle()}". It needs ${reply.limit}.`);
      currentTest.skip();
    }
    if (reply.error) throw new Error(reply.error);
    return reply.remote ? remote(reply.remote) : reply.value;
  };
  return new Proxy(
    {},
    { get: (_, method) => (method === 'then' ? undefined : (...args) => call(method, args)) },
  );
}

/** `needs` skips the test, and `has` says, if the engine has the limit of that name. */
export const engine = remote('Engine');

const opened = [];

afterEach(async () => {
  for (const thing of opened.splice(0).reverse()) await thing.close();
});

/** Closes it when the test ends. */
export async function tidy(opening) {
  opened.push(await opening);
  return opening;
}

export async function newVisitor(site, { user = 'alice', ...options } = {}) {
  const visitor = await tidy(remote('Visitor').arrive(await site.origin(), options));
  if (user) await visitor.setUser(user);
  return visitor;
}

/** Starts a site, and has Alice open each of `visit` in one tab. `routes` are set first. */
export async function journey({
  visit = ['/today'],
  routes = {},
  user,
  insecure,
  profile,
  goesBack,
  ...options
} = {}) {
  const site = await tidy(remote('Site').start({ assets: false, ...options }));
  for (const [path, reply] of Object.entries(routes)) await site.route(path, reply);
  const visitor = await newVisitor(site, { user, insecure, profile, goesBack });
  const tab = await visitor.newTab();
  for (const url of visit) await tab.goto(url);
  return { site, visitor, tab };
}

/** The same with styles, a script and images on every page, which make a view half as costly again. */
export const journeyWithAssets = (options) => journey({ assets: true, ...options });

/** Declares an incident, and has the tab learn of it. */
export async function declare(site, tab, fields) {
  await site.setStatus({ available: false, ...fields });
  await tab.provider('check');
}

/** Ends an incident of either kind, by default with no wait. */
export async function recover(site, tab, strategy = { type: 'jitter', maxSeconds: 0 }) {
  await site.mend();
  await site.setStatus({ available: true, strategy });
  await tab.provider('check');
}

export const savedPaths = async (tab) =>
  (await tab.provider('saved')).map(({ url }) => url.replace(/^.*?\d\//, '/')).sort();

export const untilDrafts = (tab, count) =>
  until(async () => (await tab.draftCount()) === count, `${count} drafts`);

export const posts = async (site) => (await site.requests()).filter(({ method }) => method === 'POST');

/** Ends an outage, and presses the banner's Reload on a copy. A live page has none, and is opened again. */
export async function comeBack(site, tab) {
  await recover(site, tab);
  if ((await tab.provider('state')).readonly) await tab.pressReload();
  else await tab.goto(await tab.eval(() => location.href));
}

/** Routes that run some code in the worker before the kit's. */
export const workerWith = (prepend) => ({
  '/offline-mode-worker.js': { file: 'dist/offline-mode-worker.js', prepend },
});

/** Makes every draw one half. Message ids are draws too, so they get a tiny part of a real one. */
export const HALF_DRAWS = 'const draw = Math.random; Math.random = () => 0.5 + draw() / 1e9;';

/** Lets `skipAhead` move the worker's clock. */
export const MOVABLE_CLOCK = `const realNow = Date.now; let ahead = 0; Date.now = () => realNow() + ahead;
  addEventListener('message', ({ data }) => { ahead = data.ahead ?? ahead; });`;

export const skipAhead = (tab, ms) =>
  tab.eval((ahead) => navigator.serviceWorker.controller.postMessage({ ahead }), ms);

/** WebKit's driver keeps caches in memory, and drops them all when nobody has one open. */
export const holdCaches = (tab) => tab.eval(async () => void (window.held = await caches.open('held')));
