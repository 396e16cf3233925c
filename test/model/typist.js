import { expect } from '@esm-bundle/chai';

const WEEK = 7 * 24 * 3600_000;

/** Remembers what was typed, as the person would, and holds the kit to what it promises of that. */
export class Typist {
  #browser;
  #tested;
  /** By text: whose it is, where it was typed, and whether it has met trouble and so is owed back. */
  #texts = new Map();

  constructor(browser, tested) {
    this.#browser = browser;
    this.#tested = tested;
  }

  /** Before `text` replaces what the field holds. */
  types({ user, path, form }, text) {
    this.#texts.delete(form.value);
    this.#texts.set(text, { user, path, at: this.#browser.clock.now, owed: form.readonly });
  }

  /** After Save, with the page that it was pressed on, and whether a worker was there to pass it on. */
  saved(page, { text, fault, watched, stayed, calm }) {
    const { server, drafts } = this.#browser;
    const typed = this.#texts.get(text);
    const applied = server.applied.has(text);
    this.#tested[4]++;
    if (watched && [502, 'refuse', 'hang', 'after'].includes(fault))
      expect(stayed, `4: the form's page after ${fault}`).to.equal(true);
    if (stayed && typed) expect(page.form.notice, '4: the word on a form that stays').to.be.a('string');
    if (stayed && applied)
      expect(page.form.notice, '4: a saved change was called unsent').not.to.equal('not sent');
    if (typed) typed.owed ||= stayed || !applied;
    if (calm && applied && !stayed && page.user === server.user)
      expect(JSON.stringify([...drafts.values()]), '1: a healthy site kept text').not.to.include(
        `"value":"${text}"`,
      );
  }

  /** A page has started. */
  started(page) {
    const { user, path, form, savedAt, html } = page;
    const { server, tabs } = this.#browser;
    if (!user) return;
    this.expire();
    const rendered = /<textarea>(.*)<\/textarea>/.exec(html)[1];
    const shown = [form.putBack && form.value, ...form.offered.map(({ entries }) => entries[0].value)].filter(
      Boolean,
    );
    for (const text of shown) expect(text, "3: another user's text").to.include(`of ${user} `);
    if (form.putBack) {
      this.#tested[4]++;
      expect(server.seen.get(form.value), "4: a colleague's text was overwritten").to.include(rendered);
      if (server.applied.has(form.value))
        expect(form.notice, '4: saved text came back as unsent').to.equal('unconfirmed');
    }
    // It is the server's text now.
    if (!savedAt) this.#texts.delete(rendered);
    const elsewhere = tabs.flatMap((other) =>
      other && other !== page
        ? [other.form.value, ...other.form.offered.map(({ entries }) => entries[0].value)]
        : [],
    );
    for (const [text, typed] of this.#texts) {
      if (typed.user !== user && !savedAt) this.#texts.delete(text);
      if (typed.user !== user || typed.path !== path || !typed.owed) continue;
      this.#tested[4]++;
      if (!server.applied.has(text) && !elsewhere.includes(text))
        expect(shown, '4: typed text was lost').to.include(text);
    }
  }

  signedOut() {
    this.#texts.clear();
  }

  expire() {
    for (const [text, { at }] of this.#texts)
      if (this.#browser.clock.now - at > WEEK * 0.99) this.#texts.delete(text);
  }
}
