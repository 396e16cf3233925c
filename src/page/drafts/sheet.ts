import { equal, type Control } from '../controls/control.js';
import type { Group } from '../controls/survey.js';
import type { Activity } from './activity.js';
import {
  afterSending,
  afterTrouble,
  afterVerdict,
  isText,
  mayHaveArrived,
  withUrl,
  type Draft,
  type Entry,
  type Verdict,
} from './draft.js';
import type { Edits } from './edits.js';
import type { Place } from './store.js';

interface Seen {
  control: Control;
  turn: number;
  /** What the control made of text that was put back, until the person acts. */
  restored?: ReturnType<Control['read']> | undefined;
}

interface Stored {
  draft: Draft;
  place: Place | undefined;
}

/** A script that keeps undoing what is put back wins in the end, and the text is offered. */
export const MOST_WRITES = 3;

/** A draft on a page. While it is in its form, it follows what the person does there. */
export class Sheet {
  #draft: Draft;
  #inForm: boolean;
  #awaiting = false;
  #returned: boolean;
  #stored: Stored | undefined;
  /** How often each address has been written by the kit. */
  readonly writes = new Map<string, number>();
  #sentAt = 0;
  readonly #seen = new Map<string, Seen>();
  readonly #edits: Edits;
  readonly #activity: Activity;

  constructor(draft: Draft, inForm: boolean, edits: Edits, activity: Activity) {
    this.#draft = draft;
    this.#inForm = inForm;
    this.#returned = !inForm;
    this.#edits = edits;
    this.#activity = activity;
  }

  get draft(): Draft {
    return this.#draft;
  }

  /** Otherwise it is only offered. */
  get inForm(): boolean {
    return this.#inForm;
  }

  /** It has left and has no answer yet. Only the person can change it meanwhile. */
  get awaiting(): boolean {
    return this.#awaiting;
  }

  /** It was typed on an earlier page, or something of it has been put back. */
  get returned(): boolean {
    return this.#returned;
  }

  get stored(): Readonly<Stored> | undefined {
    return this.#stored;
  }

  /** The entries whose controls are on the page, with those controls. */
  get present(): [Entry, Control][] {
    return this.#draft.entries.flatMap<[Entry, Control]>((entry) => {
      const control = this.#inForm && this.#seen.get(entry.address)?.control;
      return control && control.element.isConnected ? [[entry, control]] : [];
    });
  }

  /** The entries whose controls have been taken out of it. */
  get gone(): Entry[] {
    const present = new Set(this.present.map(([entry]) => entry));
    return this.#inForm ? this.#draft.entries.filter((entry) => !present.has(entry)) : [];
  }

  /** Something was put back, and a script may yet overwrite it. */
  get isSettling(): boolean {
    return [...this.#seen.values()].some(({ restored }) => restored !== undefined);
  }

  update(changes: Partial<Draft>): void {
    this.#draft = { ...this.#draft, ...changes };
  }

  noteStored(stored: Stored | undefined): void {
    this.#stored = stored;
  }

  noteReturn(): void {
    this.#returned = true;
  }

  enterForm(): void {
    this.#inForm = this.#returned = true;
  }

  leaveForm(): void {
    this.#inForm = false;
  }

  settle(verdict: Verdict): void {
    this.#awaiting = false;
    this.#draft = afterVerdict(this.#draft, verdict);
  }

  addUrl(url: string): void {
    this.#draft = withUrl(this.#draft, url);
  }

  /** What the form would send now. */
  get sendable(): Entry[] {
    return [...this.present.map(([entry]) => entry), ...this.gone.filter(({ kind }) => kind === 'file')];
  }

  /** These entries are leaving. */
  send(entries: Entry[], submission: string): void {
    const sent = new Set(entries);
    const aside = this.#draft.aside.filter((entry) => !sent.has(entry));
    this.#draft = afterSending({ ...this.#draft, entries, aside }, submission);
    this.#awaiting = true;
    this.#returned = false;
    this.#sentAt = this.#activity.turn;
  }

  meetTrouble(): void {
    if (!this.#draft.lasting && !this.#awaiting) this.dropGone();
    const draft = afterTrouble(this.#draft);
    if (draft !== this.#draft) this.#draft = { ...draft, untold: false };
    this.#awaiting = false;
  }

  /** On a healthy page, text goes with its field, as it does without the kit. */
  dropGone(): void {
    const gone = new Set(this.gone.filter(({ kind }) => kind !== 'file'));
    if (gone.size) this.update({ entries: this.#draft.entries.filter((entry) => !gone.has(entry)) });
  }

  /** The entry has been put into this control. */
  bind({ address }: Entry, control: Control): void {
    this.#seen.set(address, { control, turn: this.#activity.turn, restored: control.read() });
  }

  /** Reads the form. Returns whether the person has changed anything. */
  follow(group: Group | undefined): boolean {
    const controls = group?.controls ?? new Map<string, Control>();
    const { entries: before, aside, lasting } = this.#draft;
    if (this.#awaiting) {
      // A script has emptied the form for the next entry, which is a draft of its own.
      this.#inForm = before.filter(isText).every(({ address, bases }) => {
        const control = controls.get(address);
        return control && !equal(control.read(), bases[0]);
      });
      const goesOn = [...controls.values()].some(({ element }) =>
        this.#activity.touchedSince(element, this.#sentAt),
      );
      if (!this.#inForm || !goesOn) return false;
    }
    const entries = new Map<string, Entry>();
    const displaced: Entry[] = [];
    for (const entry of before) {
      const next = this.#track(entry, controls.get(entry.address));
      if (next && next !== 'displaced') entries.set(entry.address, next);
      // A script that uploads a file empties its field, and the file is still part of this form.
      else if (next && entry.kind === 'file') entries.set(entry.address, entry);
      else if (next && lasting) displaced.push(entry);
      if (!entries.has(entry.address)) this.#seen.delete(entry.address);
    }
    const waiting = new Set([...aside, ...displaced].map(({ address }) => address));
    for (const [address, control] of controls) {
      // What stands in the place of text that is set aside is the server's, until the person changes it.
      if (entries.has(address) || (waiting.has(address) && this.#isUntouched(control, displaced, address)))
        continue;
      const entry = this.#edits.entryOf(address, control);
      if (!entry) continue;
      entries.set(address, entry);
      this.#seen.set(address, { control, turn: this.#activity.turn });
    }
    if (entries.size === before.length && before.every((entry) => entries.get(entry.address) === entry))
      return false;
    this.update({
      entries: [...entries.values()],
      aside: [...aside.filter(({ address, value }) => value !== '' || !entries.has(address)), ...displaced],
      prefilled: [...controls].flatMap(([address, control]) =>
        this.#edits.isPrefilled(control) ? address : [],
      ),
    });
    const shifted = new Set(displaced);
    return (
      entries.size + displaced.length !== before.length ||
      before.some((entry) => !shifted.has(entry) && entries.get(entry.address) !== entry)
    );
  }

  #isUntouched(control: Control, displaced: Entry[], address: string): boolean {
    return (
      displaced.some((entry) => entry.address === address) || !this.#activity.touchedSince(control.element)
    );
  }

  /** The entry as it is now, nothing if the person has undone it, or `displaced` if something else has. */
  #track(entry: Entry, control: Control | undefined): Entry | 'displaced' | undefined {
    const { address } = entry;
    const activity = this.#activity;
    const seen = this.#seen.get(address);
    const keep = (next: Entry): Entry =>
      equal(next.value, entry.value) && next.kind === entry.kind ? entry : next;
    const redrawn = control?.element !== seen?.control.element;
    if (redrawn) {
      const last = keep((seen?.control.native && this.#edits.entryOf(address, seen.control)) || entry);
      if (!control) return last;
      if (!equal(control.read(), last.value) && !activity.touchedSince(control.element)) {
        if (mayHaveArrived(this.#draft)) this.writes.set(address, MOST_WRITES);
        return 'displaced';
      }
      this.#edits.inherit(control, last.bases);
    } else if (control && seen?.restored !== undefined && !activity.actedSince(seen.turn)) {
      return [seen.restored, entry.value].some((value) => equal(value, control.read())) ? entry : 'displaced';
    }
    if (!control) return entry;
    this.#seen.set(address, { control, turn: activity.turn });
    const next = this.#edits.entryOf(address, control);
    if (next) return keep(next);
    const byScript =
      !activity.touchedSince(control.element, seen?.turn) && (isText(entry) || entry.kind === 'file');
    if (!byScript) return undefined;
    // The person may have asked for that, so it does not come back by itself.
    this.writes.set(address, MOST_WRITES);
    return 'displaced';
  }
}
