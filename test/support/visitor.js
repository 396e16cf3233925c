import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { engine, launchLight, needs } from './engines/index.js';
import { BrowserPool } from './engines/pool.js';
import { TabStrip } from './engines/tab-strip.js';
import { Tab } from './tab.js';
import { until } from './until.js';

/** For the runner's test files, each of which is a `session`. Other visitors share one whole browser. */
const plainBrowsers = new BrowserPool(launchLight);
const backBrowsers = new BrowserPool(() => launchLight({ goesBack: true }));
const sharedBrowser = new BrowserPool(() => engine.launch());
export const visitorBrowsers = [plainBrowsers, backBrowsers, sharedBrowser];

export async function closeSharedBrowser() {
  await Promise.all(visitorBrowsers.map((pool) => pool.close()));
}

/**
 * One person's browser, with storage of its own. A `profile` is on disk, so that it can be restarted.
 * One that `goesBack` keeps the pages that it leaves, as real ones do, which makes each view dearer.
 */
export class Visitor {
  #origin;
  #session;
  #profile;
  #goesBack;
  #browser;
  #context;
  #strip;

  static async arrive(origin, { profile = false, insecure = false, goesBack = false, session } = {}) {
    const visitor = new Visitor();
    visitor.#origin = insecure ? origin.replace('127.0.0.1', engine.insecureHost) : origin;
    visitor.#session = session;
    visitor.#goesBack = goesBack || profile || !session;
    if (profile) visitor.#profile = await mkdtemp(path.join(tmpdir(), 'offline-mode-'));
    await visitor.#launch();
    return visitor;
  }

  async #launch() {
    if (this.#profile || engine.hasOneContext) {
      this.#browser = await engine.launch({ userDataDir: this.#profile });
      this.#context = this.#browser.defaultBrowserContext?.() ?? this.#browser;
    } else {
      const browser = this.#session
        ? (this.#goesBack && engine.launchLight ? backBrowsers : plainBrowsers).borrow(this.#session)
        : sharedBrowser.borrow('everyone');
      this.#context = await (await browser).createBrowserContext();
    }
  }

  /** A tab in a `window` of its own stays visible; any other hides the one before it. */
  async newTab({ window = false } = {}) {
    const page = await this.#context.newPage(window ? { type: 'window' } : undefined);
    if (engine.lacksTabs?.(page.browser())) {
      if (window || !this.#strip) this.#strip = new TabStrip();
      await this.#strip.add(page);
    }
    return new Tab(page, this.#origin, this.#goesBack);
  }

  async open(url, options) {
    const tab = await this.newTab(options);
    await tab.goto(url, options);
    return tab;
  }

  /** The window that a page opened. */
  async popup(url) {
    const tab = await until(async () => {
      for (const page of await this.#context.pages()) {
        if ((await page.evaluate('location.href').catch(() => '')).endsWith(url))
          return new Tab(page, this.#origin, this.#goesBack);
      }
    }, `a window at ${url}`);
    await tab.until(() => document.readyState === 'complete');
    await tab.ready();
    return tab;
  }

  /** Changes the session with no sign of it, as an expiry or another application would. */
  async setUser(user) {
    await this.#context.setCookie({
      name: 'user',
      // WebKit's driver refuses an empty value.
      value: user || '-',
      domain: new URL(this.#origin).hostname.replace(/[[\]]/g, ''),
      path: '/',
    });
  }

  async cookies() {
    return this.#context.cookies();
  }

  async restart() {
    needs('a browser restart');
    await this.#browser.close();
    await this.#launch();
  }

  /** Closes the browser, and names the files of its profile that hold any of the texts, in UTF-8 or UTF-16. */
  async filesWith(...texts) {
    needs('a browser restart');
    await this.#browser.close();
    const found = [];
    for (const name of await readdir(this.#profile, { recursive: true })) {
      const bytes = await readFile(path.join(this.#profile, name)).catch(() => Buffer.alloc(0));
      for (const text of texts)
        if (bytes.includes(text) || bytes.includes(text, 0, 'utf16le')) found.push(`${name}: ${text}`);
    }
    await this.#launch();
    return found;
  }

  async close() {
    await (this.#browser ?? this.#context).close();
    if (this.#profile) await rm(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
