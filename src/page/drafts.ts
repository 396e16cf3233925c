import type { Announcement } from '../core/protocol.js';
import { SECOND } from '../core/time.js';
import { urlKey } from '../core/url-key.js';
import { navigationTiming } from './arrival.js';
import { readDrafts, removeDraft, writeDraft, type Draft, type DraftField } from './draft-store.js';
import { Edits } from './edits.js';
import { noteTypist } from './typists.js';

interface DraftHost {
  user(): string | undefined;
  ignoreParams(): string[];
  /** Whether the page holds text that it could not send. */
  atRisk(): boolean;
  /** There is something new for the banner to show. */
  changed(): void;
}

type Leaving = Pick<Draft, 'sentAt' | 'reloadedAt'>;

/** Whether two moments, noted by a page and by what followed it, are one event. */
const coincide = (one = NaN, other = NaN): boolean => Math.abs(one - other) < 2 * SECOND;

/** Carries what the person changed from this page to its next rendering. */
export class Drafts {
  /** Text that found no field to return to. */
  leftovers: DraftField[] = [];
  /** Earlier changes came back on an ordinary visit, where the person may not expect them. */
  putBack = false;
  readonly #host: DraftHost;
  readonly #edits: Edits;
  /** Absent unless this page's text has had to be stored. */
  #leaving: Leaving | undefined;
  #signedOutAt = 0;
  /** A stored draft must not be overwritten before it has had its turn to come back. */
  #restored = false;

  constructor(host: DraftHost, signal: AbortSignal) {
    this.#host = host;
    this.#edits = new Edits(() => host.ignoreParams(), signal);
    const options = { capture: true, signal };
    const saveChange = (): unknown => !signal.aborted && host.atRisk() && this.#isInUse && this.save();
    // Chromium fires it in the middle of a swap that removes the focused field, so that must finish first.
    addEventListener('change', () => queueMicrotask(saveChange), options);
    addEventListener('pagehide', () => this.leave(location.href), options);
  }

  get hasEdits(): boolean {
    return this.#edits.any;
  }

  /** Returns false if there was text to store and it could not be stored. */
  save(leaving: Leaving = {}, href?: string): boolean {
    this.#leaving = leaving;
    if (leaving.sentAt) this.putBack = false;
    return this.#storeEdits(leaving, href);
  }

  /** The page is going, and its successor may be the first to meet an outage. */
  leave(href = this.#edits.href): void {
    if (!this.#isInUse) return;
    if (this.hasEdits) noteTypist(this.#host.user());
    // A form that was sent by script may have been cleared since.
    if (this.#host.atRisk() || this.#leaving) this.save(this.#leaving, href);
    else if (this.hasEdits) this.#storeEdits({ provisional: !this.leftovers.length }, href);
  }

  /** The content has become another page's, around the same provider. */
  move(): void {
    this.#edits.move();
    this.#leaving = undefined;
    this.#restored = false;
    this.#setLeftovers([]);
  }

  /** The form that was sent last did not arrive. */
  unsent(): void {
    if (this.#leaving?.sentAt) this.save();
  }

  /** Stores the page's text if it is at risk, and otherwise only what is left over. */
  settle(): void {
    this.#leaving = undefined;
    if (this.#host.atRisk()) this.save();
    else if (this.#restored) this.#store([]);
  }

  /** Sorts out this tab's drafts for a page that has just arrived, and brings back its own. */
  arrive({ copy, arrival, status = 200 }: Announcement, failedWriteAt: number | undefined): void {
    const { url, user } = this.#placeOf();
    const afterFailure = copy || arrival === 'history';
    const ordinary = !afterFailure && arrival !== 'repeat';
    const rendered = ordinary && status < 400;
    const redirected = arrival === 'load' && !!navigationTiming()?.redirectCount;
    const returning: Draft[] = [];
    this.#restored = true;
    this.putBack = false;
    this.#leaving = undefined;

    for (const draft of readDrafts().filter(({ provisional }) => provisional)) {
      if (this.#host.atRisk()) writeDraft({ ...draft, provisional: false });
      else if (status < 400) removeDraft(draft);
    }
    for (const draft of readDrafts().filter(({ provisional }) => !provisional)) {
      const sent = draft.sentAt && !coincide(draft.sentAt, failedWriteAt);
      const mine = draft.user === user;
      if (mine && sent && !afterFailure && !redirected) this.#edits.recognise(draft.fields);
      // Reload may have been redirected, which WebKit does not tell.
      const here =
        draft.url === url || (arrival === 'load' && coincide(draft.reloadedAt, performance.timeOrigin));
      const returns = mine && here && (!sent || afterFailure);
      if (returns) returning.push(draft);
      // A rendered page shows that the last form arrived, and whether another user has come.
      if (returns || (rendered && (sent || (user && draft.user && !mine)))) removeDraft(draft);
      else if (draft.sentAt && !sent) writeDraft({ ...draft, sentAt: undefined });
      else if (mine && here) this.#restored = false;
    }
    if (!returning.length) return;
    const leftovers = this.#edits.apply(returning.flatMap(({ fields }) => fields));
    this.putBack = ordinary && this.hasEdits && returning.some(({ reloadedAt }) => !reloadedAt);
    this.#setLeftovers(leftovers);
    this.settle();
  }

  /** WebKit empties fields with `autocomplete="off"` in a page that it brings back from memory. */
  resume(): void {
    const { url, user } = this.#placeOf();
    const draft = readDrafts().find((stored) => stored.url === url && stored.user === user);
    if (draft && (!draft.provisional || this.#host.atRisk())) this.#edits.refill(draft.fields);
  }

  dismissLeftovers(): void {
    this.#setLeftovers([]);
    this.settle();
  }

  signedOut(at: number): void {
    if (at <= this.#signedOutAt) return;
    this.#signedOutAt = at;
    for (const draft of readDrafts()) if (draft.editedAt <= at) removeDraft(draft);
    if (this.#edits.editedAt <= at) this.#setLeftovers([]);
  }

  /** Puts the text where it can be copied, when it cannot be stored. */
  showForCopying(): void {
    this.#setLeftovers(this.#edits.changed().filter(({ value }) => typeof value === 'string' && value));
  }

  /** False for a page that is only passing by, such as Turbo's preview. */
  get #isInUse(): boolean {
    return this.#restored || this.hasEdits;
  }

  /** What a draft belongs to. */
  #placeOf(href = location.href): Pick<Draft, 'url' | 'user'> {
    return { url: urlKey(href, this.#host.ignoreParams()), user: this.#host.user() };
  }

  #storeEdits(terms: Partial<Draft>, href?: string): boolean {
    const fields = this.#edits.editedAt > this.#signedOutAt ? this.#edits.changed() : [];
    return (!fields.length && !this.#restored) || this.#store(fields, { ...terms, ...this.#placeOf(href) });
  }

  #store(fields: DraftField[], terms = this.#placeOf()): boolean {
    const leftovers = this.leftovers.filter(
      ({ address }) => !address || !fields.some((field) => field.address === address),
    );
    return writeDraft({
      ...terms,
      editedAt: this.#edits.editedAt,
      fields: [...fields, ...leftovers],
    });
  }

  #setLeftovers(leftovers: DraftField[]): void {
    this.leftovers = leftovers;
    this.#host.changed();
  }
}
