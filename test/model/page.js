import { KIT } from '../../src/core/channel.ts';
import { readSettings } from '../../src/page/session/read-settings.ts';
import { Form } from './form.js';
import { ORIGIN, STATUS_URL } from './server.js';
import { Client } from './worker-host.js';

export const PHOTO = '/img/photo';

function describe(html) {
  const attribute = (name) => new RegExp(`<offline-mode-provider[^>]* ${name}="?(\\w*)`).exec(html)?.[1];
  const user = attribute('user');
  return {
    user,
    savable: !!user,
    tenant: attribute('tenant') ?? '',
    title: '',
    savedAt: Number(attribute('data-saved-at')) || undefined,
    assets: [{ url: ORIGIN + PHOTO, as: 'image' }],
  };
}

/** A document, which says to the worker what the page script would say. */
export class Page {
  /** The worker's last word. */
  snapshot;
  #browser;
  #waiting = new Map();
  #timer;
  #open = true;

  constructor(browser, tab, id, path, status, html) {
    this.#browser = browser;
    Object.assign(this, describe(html), { path, status, html, controlled: browser.registered });
    this.form = new Form(browser, this, tab);
    this.client = new Client(id, ORIGIN + path, (message) => this.#open && this.#hear(message));
  }

  async start(arrival) {
    if (!this.user) return;
    this.#browser.register();
    await this.#announce(arrival);
    this.form.arrive(arrival);
    await Promise.all([this.#wake(), !this.savedAt && this.call('save', describe(this.html))]);
  }

  close() {
    this.#open = false;
    this.form.leave();
    this.#browser.clock.clearTimeout(this.#timer);
  }

  call(type, body) {
    const id = this.#waiting.size + 1;
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#browser.clock.setTimeout(resolve, 20_000);
      this.#post({ type, body, id });
    });
  }

  #post(message) {
    this.#browser.worker.dispatch('message', { data: { kit: KIT, ...message }, source: this.client });
  }

  async #announce(arrival) {
    const browser = this.#browser;
    const attributes = { 'status-url': STATUS_URL, ...browser.attributes };
    const { settings } = readSettings((name) => attributes[name] ?? null, ORIGIN, ORIGIN);
    const { user, savable, tenant, status, controlled } = this;
    const copy = !!this.savedAt;
    if (!copy && !settings.maxAge) browser.cookie ??= String(browser.random());
    this.announcing = true;
    await this.call('announce', {
      ...{ user, savable, tenant, status, controlled, copy, settings, arrival },
      ...{ url: ORIGIN + this.path, language: 'en', window: 'tab', session: browser.cookie },
    });
    this.announcing = false;
  }

  #wake() {
    this.#sleep(60_000);
    return this.call('wake', { visible: true, online: true });
  }

  #sleep(ms) {
    const { clock } = this.#browser;
    clock.clearTimeout(this.#timer);
    if (this.#open) this.#timer = clock.setTimeout(() => this.#wake(), Math.min(Math.max(ms, 25), 60_000));
  }

  #hear({ type, id, body, error }) {
    if (error) this.#browser.faults.push(new Error(error));
    if (type === 'reply') this.#waiting.get(id)(body);
    if (type === 'describe')
      this.#post({ type: 'reply', id, body: describe(new TextDecoder().decode(body.bytes)) });
    if (type === 'intent') this.#post({ type: 'reply', id });
    if (type === 'submission') this.#post({ type: 'reply', id, body: this.form.hear(body) });
    if (type !== 'snapshot') return;
    this.snapshot = body;
    this.form.review();
    this.#sleep(body.wakeAt - this.#browser.clock.now);
    if (body.known === false && !this.announcing) this.#announce('repeat');
  }
}
