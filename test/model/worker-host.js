import { ORIGIN } from './server.js';

const CODE = await (await fetch(new URL('../../dist/offline-mode-worker.js', import.meta.url))).text();
const compiled = new Map();

export class Client {
  constructor(id, url, onMessage) {
    Object.assign(this, { id, url, visibilityState: 'visible' });
    this.postMessage = (message) => queueMicrotask(() => onMessage(structuredClone(message)));
  }
}

/**
 * One life of the built worker, with the browser's part played by `browser`. Only its storage outlives it.
 * It is not the worker's main script here, so it runs as it does in a site's own worker.
 */
export function startWorker(browser) {
  const { clock, server, random } = browser;
  const listeners = {};
  let alive = true;
  const whileAlive = (promise) =>
    new Promise((resolve, reject) =>
      promise.then(
        (value) => alive && resolve(value),
        (error) => alive && reject(error),
      ),
    );
  const setTimeout = (action, ms) => clock.setTimeout(() => alive && action(), ms);

  const globals = {
    self: {
      addEventListener: (type, listener) => (listeners[type] = listener),
      removeEventListener: (type) => delete listeners[type],
      skipWaiting: async () => {},
      registration: {
        scope: `${ORIGIN}/`,
        addEventListener() {},
        navigationPreload: {
          getState: async () => ({ enabled: browser.preloads, headerValue: browser.preloadHeader }),
          setHeaderValue: async (value) => void (browser.preloadHeader = value),
          enable: async () => void (browser.preloads = true),
          disable: async () => void (browser.preloads = false),
        },
      },
      clients: {
        claim: async () => browser.claim(),
        get: (id) => whileAlive(browser.client(id)),
        matchAll: async () => browser.clients(),
      },
      cookieStore: {
        get: async () => browser.cookie && { value: browser.cookie },
        delete: async () => void (browser.cookie = undefined),
      },
    },
    Client,
    location: new URL(ORIGIN),
    navigator: { onLine: true, userAgent: '' },
    fetch: (input, options) =>
      whileAlive(server.fetch(options || !input.url ? new Request(input, options) : input)),
    setTimeout,
    clearTimeout: (id) => clock.clearTimeout(id),
    performance: { now: () => clock.elapsed },
    Date: class extends Date {
      static now = () => clock.now;
    },
    Math: Object.create(Math, { random: { value: random } }),
    AbortSignal: {
      any: (signals) => AbortSignal.any(signals),
      timeout(ms) {
        const controller = new AbortController();
        setTimeout(() => controller.abort(), ms);
        return controller.signal;
      },
    },
  };
  const { rewrite } = browser;
  if (!compiled.has(rewrite))
    compiled.set(rewrite, new Function(...Object.keys(globals), rewrite?.(CODE) ?? CODE));
  compiled.get(rewrite)(...Object.values(globals));

  return {
    /** Gives what the worker responded with, if it did. */
    dispatch(type, fields) {
      let response;
      listeners[type]({
        ...fields,
        stopImmediatePropagation() {},
        waitUntil: (promise) => promise.catch((error) => browser.faults.push(error)),
        respondWith: (given) => (response = given),
      });
      return response;
    },
    stop: () => (alive = false),
  };
}
