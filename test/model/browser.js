import { Clock } from './clock.js';
import { RULES } from './form.js';
import { Page, PHOTO } from './page.js';
import { ORIGIN, Server } from './server.js';
import { Storage } from './storage.js';
import { startWorker } from './worker-host.js';

/** Nobody waits longer for a page. */
const PATIENCE = 90_000;

/** Plays the browser around the real worker: its tabs, its cookie and its network. */
export class Browser {
  clock = new Clock();
  server = new Server(this.clock);
  storage = new Storage(this.clock);
  tabs = [];
  /** The path that each tab showed before. */
  history = [];
  /** By id, each with the tab that wrote it. */
  drafts = new Map();
  cookie;
  registered = false;
  /** Navigation preload is on. */
  preloads = false;
  /** Errors that the worker let out. */
  faults = [];
  #worker;
  #loading = new Map();
  #lastId = 0;

  /** `witness` hears of every answer that reaches a person, and of every page that has started. */
  constructor(attributes, random, witness, { rules, rewrite } = {}) {
    Object.assign(this, { attributes, random, witness, rewrite, rules: { ...RULES, ...rules } });
  }

  get worker() {
    return (this.#worker ??= startWorker(this));
  }

  register() {
    if (!this.registered) this.release();
    this.registered = true;
  }

  stopWorker() {
    this.#worker?.stop();
    this.#worker = undefined;
    this.storage.disconnect();
  }

  release() {
    this.stopWorker();
    for (const type of ['install', 'activate']) this.worker.dispatch(type);
  }

  claim() {
    for (const page of this.tabs) if (page) page.controlled = true;
  }

  clients() {
    return this.tabs.flatMap((page) => page?.client ?? []);
  }

  async client(id) {
    await this.#loading.get(id);
    return this.clients().find((client) => client.id === id);
  }

  restart() {
    for (const page of this.tabs.splice(0)) page?.close();
    for (const [id, { draft }] of this.drafts) if (!draft.lasting) this.drafts.delete(id);
    this.history = [];
    this.cookie = undefined;
    this.stopWorker();
  }

  /** Loads a document into a tab, following redirects, and lets it start. */
  async navigate(tab, path, options, arrival = 'load') {
    const id = `client ${++this.#lastId}`;
    const { promise, resolve: landed } = Promise.withResolvers();
    this.#loading.set(id, promise);
    const load = (more) =>
      this.#request(this.tabs[tab], path, { redirect: 'manual', ...more }, 'document', id);
    let answer = await load(options);
    while (answer.location) {
      path = answer.location;
      answer = await load();
    }
    if (answer.status === 204) return landed();
    this.history[tab] = this.tabs[tab]?.path;
    this.tabs[tab]?.close();
    const page = (this.tabs[tab] = new Page(this, tab, id, path, answer.status, answer.text));
    landed();
    if (page.user) await this.fetch(page, PHOTO, undefined, 'image');
    await this.clock.run(PATIENCE, page.start(arrival));
    this.witness.started(page);
  }

  fetch(page, path, options, destination = '') {
    return this.#request(page, path, options, destination);
  }

  async #request(page, path, options, destination, resultingClientId = '') {
    const { server, clock } = this;
    const navigation = destination === 'document';
    const request = Object.defineProperties(new Request(ORIGIN + path, options), {
      mode: { value: navigation ? 'navigate' : destination ? 'no-cors' : 'cors' },
      destination: { value: destination },
      referrer: { value: page ? ORIGIN + page.path : '' },
    });
    const before = { serial: server.serial, requests: server.log.length, incident: page?.snapshot?.incident };
    const controlled = navigation ? this.registered : page.controlled;
    const event = { request, clientId: page?.client.id ?? '', resultingClientId };
    let answered, response;
    // The worker hands a request back to the browser by redirecting it to itself.
    do {
      // As in Chromium, a preloaded page that the worker leaves alone is asked for twice.
      const preloads = navigation && this.preloads && request.method === 'GET';
      event.preloadResponse = preloads ? server.fetch(request) : Promise.resolve();
      event.preloadResponse.catch(() => {});
      answered = controlled && this.worker.dispatch('fetch', event);
      const arriving = Promise.resolve(answered || server.fetch(request)).catch(() => Response.error());
      // A form's page stays for as long as its answer takes.
      response =
        (await clock.run(request.headers.has('x-text') ? 4 * PATIENCE : PATIENCE, arriving)) ??
        Response.error();
    } while (response.status === 307);
    const { status, location } = response;
    const answer = { status, location, text: await response.text(), byWorker: !!answered };
    this.witness.answered({ page, path, request, answer, before });
    return answer;
  }
}
