import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { launchBrowser } from './browser.js';
import { Tab } from './tab.js';

let sharedBrowser;

export async function closeSharedBrowser() {
  await (await sharedBrowser)?.close();
  sharedBrowser = undefined;
}

function recordEvents() {
  window.kitEvents = [];
  for (const type of ['change', 'block', 'error', 'preload']) {
    addEventListener(`offline-mode-${type}`, (event) => window.kitEvents.push({ ...event, type }));
  }
  addEventListener('securitypolicyviolation', ({ violatedDirective }) =>
    window.kitEvents.push({ type: 'violation', violatedDirective }),
  );
}

/** One person's browser, with storage of its own. A `profile` is on disk, so that it can be restarted. */
export class Visitor {
  #origin;
  #profile;
  #browser;
  #context;

  static async arrive(origin, { profile = false } = {}) {
    const visitor = new Visitor();
    visitor.#origin = origin;
    if (profile) visitor.#profile = await mkdtemp(path.join(tmpdir(), 'offline-mode-'));
    await visitor.#launch();
    return visitor;
  }

  async #launch() {
    if (this.#profile) {
      this.#browser = await launchBrowser({ userDataDir: this.#profile });
      this.#context = this.#browser.defaultBrowserContext();
    } else {
      this.#context = await (await (sharedBrowser ??= launchBrowser())).createBrowserContext();
    }
  }

  /** A tab in a `window` of its own stays visible; any other hides the one before it. */
  async newTab({ window = false } = {}) {
    const page = await this.#context.newPage(window ? { type: 'window' } : undefined);
    await page.evaluateOnNewDocument(recordEvents);
    return new Tab(page, this.#origin);
  }

  async open(url, options) {
    const tab = await this.newTab(options);
    await tab.goto(url, options);
    return tab;
  }

  /** The window that a page opened. */
  async popup(url) {
    const target = await this.#context.waitForTarget((candidate) => candidate.url().endsWith(url));
    const tab = new Tab(await target.page(), this.#origin);
    await tab.until(() => document.readyState === 'complete');
    await tab.ready();
    return tab;
  }

  /** Changes the session with no sign of it, as an expiry or another application would. */
  async setUser(user) {
    await this.#context.setCookie({
      name: 'user',
      value: user,
      domain: new URL(this.#origin).hostname,
      path: '/',
    });
  }

  async cookies() {
    return this.#context.cookies();
  }

  async restart() {
    await this.#browser.close();
    await this.#launch();
  }

  async close() {
    await (this.#browser ?? this.#context).close();
    if (this.#profile) await rm(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
