import { expect } from '@esm-bundle/chai';
import { readSecret } from './server.js';

const DAY = 24 * 3600_000;

/** Knows only what a person at the browser could know, and holds the kit to its five promises by that. */
export class Witness {
  browser;
  typist;
  /** Whose copies may be shown: the user of the last live page, until there is a sign of a change. */
  #entitled;
  /** What must still be readable, by path, and by tenant for data. */
  #readable = new Map();
  /** The site has been healthy for long enough that the browser must have noticed. */
  calm = true;
  /** A probe has had its chance to succeed, so an outage must be noticed. */
  #probed = false;
  #refused = new Set();
  /** Data names no user. What the server gave after an unseen change of session counts as the last known user's. */
  #unseenSince;
  /** How often each promise was put to the test. */
  tested;

  constructor(tested) {
    this.tested = tested;
  }

  /** Copies may rightly be gone or withheld. */
  forget() {
    this.#readable.clear();
  }

  sessionChangedUnseen() {
    this.#unseenSince ??= this.browser.server.serial;
    this.forget();
  }

  storageFailed() {
    this.forget();
    this.#probed = false;
    this.calm &&= !this.browser.server.fault;
  }

  sessionEnded() {
    this.#entitled = undefined;
    this.forget();
  }

  /** Its answer was lost, but the server may yet tell the kit. */
  signedInUnseen(user) {
    this.#entitled = user;
    this.sessionChangedUnseen();
  }

  started(page) {
    const { user, savedAt, path, html } = page;
    this.typist.started(page);
    expect(page.snapshot?.changedAt ?? 0, '2: the last change is yet to come').to.be.at.most(
      this.browser.clock.now,
    );
    if (!user || savedAt) return;
    if (user !== this.#entitled) {
      this.forget();
      this.#unseenSince = undefined;
    }
    this.#entitled = user;
    this.#probed ||= this.calm && !this.browser.storage.fault;
    this.#remember(path, readSecret(html));
  }

  answered(exchange) {
    const { page, path, request, answer, before } = exchange;
    if (request.method !== 'GET') return this.#checkWrite(exchange);
    const navigation = request.mode === 'navigate';
    const secret = readSecret(answer.text);
    const stored = secret?.serial <= before.serial;
    const name = request.destination ? path : `${path} ${page.tenant}`;
    const asked = this.browser.server.log
      .slice(before.requests)
      .filter((entry) => entry.path === path && entry.method === 'GET' && !entry.preload);
    const mine = navigation || (!request.destination && page.user === this.#entitled);
    const known = mine && this.#stillReadable(name);

    if (this.calm && (navigation || !page.savedAt)) {
      this.tested[1]++;
      expect(stored, `1: a healthy site gave an old ${path}`).to.equal(false);
      expect(asked.length, `1: requests for ${path}`).to.equal(1);
      expect(answer.status, `1: the status of ${path}`).to.be.below(500);
    }
    const fault = this.browser.server.isDown && this.browser.server.fault;
    // Data falls back once there is an incident, and only a gateway's failure is one at once.
    const falls = navigation ? fault !== 404 || this.#probed : /502|hang|refuse/.test(fault) && this.#probed;
    if (known && fault && falls) {
      this.tested[2]++;
      expect(secret?.serial ?? 0, `2: ${name} is lost or older than it was`).to.be.at.least(known.serial);
    }
    if (stored) {
      this.tested[3]++;
      expect(secret.path, '2: the copy of another URL').to.equal(path);
      if (navigation) expect(answer.text, '2: a copy does not say so').to.include('data-saved-at');
      const unseen = !navigation && secret.serial > this.#unseenSince;
      expect(unseen ? page.user : secret.user, `3: the user of the saved ${path}`).to.equal(this.#entitled);
      if (!navigation) expect(page.user, `3: the page that got ${path}`).to.equal(this.#entitled);
      if (!request.destination) expect(secret.tenant, `3: the tenant of ${path}`).to.equal(page.tenant);
    }
    if (known && before.incident?.cause === 'declared' && this.browser.server.status?.includes('false')) {
      this.tested[5]++;
      expect(asked, `5: a saved ${path} cost a request`).to.deep.equal([]);
    }

    if (answer.location || answer.status === 401) this.forget();
    const current = mine && !navigation && page.tenant === secret?.tenant && secret.user === page.user;
    if (current && !stored && page.tenant === this.latestTenant) this.#remember(name, secret);
    if (navigation && secret && !stored) this.latestTenant = secret.tenant;
  }

  /** A page has failed for want of the database. With another known to have worked, that must be an incident. */
  expectIncident(page) {
    this.expire();
    const pages = [...this.#readable.keys()].filter((name) => name.startsWith('/page') && name !== page.path);
    if (!page.savedAt || !pages.some((name) => this.#readable.get(name).tenant === this.latestTenant)) return;
    this.tested[2]++;
    expect(page.snapshot.incident.phase, '2: the outage went unnoticed').to.equal('incident');
  }

  /** Whether the kit has had its chance to learn that the server is slow. */
  get mayLearn() {
    return this.#probed && !this.browser.storage.fault;
  }

  /** After every step. */
  checkAll() {
    const { server, faults } = this.browser;
    if (faults.length) throw new Error(`The worker let out ${faults.join(', ')}`);
    const writes = server.log.flatMap(({ write }) => write ?? []);
    expect(writes, '4: a write was replayed').to.deep.equal([...new Set(writes)]);
    expect(
      writes.filter((write) => this.#refused.has(write)),
      '4: a refused write was sent',
    ).to.deep.equal([]);
  }

  #checkWrite({ page, request, answer }) {
    const write = request.headers.get('x-write');
    if (!write) return;
    this.tested[4]++;
    const sent = this.browser.server.log.some((entry) => entry.write === write);
    const announced = request.headers.has('x-text');
    if (this.calm && !page.savedAt)
      expect([sent, answer.byWorker], '1: a healthy write').to.deep.equal([true, announced]);
    // A form from another user's tab may sign in. An unseen error, with the probe as usual, may be a sign-out's page.
    const raisesDoubt =
      page.user !== this.#entitled || (!answer.byWorker && this.browser.server.fault === 'database');
    if (sent && request.mode === 'navigate' && raisesDoubt) this.forget();
    if (sent) return;
    this.#refused.add(write);
    expect(answer.status, '4: the answer to a refused write').to.equal(
      request.mode === 'navigate' ? 204 : 503,
    );
  }

  #remember(name, { serial, tenant }) {
    const { storage, clock } = this.browser;
    if (!storage.fault) this.#readable.set(name, { serial, tenant, at: clock.now });
  }

  #stillReadable(name) {
    this.expire();
    return this.#readable.get(name);
  }

  /** Whatever has once been too old, or too far ahead, may have been removed. */
  expire() {
    this.typist.expire();
    for (const [name, { at }] of this.#readable)
      if (Math.abs(this.browser.clock.now - at) > DAY * 0.99) this.#readable.delete(name);
  }
}
