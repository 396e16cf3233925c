import { distinct, equal, type Control, type Value } from '../controls/control.js';
import type { Group } from '../controls/survey.js';
import type { Activity } from './activity.js';
import type { Entry } from './draft.js';
import type { Edits } from './edits.js';
import { regroup } from './format-0.1.js';
import { Hush } from './hush.js';
import { merge } from './merge.js';
import { MOST_WRITES, type Sheet } from './sheet.js';

export interface RestorerHost {
  /** Whether the page is the server's present word, which a copy is not. */
  isLive(): boolean;
  /** Lets the site put it back by itself. Returns whether it has. */
  offerToSite(element: Element, entry: Entry): boolean;
}

const hasValue = ({ kind }: Pick<Control, 'kind'>): boolean => kind === 'plain' || kind === 'html';

/** Whether the kit could put the entry into this control. */
export const fits = (entry: Entry, control: Control): boolean =>
  hasValue(entry) && hasValue(control) && !!control.write && (!control.locked || !!entry.locked);

/** Writes drafts into forms, as a person would have typed them, and never over what the server has changed. */
export class Restorer {
  readonly hush = new Hush();
  readonly #host: RestorerHost;
  readonly #edits: Edits;
  readonly #activity: Activity;
  readonly #offered = new WeakMap<Entry, Element>();

  constructor(host: RestorerHost, edits: Edits, activity: Activity) {
    this.#host = host;
    this.#edits = edits;
    this.#activity = activity;
  }

  /** Whether the server has the entry already. Only markup shows that: a browser or a script may remember the text too. */
  isSaved({ value, bases }: Entry, control: Control | undefined): boolean {
    if (!control || !this.#host.isLive() || !equal(control.read(), value)) return false;
    const { rendered } = control;
    if (rendered === undefined) return false;
    return this.#edits.refilled ? equal(rendered, value) : !bases.some((base) => equal(base, rendered));
  }

  /** Begins to put a whole draft back. */
  begin(sheet: Sheet, group: Group | undefined): void {
    const { entries, aside, prefilled } = sheet.draft;
    const controls = group?.controls ?? new Map<string, Control>();
    sheet.enterForm();
    sheet.writes.clear();
    sheet.update({ entries: [], aside: [...entries, ...aside].map((entry) => regroup(entry, controls)) });
    // The browser's memory of this form may be of another submission, which must not mix in.
    const byScript = new Set(prefilled);
    const remembered = [...controls].flatMap<[Control, Value]>(([address, control]) => {
      const { rendered } = control;
      const stale = this.#edits.refilled && control.native && !byScript.has(address) && hasValue(control);
      return stale && rendered !== undefined && !equal(rendered, control.read()) ? [[control, rendered]] : [];
    });
    this.overwrite(remembered);
    this.resume(sheet, group);
  }

  /** Puts back whatever has found its place since. Returns whether there was any. */
  resume(sheet: Sheet, group: Group | undefined): boolean {
    const taken = new Set(sheet.draft.entries.map(({ address }) => address));
    const candidates = sheet.draft.aside.flatMap<[Entry, Control]>((entry) => {
      const control = group?.controls.get(entry.address);
      const free = !taken.has(entry.address) && (sheet.writes.get(entry.address) ?? 0) < MOST_WRITES;
      taken.add(entry.address);
      return control && free && hasValue(entry) && hasValue(control) ? [[entry, control]] : [];
    });
    return this.#place(sheet, candidates, false);
  }

  /** The person has chosen their own text over what the control holds. */
  insist(sheet: Sheet, entry: Entry, control: Control): void {
    sheet.update({ entries: sheet.draft.entries.filter(({ address }) => address !== entry.address) });
    this.#place(sheet, [[entry, control]], true);
  }

  /** Gives the form back its server's values. */
  withdraw(sheet: Sheet): void {
    const { present } = sheet;
    this.overwrite(present.map(([{ bases }, control]) => [control, bases[0] ?? '']));
    for (const [, { form }] of present) this.#edits.rest(form);
    sheet.leaveForm();
  }

  overwrite(values: [Control, Value][]): void {
    this.#quietly(() => values.flatMap(([control, value]) => (control.write?.(value) ? control : [])));
  }

  #place(sheet: Sheet, candidates: [Entry, Control][], chosen: boolean): boolean {
    const done = new Set<Entry>();
    const placed: [Entry, Control][] = [];
    this.#quietly(() =>
      candidates.flatMap(([entry, control]) => {
        if (this.isSaved(entry, control)) return (done.add(entry), []);
        // The browser has filled it in, over whatever the server says now.
        const { rendered } = control;
        if (this.#edits.refilled && rendered !== undefined && equal(control.read(), entry.value))
          control.write?.(rendered);
        const server = control.read();
        const how = merge(entry, server);
        if (how === 'conflict' && !chosen) return [];
        const bySite = how !== 'same' && this.#offer(entry, control);
        if (how !== 'same' && !bySite && !(fits(entry, control) && control.write?.(entry.value))) return [];
        const bases = how === 'same' ? entry.bases : distinct([server, ...entry.bases]);
        this.#edits.inherit(control, bases);
        sheet.writes.set(entry.address, (sheet.writes.get(entry.address) ?? 0) + 1);
        done.add(entry);
        placed.push([{ ...entry, bases }, control]);
        return bySite ? [] : control;
      }),
    );
    for (const [entry, control] of placed) sheet.bind(entry, control);
    if (!done.size) return false;
    const { entries, aside } = sheet.draft;
    if (placed.length) sheet.noteReturn();
    sheet.update({
      entries: [...entries, ...placed.map(([entry]) => entry)],
      aside: aside.filter((entry) => !done.has(entry)),
    });
    return true;
  }

  #offer(entry: Entry, { element, form }: Control): boolean {
    if (this.#offered.get(entry) === element) return false;
    this.#offered.set(entry, element);
    this.hush.begin(form);
    return this.#host.offerToSite(element, entry);
  }

  /** Every value is in place before any handler runs, because one may redraw the form from them. */
  #quietly(write: () => Control[]): void {
    this.#activity.ignoring(() => {
      for (const control of write()) {
        this.hush.begin(control.form);
        control.announce?.();
      }
    });
  }
}
