import type { Snapshot } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import type { Settings } from '../../core/settings.js';
import { SECOND } from '../../core/time.js';
import { urlKey } from '../../core/url-key.js';
import { isSignInForm } from '../controls/forms.js';
import { isQuery } from '../controls/queries.js';
import { findControls, survey, withoutRecord, type Group } from '../controls/survey.js';
import { noteLeftBehind } from '../session/tab-history.js';
import { Activity } from './activity.js';
import { isEmpty, JOTTED, type Draft, type Entry, type Verdict } from './draft.js';
import { Edits } from './edits.js';
import { endsBySignOut } from './fate.js';
import { Keeper } from './keeper.js';
import { Sheet } from './sheet.js';

export interface DraftHost {
  user(): string | undefined;
  tenant(): string;
  settings(): Settings;
  snapshot(): Snapshot;
  readonly(): boolean;
  /** The person is about to act. */
  acting(): void;
  /** The sheets have changed. */
  changed(groups?: Group[]): void;
}

/** A form's text at the moment of sending, before a script can empty the form. */
export interface Letter {
  form: string;
  sheet: Sheet | undefined;
  entries: Entry[];
  /** The submission that its draft belonged to then. */
  lastSent: string | undefined;
}

/** Nothing is stored on a healthy page, so it is read only now and then. */
const HEALTHY_PAUSE = SECOND / 10;

/** The drafts of this page's forms: it reads them as the person types, and stores those that need it. */
export class Drafts {
  #sheets: Sheet[] = [];
  /** For each form that an answer has drawn again, its first page. The answer's own address may not open. */
  readonly earlierUrls = new Map<string, string[]>();
  readonly activity: Activity;
  readonly edits: Edits;
  readonly keeper: Keeper;
  readonly #host: DraftHost;
  readonly #signal: AbortSignal;
  #due = false;
  #next: number | undefined;
  #frozen = false;

  constructor(host: DraftHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    this.keeper = new Keeper(host.settings(), () => host.changed(), signal);
    this.activity = new Activity(
      {
        before: (path, fresh) => {
          this.thaw();
          host.acting();
          if (this.#sheets.some((sheet) => sheet.inForm && (sheet.awaiting || sheet.isSettling)))
            this.readSoon();
          if (fresh) this.edits.meet(findControls(this.activity.components), path);
        },
        pressed: (form) => this.edits.press(form),
        entered: (form, first, target) => {
          this.edits.open(form);
          const sent = this.#sheets.some((sheet) => sheet.inForm && sheet.awaiting);
          // Both are gone by the next task: a file that a script takes, and the emptiness of a form that was sent.
          if (sent || (target as Partial<HTMLInputElement>).type === 'file') this.read();
          if (first) this.#readNext();
          if (first || this.#atRisk) this.readSoon();
        },
        after: (busy) => (!busy || this.#atRisk) && this.readSoon(),
      },
      signal,
    );
    this.edits = new Edits(this.activity);
  }

  get sheets(): readonly Sheet[] {
    return this.#sheets;
  }

  get here(): string {
    return this.#keyOf(location.href);
  }

  survey(): Group[] {
    return survey(findControls(this.activity.components), this.#host.settings().ignoreParams);
  }

  /** A form with no action is named after its page, which may have had several addresses. */
  groupOf({ form, urls }: Draft, groups: Group[]): Group | undefined {
    const names = [
      form,
      ...urls.map((url) => form.replace(JSON.stringify(url), () => JSON.stringify(this.here))),
    ];
    return groups.find(({ name }) => name === form) ?? groups.find(({ name }) => names.includes(name));
  }

  /** The form that a draft can be offered to: its own, or the only one like it, as when each new record has a new id. */
  candidateFor(draft: Draft, groups: Group[]): Group | undefined {
    const alike = groups.filter(({ name, controls }) =>
      draft.form === JOTTED
        ? draft.entries.every(({ address }) => controls.has(address))
        : name && withoutRecord(name) === withoutRecord(draft.form),
    );
    return this.groupOf(draft, groups) ?? (alike.length === 1 ? alike[0] : undefined);
  }

  sheetIn(group: Group, groups: Group[]): Sheet | undefined {
    return this.#sheets.find(({ inForm, draft }) => inForm && this.groupOf(draft, groups) === group);
  }

  /** Takes a stored draft onto the page, as an offer. */
  adopt(draft: Draft): Sheet {
    const sheet = new Sheet(draft, false, this.edits, this.activity);
    this.#sheets.push(sheet);
    return sheet;
  }

  readSoon(): void {
    if (this.#due || !(this.edits.anyOpen || this.#sheets.length)) return;
    this.#due = true;
    // A long text is read no faster than it can be stored.
    void this.keeper.written.then(() =>
      setTimeout(
        () => {
          this.#due = false;
          if (!this.#signal.aborted) this.read();
        },
        this.#atRisk ? 0 : HEALTHY_PAUSE,
      ),
    );
  }

  /** Brings every sheet up to date with its form. */
  read(): Group[] {
    if (this.#frozen || (!this.edits.anyOpen && !this.#sheets.length)) return [];
    const groups = this.survey();
    for (const sheet of this.#sheets) if (sheet.gone.length) this.#leaveBehind(sheet);
    const followed = new Set<Group | undefined>();
    for (const sheet of this.#sheets.filter(({ inForm }) => inForm)) {
      const group = this.groupOf(sheet.draft, groups);
      this.#follow(sheet, group);
      if (sheet.inForm) followed.add(group);
    }
    for (const group of groups) {
      const sheet = !followed.has(group) && this.edits.isOpen(group.form) && this.#begin(group);
      if (sheet) this.#sheets.push(sheet);
    }
    if (this.#host.readonly()) for (const sheet of this.#sheets) sheet.meetTrouble();
    this.commit(groups);
    return groups;
  }

  /** Stores what has changed and needs storing, and ends what is empty. */
  commit(groups?: Group[]): void {
    for (const sheet of this.#sheets) {
      if (isEmpty(sheet.draft)) this.end(sheet);
      else if (sheet.draft.lasting || sheet.awaiting || sheet.stored) this.keeper.save(sheet);
    }
    this.#host.changed(groups);
  }

  /** Takes a sheet off the page, and leaves storage alone. */
  forget(sheet: Sheet): void {
    this.#sheets = this.#sheets.filter((other) => other !== sheet);
  }

  end(sheet: Sheet): void {
    this.forget(sheet);
    this.keeper.remove(sheet);
  }

  /** What a form holds now. With no form, what the controls outside all forms hold. */
  gather(form: HTMLFormElement | null): Letter {
    const read = this.read();
    const groups = read.length ? read : this.survey();
    const group = groups.find((each) => each.form === form);
    // Text at rest becomes a draft again only if it is really sent.
    const sheet = group && (this.sheetIn(group, groups) ?? this.#begin(group));
    return {
      form: group?.name ?? '',
      sheet,
      entries: sheet?.sendable ?? [],
      lastSent: sheet?.draft.submission,
    };
  }

  send({ sheet, entries }: Letter, submission: string): void {
    if (!sheet) return;
    if (!this.#sheets.includes(sheet)) this.#sheets.push(sheet);
    sheet.send(entries, submission);
    this.commit();
  }

  /** Gives the submission's sheet, if it is on this page. `told` says that the person is there to hear. */
  settle(submission: string, verdict: Verdict, told: boolean): Sheet | undefined {
    const sheet = this.#sheets.find(({ draft }) => draft.submission === submission);
    if (!sheet) return undefined;
    if (sheet.awaiting && !this.#signal.aborted)
      this.#follow(sheet, this.groupOf(sheet.draft, this.survey()));
    if (verdict === 'arrived' && !sheet.draft.amended) this.#deliver(sheet);
    sheet.settle(verdict);
    if (told) sheet.update({ untold: false });
    // A script has emptied the form, and nothing has gone wrong.
    if (!sheet.inForm && !sheet.draft.lasting) this.end(sheet);
    this.commit();
    return sheet;
  }

  /** The tab may be closed before its outcome is known. */
  keep(submission: string, how: 'lasting' | 'away'): void {
    for (const sheet of this.#sheets)
      if (sheet.draft.submission === submission && sheet.awaiting) sheet.update({ [how]: true });
    this.commit();
  }

  /** The page may be going, and its successor may be the first to meet an outage. */
  secure(): void {
    this.read();
    for (const sheet of this.#sheets) {
      if (!sheet.draft.lasting && !sheet.awaiting) sheet.dropGone();
      this.keeper.save(sheet);
    }
    this.keeper.store.secure();
    if (this.#sheets.length) noteLeftBehind(this.activity.href, this.#host.user());
  }

  /** The page is put away. What the browser does to its fields on the way back is nobody's edit, and is not read. */
  freeze(): void {
    this.move();
    this.secure();
    this.keeper.claims.releaseAll();
    this.#frozen = true;
  }

  thaw(): void {
    this.#frozen = false;
  }

  /** The page has this address now. What a swap took out stays with the old one, and the rest comes along. */
  move(): void {
    this.activity.move();
    const path = (url = ''): string | undefined => url.split('?')[0];
    for (const sheet of this.#sheets) {
      const { urls } = sheet.draft;
      if (sheet.gone.length) this.#leaveBehind(sheet);
      else if (!sheet.present.length && !urls.some((url) => path(url) === path(this.here)))
        this.release(sheet);
      else this.#addUrl(sheet);
    }
  }

  /** Lets go of a sheet, which stays in storage for another page. */
  release(sheet: Sheet): void {
    if (sheet.draft.lasting) this.keeper.save(sheet);
    this.forget(sheet);
    this.keeper.claims.release(sheet.draft.id);
  }

  /** Without a time, every draft ends. */
  signedOut(at?: number): void {
    const ended = this.#sheets.filter(({ draft }) => !at || endsBySignOut(draft, at));
    for (const sheet of ended) this.end(sheet);
    if (ended.length || !at) this.edits.restAll();
    if (!at) this.keeper.wipe();
    this.#host.changed();
  }

  get #atRisk(): boolean {
    return this.#host.readonly() || this.#sheets.some(({ draft }) => draft.lasting);
  }

  /** A choice may have its form drawn again within milliseconds, with itself as the default. */
  #readNext(): void {
    clearTimeout(this.#next);
    this.#next = setTimeout(() => this.#signal.aborted || this.read());
  }

  #keyOf(href: string): string {
    return urlKey(href, this.#host.settings().ignoreParams);
  }

  /** A sheet for what the person has changed in a form, if anything. */
  #begin(group: Group): Sheet | undefined {
    const { name, form } = group;
    const user = this.#host.user();
    if (form && !user && isSignInForm(form)) return undefined;
    const urls = new Set([...(this.earlierUrls.get(name) ?? []), this.#keyOf(this.activity.href)]);
    const draft: Draft = {
      ...{
        id: randomId(),
        user,
        tenant: this.#host.tenant(),
        urls: [...urls],
        title: document.title,
        form: name,
      },
      ...{ status: 'held', editedAt: Date.now(), entries: [], aside: [], prefilled: [] },
    };
    const sheet = new Sheet(draft, true, this.edits, this.activity);
    this.#follow(sheet, group);
    return isEmpty(sheet.draft) ? undefined : sheet;
  }

  #follow(sheet: Sheet, group: Group | undefined): void {
    if (!sheet.follow(group)) return;
    const { signedOutAt, setbacks } = this.#host.snapshot();
    const query =
      !sheet.draft.lasting && sheet.present.every(([, { form, element }]) => isQuery(form ?? element));
    sheet.update({ editedAt: Date.now(), signedOutAt, setbacks, query, amended: true });
    this.#addUrl(sheet);
  }

  #addUrl(sheet: Sheet): void {
    sheet.addUrl(this.#keyOf(this.activity.href));
  }

  /** Text that a change of address has taken out belongs to the old address. */
  #leaveBehind(sheet: Sheet): void {
    const { draft, gone, present } = sheet;
    if (draft.urls.includes(this.here)) return;
    this.activity.move();
    if (!present.length) return this.release(sheet);
    if (sheet.stored) this.keeper.saveApart({ ...draft, id: randomId(), entries: gone, aside: [] });
    sheet.update({ entries: present.map(([entry]) => entry) });
    this.#addUrl(sheet);
  }

  #deliver({ draft, present }: Sheet): void {
    this.edits.expectEcho(draft.entries);
    for (const [{ value }, control] of present) {
      this.edits.noteDelivered(control, value);
      this.edits.rest(control.form);
    }
  }
}
