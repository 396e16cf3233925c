import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { engine, needs } from './engines/index.js';
import { stripOf } from './engines/tab-strip.js';
import { click, withElement } from './pointer.js';
import { readStorage } from './read-storage.js';
import { until } from './until.js';
import { visibleText } from './visible-text.js';

async function whenReady() {
  await document.querySelector('offline-mode-provider')?.ready;
  // Or a check that the list shows nothing would pass before it has come.
  while (document.querySelector('saved-pages:is(:not(:defined), :state(busy))'))
    await new Promise((resolve) => setTimeout(resolve, 10));
}
const ownStatus = () => performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0;

/** One top-level page, driven as a person would drive it. */
export class Tab {
  #questions = [];
  #goesBack;

  constructor(page, origin, goesBack) {
    this.#goesBack = goesBack;
    this.page = page;
    this.origin = origin;
    // Plain WebDriver leaves a page without asking.
    page.on?.('dialog', async (dialog) => {
      this.#questions.push(dialog.type());
      await sleep(Number(dialog.message()) || 0);
      await dialog.accept().catch(() => undefined);
    });
  }

  /** The kinds of dialog that it has agreed to. One whose message is a number stays open for that many ms. */
  questions() {
    return this.#questions;
  }

  /** Whether closing it would ask first. */
  warnsOnLeaving() {
    return this.eval(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  }

  /** How many drafts the tab and the browser hold. */
  draftCount() {
    return this.#readStorage(async ({ records }) => {
      const ids = Object.keys(sessionStorage).flatMap((key) => key.split(':form:')[1] ?? []);
      const { name } = (await indexedDB.databases()).find(({ name }) => name.includes('drafts')) ?? {};
      if (name) ids.push(...(await records(name, 'getAllKeys', 'drafts')));
      return new Set(ids).size;
    });
  }

  #readStorage(read) {
    return this.eval(`() => (${readStorage})(${read})`);
  }

  /** Opens a URL, waits for the provider if there is one, and gives the status. */
  async goto(url, { ready = true, waitUntil = 'load' } = {}) {
    const go = () => this.page.goto(new URL(url, this.origin).href, { waitUntil });
    const response = await go().catch((error) => {
      // For Firefox's driver, a navigation that ended in a 204 is still under way.
      if (error.message.includes('interrupted an unfinished')) return go();
      if (!/net::|NS_ERROR/.test(error.message)) throw error;
    });
    // Where the driver does not watch the network, it gives `null`, but the document knows its status.
    if (response === null && !ready) return (await engine.peek?.(this.page, `(${ownStatus})()`)) ?? 0;
    if (response === null) return this.#onceParsed(`async () => (await (${whenReady})(), (${ownStatus})())`);
    if (ready && response) await this.ready();
    return response?.status() ?? 0;
  }

  ready() {
    return this.#onceParsed(whenReady);
  }

  /** A page shows its text before the kit's deferred script has run, and until then the provider is a bare element. */
  #onceParsed(action, ...args) {
    const parsed = () =>
      new Promise((resolve) => {
        const isDefined = customElements.get('offline-mode-provider') && document.readyState !== 'loading';
        if (isDefined || document.readyState === 'complete') resolve();
        for (const type of ['DOMContentLoaded', 'load']) addEventListener(type, resolve);
      });
    return this.eval(`(...args) => (${parsed})().then(() => (${action})(...args))`, ...args);
  }

  eval(action, ...args) {
    return this.page.evaluate(`(${action})(...${JSON.stringify(args)})`);
  }

  /** Waits for a condition in the page, through navigations. */
  until(look, ...args) {
    // Not every driver can return an element.
    const found = `async (...args) => { const found = await (${look})(...args); return found instanceof Node || found }`;
    return until(() => this.eval(found, ...args).catch(() => false), `${look} ${args}`);
  }

  /** Calls a method of the provider, or reads a property. */
  provider(name, ...args) {
    return this.#onceParsed(
      (name, args) => {
        const provider = document.querySelector('offline-mode-provider');
        if (!(name in provider)) throw new Error(`The provider at ${location} has no ${name}.`);
        return typeof provider[name] === 'function' ? provider[name](...args) : provider[name];
      },
      name,
      args,
    );
  }

  /** Waits for the script's later part, as the pause between a person's click and first key does. */
  untilAttended() {
    return this.until(
      () => document.querySelector('incident-banner').shadowRoot.adoptedStyleSheets.length > 1,
    );
  }

  async untilPhase(phase) {
    await this.until((phase) => document.querySelector('offline-mode-provider').state.phase === phase, phase);
    return this.provider('state');
  }

  text(selector = 'body') {
    return this.page.evaluate(`(${visibleText})(document.querySelector(${JSON.stringify(selector)}))`);
  }

  async untilText(text, selector) {
    let seen;
    await until(async () => (seen = await this.text(selector).catch(() => '')).includes(text), text).catch(
      () => {
        throw new Error(`Expected to see "${text}" in: ${seen}`);
      },
    );
    return seen;
  }

  value(selector) {
    return this.eval((selector) => {
      const field = document.querySelector(selector);
      return /checkbox|radio/.test(field.type) ? field.checked : field.value;
    }, selector);
  }

  async type(selector, text) {
    await withElement(this.page, selector, (element) => element.focus());
    await this.page.keyboard.type(text);
  }

  untilValue(selector, value) {
    return this.until((selector, value) => document.querySelector(selector).value === value, selector, value);
  }

  /** Enters a long text at once. */
  paste(selector, text, times = 1) {
    return this.eval(
      (selector, text, times) => {
        const field = document.querySelector(selector);
        field.focus();
        field.value = text.repeat(times);
        field.dispatchEvent(new InputEvent('input', { bubbles: true }));
      },
      selector,
      text,
      times,
    );
  }

  /** Chooses a file of so many bytes. Not every driver can work the file dialog. */
  attach(selector, name, size) {
    return this.eval(
      (selector, name, size) => {
        const files = new DataTransfer();
        files.items.add(new File(['x'.repeat(size)], name));
        const field = Object.assign(document.querySelector(selector), { files: files.files });
        for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
      },
      selector,
      name,
      size,
    );
  }

  /** Presses one of the banner's buttons, once it is there. */
  async pressInBanner(part) {
    await this.until(
      (part) => document.querySelector('incident-banner').shadowRoot.querySelector(`[part~=${part}]`),
      part,
    );
    await this.click(`incident-banner >>> [part~=${part}]`);
  }

  resize(width, height) {
    return this.page.setViewport({ width, height });
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  click(selector) {
    return click(this.page, selector);
  }

  /** For what a browser allows only to a person, such as opening a window. */
  async clickToRun(action) {
    await this.page.evaluate(`void document.body.prepend(
      Object.assign(document.createElement('button'), { id: 'run', textContent: 'Run', onclick: ${action} }))`);
    await this.click('#run');
  }

  async #navigate(action) {
    await (this.page.navigate?.(action) ??
      engine.navigate?.(this.page, action) ??
      Promise.all([this.page.waitForNavigation(), action()]));
    await this.ready();
  }

  /** Clicks something that leads to another document. */
  follow(selector) {
    return this.#navigate(() => this.click(selector));
  }

  /** Clicks something that the browser saves, and gives the file's name and text. */
  download(selector) {
    needs('a saved download');
    return engine.download(this.page, () => this.click(selector));
  }

  /** What axe-core finds wrong with the page, or with a part of it. */
  async violations(selector = 'html') {
    if (!(await this.eval(() => !!window.axe))) await this.page.evaluate(`(() => { ${axe.source}\n })()`);
    return this.eval(
      async (selector) =>
        (await window.axe.run(selector)).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      selector,
    );
  }

  async pressReload() {
    await this.untilText('Reload', 'incident-banner');
    await this.follow('incident-banner >>> [part~=reload]');
  }

  /** Presses Back, and waits for nothing. */
  pressBack(times = 1) {
    if (!this.#goesBack) throw new Error('This journey must say "goesBack: true".');
    return this.eval(
      (times) => void setTimeout(() => history.go(-Math.min(times, history.length - 1))),
      times,
    );
  }

  async back() {
    if (this.page.navigate) return this.page.goBack().then(() => this.ready());
    await this.#navigate(() => this.pressBack());
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async hardReload() {
    needs('a hard reload');
    await engine.hardReload(this.page);
    await this.ready();
  }

  /** What the page's own `fetch` gets. */
  fetch(url, options) {
    return this.eval(
      (url, options) =>
        fetch(url, options ?? undefined).then(
          async (response) => ({
            status: response.status,
            headers: Object.fromEntries(response.headers),
            text: await response.text(),
          }),
          () => ({ status: 0, text: '' }),
        ),
      url,
      options,
    );
  }

  /** From now on, `passes` sees each message to the worker, and one for which it gives `false` is lost. */
  tapMessages(passes, ...args) {
    const tap = (passes, args) => {
      const { postMessage } = ServiceWorker.prototype;
      ServiceWorker.prototype.postMessage = function (message) {
        if (passes(message, ...args) !== false) postMessage.call(this, message);
      };
    };
    return this.eval(`(...args) => (${tap})(${passes}, args)`, ...args);
  }

  /** The width of an image that the page loads now, or 0 if it cannot. */
  image(src) {
    return this.eval(
      (src) =>
        new Promise((resolve) => {
          const image = Object.assign(new Image(), { src });
          image.onload = image.onerror = () => resolve(image.naturalWidth);
        }),
      src,
    );
  }

  async stopWorker() {
    needs('a stopped worker');
    await engine.stopWorkers(this.page);
  }

  async collectGarbage() {
    needs('collecting garbage');
    await engine.collectGarbage(this.page);
  }

  /** For a test that is worth running either way. */
  async stopWorkerIfAble() {
    await engine.stopWorkers?.(this.page);
  }

  /** Gives the worker at the site's root a push event, with no push service. */
  async push(text) {
    needs('a push message');
    await engine.deliverPush(this.page, this.origin, text);
  }

  /** Types these credentials whenever the browser asks for them for a path. */
  async answerPrompts(path, credentials) {
    needs('a password prompt');
    await engine.answerPrompts(this.page, this.origin + path, credentials);
  }

  async clearHttpCache() {
    await engine.clearHttpCache?.(this.page);
  }

  async limitQuota(bytes) {
    needs('a small quota');
    await engine.limitQuota(this.page, this.origin, bytes);
  }

  /** As `Clear-Site-Data` does first. */
  async clearDatabases() {
    await engine.clearDatabases(this.page, this.origin);
  }

  /** Deletes every cache and database, as a browser that is short of room does. */
  evictStorage() {
    return this.eval(async () => {
      for (const name of await caches.keys()) await caches.delete(name);
      for (const { name } of await indexedDB.databases())
        await new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = () => resolve()));
    });
  }

  /** Everything in Cache Storage, IndexedDB and web storage, as one text. */
  stored() {
    return this.#readStorage(async ({ records, requests }) => {
      const parts = [JSON.stringify([{ ...sessionStorage }, { ...localStorage }])];
      for (const cacheName of await caches.keys()) {
        for (const request of await requests(cacheName)) {
          // The libraries are large, and hold nothing of anyone's.
          const isLibrary = /\/(offline-mode(-later\.\w+)?|turbo|htmx4?|inertia|unpoly|livewire)\.js$/.test(
            request.url,
          );
          parts.push(
            request.url,
            isLibrary ? '' : await (await caches.match(request, { cacheName }))?.text(),
          );
        }
      }
      for (const { name } of await indexedDB.databases()) {
        for (const value of await records(name, 'getAll')) {
          const isBytes = value instanceof ArrayBuffer || value instanceof Blob;
          // One that has been deleted since it was listed cannot be read.
          parts.push(isBytes ? await new Response(value).text().catch(String) : JSON.stringify(value));
        }
      }
      return parts.join('\n');
    });
  }

  console() {
    return this.eval(() => window.kitConsole);
  }

  /** The kit's events since this document began. */
  async events(type) {
    // As text, because Firefox's driver leaves out an object that it has met before.
    const events = JSON.parse(await this.eval(() => JSON.stringify(window.kitEvents)));
    return events.filter((event) => event.type === type);
  }

  async show() {
    await stripOf(this.page)?.show(this.page);
    await this.page.bringToFront();
  }

  async screenshot(path) {
    await writeFile(path, await this.page.screenshot());
  }

  async close() {
    await this.page.close();
    await stripOf(this.page)?.remove(this.page);
  }
}
