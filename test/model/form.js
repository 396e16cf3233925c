import * as transitions from '../../src/page/drafts/draft.ts';
import { fateOf, updated } from '../../src/page/drafts/fate.ts';
import { merge } from '../../src/page/drafts/merge.ts';
import { ORIGIN } from './server.js';

/** The page script's decisions, which a planted fault may replace. */
export const RULES = { ...transitions, fateOf, updated, merge };

let lastId = 0;

/** A page's one field. It plays the DOM and the storage around the real rules for drafts. */
export class Form {
  /** What the field holds, and the drafts that the banner shows beside it. */
  value;
  offered = [];
  /** What the banner says of the latest submission, or of the text that was put back. */
  notice;
  putBack = false;
  #page;
  #browser;
  #tab;
  #rendered;
  #draft;

  constructor(browser, page, tab) {
    this.#browser = browser;
    this.#page = page;
    this.#tab = tab;
    this.value = this.#rendered = /<textarea>(.*)<\/textarea>/.exec(page.html)?.[1];
  }

  get readonly() {
    return !!this.#page.savedAt || (this.#page.snapshot?.incident.phase ?? 'normal') !== 'normal';
  }

  /** The drafts that no other tab may take. */
  get claimed() {
    return [this.#draft, ...this.offered].flatMap((draft) => draft?.id ?? []);
  }

  arrive(arrival) {
    const { rules, clock, drafts, tabs } = this.#browser;
    const { user, path, savedAt, snapshot = {} } = this.#page;
    const page = arrival === 'history' ? arrival : savedAt ? 'other' : 'fresh';
    const facts = {
      outcomes: {},
      ...snapshot,
      now: clock.now,
      user,
      url: path,
      page,
      troubled: this.readonly,
      carried: [],
    };
    const claimed = tabs.flatMap((other) => other?.form.claimed ?? []);
    for (const { draft: stored, tab } of [...drafts.values()].reverse()) {
      if ((!stored.lasting && tab !== this.#tab) || claimed.includes(stored.id)) continue;
      const draft = rules.updated(stored, facts);
      const fate = rules.fateOf(draft, facts);
      this.#store(draft);
      if (fate === 'end') drafts.delete(draft.id);
      if (fate !== 'put back' && fate !== 'offer') continue;
      const how = rules.merge(draft.entries[0], this.value);
      if (how === 'same' && !savedAt) drafts.delete(draft.id);
      else if (fate === 'offer' || how === 'conflict' || this.#draft) this.offered.push(draft);
      else {
        [this.#draft, this.value, this.putBack] = [draft, draft.entries[0].value, true];
        this.notice = rules.mayHaveArrived(draft) ? 'unconfirmed' : 'not sent';
      }
    }
  }

  type(text) {
    const { user, path, snapshot: { signedOutAt, setbacks } = {} } = this.#page;
    this.value = text;
    this.#draft = {
      ...{ id: `draft ${++lastId}`, user, urls: [path], status: 'held', aside: [], ...this.#draft },
      ...{ editedAt: this.#browser.clock.now, signedOutAt, setbacks, amended: true },
      entries: [{ kind: 'plain', value: text, bases: [this.#rendered] }],
    };
    this.review();
  }

  /** The worker's state has changed. */
  review() {
    if (this.readonly) this.#change(this.#browser.rules.afterTrouble);
    else if (this.#draft?.lasting) this.#store(this.#draft);
  }

  /** Presses Save. Gives what it announces to the worker, unless the page refuses it. */
  send() {
    const id = `submission ${++lastId}`;
    const { user, path } = this.#page;
    this.#change((draft) => this.#browser.rules.afterSending(draft, id));
    if (this.readonly) return void this.hear({ id, outcome: 'not sent', stays: true });
    return {
      id,
      url: `${ORIGIN}/book`,
      from: ORIGIN + path,
      user,
      password: false,
      fields: '',
      passOn: true,
    };
  }

  hear({ id, outcome, stays }) {
    if (!outcome || this.#draft?.submission !== id) return;
    this.#change((draft) => this.#browser.rules.afterVerdict(draft, outcome));
    if (stays) this.notice = this.#draft?.status === 'unsent' ? 'not sent' : 'unconfirmed';
  }

  leave() {
    this.#change((draft) => draft);
    [this.#draft, this.offered] = [undefined, []];
  }

  #change(transition) {
    if (!this.#draft) return;
    this.#store((this.#draft = transition(this.#draft)));
    if (!this.#draft.entries.length) this.#draft = void this.#browser.drafts.delete(this.#draft.id);
  }

  #store(draft) {
    this.#browser.drafts.set(draft.id, { draft, tab: this.#tab });
  }
}
