import { distinct, equal, type Control, type Value } from '../controls/control.js';
import type { Activity } from './activity.js';
import type { Entry } from './draft.js';
import { isEchoed } from './merge.js';

interface Start {
  /** What it held before the person did anything. */
  value: Value;
  /** The server's values from before it was drawn with the person's own text, the first one first. */
  earlier: Value[];
  /** Other values that the server or its scripts have had there. */
  also: Value[];
}

type Form = HTMLFormElement | null;

/** Knows what the person has changed on this page, as opposed to the server or its scripts. */
export class Edits {
  #refilled = false;
  readonly #activity: Pick<Activity, 'touchedSince'>;
  readonly #starts = new WeakMap<Element, Start>();
  /** The forms in which the person has begun, and those that have been sent since. */
  readonly #begun = new Map<Form, 'open' | 'at rest'>();
  /** What was last sent, by the control's name. */
  #sent = new Map<string, Entry[]>();

  constructor(activity: Pick<Activity, 'touchedSince'>) {
    this.#activity = activity;
  }

  /** The browser may have filled the fields from its memory, so only the markup says what the server gave. */
  get refilled(): boolean {
    return this.#refilled;
  }

  noteArrival(refilled: boolean): void {
    this.#refilled = refilled;
  }

  get anyOpen(): boolean {
    for (const form of this.#begun.keys()) if (form && !form.isConnected) this.#begun.delete(form);
    return [...this.#begun.values()].includes('open');
  }

  isOpen(form: Form): boolean {
    return this.#begun.get(form) === 'open';
  }

  open(form: Form): void {
    this.#begun.set(form, 'open');
  }

  /** A widget may be about to change a field. That alone does not make sent text a draft again. */
  press(form: Form): void {
    if (!this.#refilled && !this.#begun.has(form)) this.open(form);
  }

  /** Its text is no draft until the person goes on with it. */
  rest(form: Form): void {
    this.#begun.set(form, 'at rest');
  }

  restAll(): void {
    for (const form of this.#begun.keys()) this.rest(form);
  }

  /** Notes what the controls hold, before the person's act on `path` changes any. */
  meet(controls: Control[], path: EventTarget[] = []): void {
    for (const control of controls) {
      const { element } = control;
      const start = this.#starts.get(element);
      if (!start && !this.#activity.touchedSince(element)) {
        const value = (this.#refilled && control.native ? control.rendered : undefined) ?? control.read();
        const echo = this.#sent.get(control.name)?.find((entry) => isEchoed(entry, value));
        this.#starts.set(element, { value, earlier: echo?.bases ?? [], also: [] });
      } else if (start && path.includes(element) && !this.#activity.touchedSince(element)) {
        // A script has filled it since, as when one dialog edits any record.
        start.also = [control.read()];
      }
    }
  }

  /** Text that the server draws again, as after a validation error, is still the person's. */
  expectEcho(sent: Entry[]): void {
    this.#sent = new Map();
    for (const entry of sent) {
      const name = entry.address.replace(/ \d+$/, '');
      const namesakes = this.#sent.get(name) ?? [];
      this.#sent.set(name, namesakes);
      namesakes.push(entry);
    }
  }

  /** The server may now have this value. */
  noteDelivered({ element }: Control, value: Value): void {
    const start = this.#starts.get(element);
    if (start) start.also = [value];
  }

  /** The control holds the person's text, and these are the server's values. */
  inherit({ element, form }: Control, bases: Value[]): void {
    this.#starts.set(element, { value: bases[0] ?? '', earlier: bases, also: [] });
    this.open(form);
  }

  /** What a script, and not the markup, had put there. */
  isPrefilled(control: Control): boolean {
    const start = control.native && this.#starts.get(control.element);
    return !!start && !equal(start.value, control.rendered);
  }

  /** The server's values, if the person has changed the control. */
  basesOf(control: Control): Value[] | undefined {
    const touched = this.#activity.touchedSince(control.element);
    const start =
      this.#starts.get(control.element) ??
      (touched && { value: control.rendered ?? '', earlier: [], also: [] });
    if (!start) return undefined;
    const value = control.read();
    const [first = start.value] = start.earlier;
    if (equal(value, first) && equal(value, start.value)) return undefined;
    const { rendered } = control;
    if (!touched && !start.earlier.length && equal(value, rendered)) return undefined;
    // Markup that was drawn with the person's text says nothing of what the server has stored.
    return distinct([
      first,
      ...start.earlier,
      start.value,
      start.earlier.length ? undefined : rendered,
      ...start.also,
    ]);
  }

  entryOf(address: string, control: Control): Entry | undefined {
    const bases = this.basesOf(control);
    if (!bases) return undefined;
    const { kind, label, locked } = control;
    if (kind === 'private') return undefined;
    if (kind === 'secret') return { address, label, kind, value: '', bases: [] };
    const value = control.read();
    if (kind === 'file')
      return { address, label, kind, value: '', words: String(value).split('\\').pop(), bases: [] };
    return { address, label, kind, value, words: control.describe?.(value), bases, locked };
  }
}
