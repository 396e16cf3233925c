import { SECOND } from '../../core/time.js';
import { equal } from '../controls/control.js';
import type { Group } from '../controls/survey.js';
import { afterVerdict, isEmpty, isText, type Draft } from './draft.js';
import type { Drafts } from './drafts.js';
import type { Arrival } from './fate.js';
import { takeIn } from './intake.js';
import { isEcho } from './merge.js';
import type { Restorer } from './restorer.js';
import type { Sheet } from './sheet.js';
import { viewOf, type Item, type SheetView } from './view.js';

/** The submission to which a page is the answer. */
export interface Answered {
  id: string;
  redirected: boolean;
  /** The application has read it, and said no. */
  declined?: boolean;
  /** What it carried, if the page that sent it has already ended that draft. */
  draft?: Draft | undefined;
}

const FIRST_PAUSE = SECOND / 20;
const LONGEST_PAUSE = 2 * SECOND;

/** Brings stored drafts back to a page, and carries out what the person decides about them. */
export class Returns {
  views: SheetView[] = [];
  /** Drafts of other pages, whose outcome the person has not heard. */
  elsewhere: Draft[] = [];
  /** An unconfirmed change has turned out to be on the server. */
  wentThrough = false;
  readonly #drafts: Drafts;
  readonly #restorer: Restorer;
  readonly #changed: () => void;
  readonly #signal: AbortSignal;
  #timer: number | undefined;
  #pause = FIRST_PAUSE;

  constructor(drafts: Drafts, restorer: Restorer, changed: () => void, signal: AbortSignal) {
    this.#drafts = drafts;
    this.#restorer = restorer;
    this.#changed = changed;
    this.#signal = signal;
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  async arrive(arrival: () => Arrival, answered?: Answered): Promise<void> {
    const { store, claims } = this.#drafts.keeper;
    this.elsewhere = [];
    this.wentThrough = false;
    this.#drafts.earlierUrls.clear();
    const own = ({ id }: Draft): boolean =>
      claims.has(id) || this.#drafts.sheets.some(({ draft }) => draft.id === id);
    let stored = (await store.list()).filter((draft) => !own(draft));
    if (this.#signal.aborted) return;
    const sent = answered && (stored.find(({ submission }) => submission === answered.id) ?? answered.draft);
    if (sent && sent.user === arrival().user && this.#hearEcho(sent, answered, arrival())) {
      const rest = afterVerdict(sent, 'arrived');
      await (isEmpty(rest) ? store.remove(rest.id) : store.save(rest));
      stored = stored.map((draft) => (draft === sent ? rest : draft));
    }
    await takeIn(stored, arrival, { store, claims, adopt: (draft, fate) => this.#adopt(draft, fate) });
    this.#changed();
  }

  /** Works out what the banner shows, and keeps looking while anything may yet find its place. */
  review(groups?: Group[]): void {
    const shown = this.#drafts.sheets.filter(
      ({ returned, inForm, draft, stored }) =>
        returned || !inForm || draft.aside.length || stored?.place === 'nowhere',
    );
    const found = groups ?? (shown.length ? this.#drafts.survey() : []);
    this.views = shown.flatMap(
      (sheet) =>
        viewOf(sheet, this.#drafts[sheet.inForm ? 'groupOf' : 'candidateFor'](sheet.draft, found)) ?? [],
    );
    const open = this.views.some(
      ({ items, restored, sheet }) => items.length || restored === 'unseen' || sheet.isSettling,
    );
    if (open && !this.#signal.aborted) this.#timer ??= setTimeout(() => this.#lookAgain(), this.#pause);
  }

  /** What the person does may open a form. */
  hurry(): void {
    if (this.#timer === undefined || this.#pause === FIRST_PAUSE) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lookAgain(), (this.#pause = FIRST_PAUSE));
  }

  /** Whatever the form holds changes places with it. */
  putBack(sheet: Sheet): void {
    const groups = this.#drafts.read();
    const group = this.#drafts.candidateFor(sheet.draft, groups);
    if (group) sheet.update({ form: group.name });
    const other = group && this.#drafts.sheetIn(group, groups);
    if (other) {
      this.#restorer.withdraw(other);
      other.noteReturn();
      other.update({ lasting: true, status: other.draft.status === 'held' ? 'unsent' : other.draft.status });
    }
    this.#restorer.begin(sheet, group);
    this.#drafts.commit();
  }

  /** Settles one item: for the person's text, or for what the form holds. */
  choose(sheet: Sheet, { entry, control }: Item, mine: boolean): void {
    if (mine && control) this.#restorer.insist(sheet, entry, control);
    else sheet.update({ aside: sheet.draft.aside.filter((other) => other !== entry) });
    this.#drafts.commit();
  }

  discard(sheet: Sheet): void {
    this.#drafts.read();
    if (sheet.inForm) this.#restorer.withdraw(sheet);
    this.#drafts.end(sheet);
    this.#drafts.commit();
  }

  /** Returns whether the answer shows the form again with what was sent, which is then this page's own text. */
  #hearEcho(sent: Draft, { redirected, declined }: Answered, { outcomes, page }: Arrival): boolean {
    const { edits } = this.#drafts;
    // After a redirect, the same ticks and choices more likely show the saved record.
    edits.expectEcho(redirected ? sent.entries.filter(isText) : sent.entries);
    const outcome = outcomes[sent.submission ?? ''];
    if (redirected || outcome === 'not sent' || page === 'history') return false;
    const groups = this.#drafts.survey();
    const group = [this.#drafts.groupOf(sent, groups), ...groups].find(
      (each) => each && isEcho(sent.entries, (address) => each.controls.get(address)?.read()),
    );
    if (!group) return false;
    edits.meet([...group.controls.values()]);
    this.#drafts.earlierUrls.set(group.name, sent.urls);
    // A good answer may be a page of thanks, whose text is a draft only if the person goes on with it.
    if (outcome === 'unconfirmed' || declined) edits.open(group.form);
    else edits.rest(group.form);
    return true;
  }

  #adopt(draft: Draft, fate: 'mention' | 'offer' | 'put back'): void {
    const drafts = this.#drafts;
    drafts.read();
    const groups = drafts.survey();
    const group = drafts.groupOf(draft, groups);
    const isOwnAddress = draft.urls.includes(drafts.here);
    const sheet = drafts.adopt({ ...draft, untold: false });
    if (fate === 'mention' || (!isOwnAddress && !group?.controls.size)) {
      this.elsewhere.push(draft);
      drafts.release(sheet);
    } else {
      if (!isOwnAddress) sheet.update({ urls: [...draft.urls, drafts.here] });
      // A form for another record is filled only when the person says so.
      const isFree = group ? !drafts.sheetIn(group, groups) : !drafts.candidateFor(draft, groups);
      if (fate === 'put back' && isFree) this.#restorer.begin(sheet, group);
      else this.#examine(sheet, groups);
    }
    this.#pause = FIRST_PAUSE;
    drafts.commit();
  }

  /** An offer needs no answer if the server has its text, or if the browser has filled the form with it. */
  #examine(sheet: Sheet, groups: Group[]): void {
    const group = this.#drafts.groupOf(sheet.draft, groups);
    const entries = sheet.draft.entries.filter(({ kind }) => kind === 'plain' || kind === 'html');
    if (!group || !entries.length || sheet.awaiting || this.#drafts.sheetIn(group, groups)) return;
    if (entries.every((entry) => this.#restorer.isSaved(entry, group.controls.get(entry.address)))) {
      this.wentThrough ||= sheet.draft.status === 'unconfirmed';
      sheet.update({ amended: false });
      sheet.settle('arrived');
    } else if (entries.every(({ address, value }) => equal(group.controls.get(address)?.read(), value))) {
      this.#restorer.begin(sheet, group);
    }
  }

  #lookAgain(): void {
    this.#timer = undefined;
    this.#pause = Math.min(this.#pause * 1.5, LONGEST_PAUSE);
    const groups = this.#drafts.read();
    for (const sheet of this.#drafts.sheets) {
      if (!sheet.inForm) this.#examine(sheet, groups);
      else if (!sheet.awaiting && sheet.draft.urls.includes(this.#drafts.here))
        this.#restorer.resume(sheet, this.#drafts.groupOf(sheet.draft, groups));
    }
    this.#drafts.commit(groups);
  }
}
