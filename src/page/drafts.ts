import type { Announcement } from '../core/protocol.js';
import { randomId } from '../core/session-cookie.js';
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
  readonly #id = randomId();
  /** Absent unless this page's text has had to be stored. */
  #leaving: Leaving | undefined;
  #stored: Draft | undefined;
  #signedOutAt = 0;

  constructor(host: DraftHost, signal: AbortSignal) {
    this.#host = host;
    this.#edits = new Edits(() => host.ignoreParams(), signal);
    const options = { capture: true, signal };
    const saveChange = (): unknown => !signal.aborted && host.atRisk() && this.save();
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
    return this.#store(this.#changed(), leaving, href);
  }

  /** The page is going, and its successor may be the first to meet an outage. */
  leave(href = this.#edits.href): void {
    if (this.hasEdits) noteTypist(href, this.#host.user());
    // A form that was sent by script may have been cleared since.
    if (this.#host.atRisk() || this.#leaving) return void this.save(this.#leaving, href);
    const owed = this.leftovers.length || (!this.#stored?.provisional && this.#gone.length);
    const provisional = this.hasEdits && !owed;
    this.#store(provisional ? this.#changed() : [], { provisional }, href);
  }

  /** A swap has brought another address. What it took out stays with the old one, and the rest comes along. */
  move(): void {
    this.#edits.move();
    this.leave();
  }

  /** The form that was sent last did not arrive. */
  unsent(): void {
    if (this.#leaving?.sentAt) this.save();
  }

  /** Stores the page's text if it is at risk, and otherwise only what is left over. */
  settle(): void {
    this.#leaving = undefined;
    if (this.#host.atRisk()) this.save();
    else this.#store([]);
  }

  /** Sorts out this tab's drafts for a page that has just arrived, and brings back its own. */
  arrive({ copy, arrival, status = 200 }: Announcement, failedWriteAt: number | undefined): void {
    const { url, user } = this.#placeOf();
    const afterFailure = copy || arrival === 'history';
    const isRepeat = arrival === 'repeat';
    // The status is the document's, and says nothing of a swap.
    const isError = status >= 400 && !isRepeat && arrival !== 'swap';
    const rendered = !afterFailure && !isRepeat && !isError;
    const redirected = arrival === 'load' && !!navigationTiming()?.redirectCount;
    const troubled = this.#host.atRisk();
    const returning: Draft[] = [];
    this.putBack = false;
    if (!isRepeat) this.#leaving = this.#stored = undefined;

    for (const draft of readDrafts()) {
      if (draft.provisional && !troubled) {
        if (!isError) removeDraft(draft);
        continue;
      }
      if (isRepeat && draft.id === this.#id) continue;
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
    }
    if (!returning.length) return;
    const leftovers = this.#edits.apply(returning.flatMap(({ fields }) => fields));
    this.putBack = !afterFailure && this.hasEdits && returning.some(({ reloadedAt }) => !reloadedAt);
    this.#setLeftovers(isRepeat ? [...this.leftovers, ...leftovers] : leftovers);
    this.settle();
  }

  /** WebKit empties fields with `autocomplete="off"` in a page that it brings back from memory. */
  resume(): void {
    const draft = readDrafts().find(({ id }) => id === this.#id);
    // Another page has taken the draft meanwhile, and may have sent or discarded it.
    if (!draft) this.#forget();
    else if (!draft.provisional || this.#host.atRisk()) this.#edits.refill(draft.fields);
  }

  dismissLeftovers(): void {
    this.#setLeftovers([]);
    this.settle();
  }

  signedOut(at: number): void {
    if (at <= this.#signedOutAt) return;
    this.#signedOutAt = at;
    for (const draft of readDrafts()) if (draft.editedAt <= at) removeDraft(draft);
    if (this.#edits.editedAt <= at) this.#forget();
  }

  /** Puts the text where it can be copied, when it cannot be stored. */
  showForCopying(): void {
    this.#setLeftovers(this.#edits.changed().filter(({ value }) => typeof value === 'string' && value));
  }

  /** Stored text that is unsent, and whose field has been taken out of the page. */
  get #gone(): DraftField[] {
    const { sentAt, fields = [] } = this.#stored ?? {};
    return sentAt ? [] : fields.filter((field) => this.#edits.isGone(field));
  }

  /** What a draft belongs to. */
  #placeOf(href = location.href): Pick<Draft, 'url' | 'user'> {
    return { url: urlKey(href, this.#host.ignoreParams()), user: this.#host.user() };
  }

  #changed(): DraftField[] {
    return this.#edits.editedAt > this.#signedOutAt ? this.#edits.changed() : [];
  }

  #store(fields: DraftField[], terms?: Partial<Draft>, href?: string): boolean {
    const place = this.#placeOf(href);
    const last = this.#stored;
    const gone = terms?.sentAt ? [] : this.#gone;
    const moved = last && last.url !== place.url;
    // What a swap took out stays with its address, as a draft of its own.
    if (moved) writeDraft({ ...last, id: randomId(), fields: gone });
    const addresses = new Set(fields.map(({ address }) => address));
    const placeless = [...(moved || last?.provisional ? [] : gone), ...this.leftovers];
    this.#stored = {
      ...place,
      ...terms,
      id: this.#id,
      editedAt: this.#edits.editedAt,
      fields: [...fields, ...placeless.filter(({ address }) => !address || !addresses.has(address))],
    };
    return writeDraft(this.#stored);
  }

  #forget(): void {
    this.#stored = undefined;
    this.#setLeftovers([]);
  }

  #setLeftovers(leftovers: DraftField[]): void {
    this.leftovers = leftovers;
    this.#host.changed();
  }
}
