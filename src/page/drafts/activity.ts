import type { Field } from '../controls/fields.js';
import type { Components } from '../controls/survey.js';
import { isA } from '../platform/selectors.js';

export interface ActivityListener {
  /** The person is about to do something. `fresh` says that it may be to a control that they have not met yet. */
  before(path: EventTarget[], fresh: boolean): void;
  /** Something has been entered into a control of this form. `first` says that it is the first entry there. */
  entered(form: HTMLFormElement | null, first: boolean, target: EventTarget | undefined): void;
  /** A form, or a control outside all forms, has been pressed. */
  pressed(form: HTMLFormElement | null): void;
  /** A click or a key has had its effect, which a widget may show by no event. `busy` says that it is mere typing. */
  after(busy: boolean): void;
}

const formOn = (path: EventTarget[]): HTMLFormElement | null =>
  (path[0] as Partial<Field> | undefined)?.form ?? path.find((node) => isA(node, 'Form')) ?? null;

/** Editors take these keys for themselves, and fire no `input`. */
const erases = (event: Event): boolean =>
  /^(Backspace|Delete)$/.test((event as Partial<KeyboardEvent>).key ?? '');

/** Watches what the person does, in the page and in its editors' frames. Its clock is a count of events. */
export class Activity {
  turn = 0;
  #href = location.href;
  #muted = false;
  readonly components: Components = new Map();
  readonly #listener: ActivityListener;
  readonly #signal: AbortSignal;
  readonly #touchedAt = new WeakMap<EventTarget, number>();
  readonly #met = new WeakSet<EventTarget>();
  #actedAt = 0;

  constructor(listener: ActivityListener, signal: AbortSignal) {
    this.#listener = listener;
    this.#signal = signal;
    this.#watch(window);
    const enterFrames = (): void => {
      for (const frame of document.querySelectorAll('iframe')) this.#watch(frame.contentDocument);
    };
    addEventListener('blur', enterFrames, { signal });
    document.addEventListener(
      'load',
      ({ target }) => this.#watch((target as HTMLIFrameElement).contentDocument),
      {
        capture: true,
        signal,
      },
    );
    enterFrames();
  }

  /** The address at which the person last acted. Back changes the address before the content. */
  get href(): string {
    return this.#href;
  }

  move(): void {
    this.#href = location.href;
  }

  /** The events that the kit itself fires meanwhile are not the person's. */
  ignoring(work: () => void): void {
    this.#muted = true;
    try {
      work();
    } finally {
      this.#muted = false;
    }
  }

  actedSince(turn: number): boolean {
    return this.#actedAt > turn;
  }

  touchedSince(element: Element, turn = 0): boolean {
    return (this.#touchedAt.get(element) ?? 0) > turn;
  }

  /** Adding the same listener twice does nothing. */
  #watch(target: EventTarget | null | undefined): void {
    for (const type of [
      'pointerdown',
      'keydown',
      'beforeinput',
      'paste',
      'cut',
      'drop',
      'input',
      'change',
      'click',
      'keyup',
    ])
      target?.addEventListener(type, this.#hear, { capture: true, passive: true, signal: this.#signal });
  }

  readonly #hear = (event: Event): void => {
    const path = event.composedPath();
    // The kit's own search field is no part of the site's forms.
    const isSearch = path.some((node) => (node as Partial<Element>).localName === 'saved-pages');
    if (!this.#muted && !isSearch) this.note(event, path);
  };

  /** The event may be over, if it came before the later part. */
  note(event: Event, path: EventTarget[]): void {
    const { type, isTrusted } = event;
    const view = path.at(-1) as Partial<Window> | undefined;
    const frame = view === window ? undefined : view?.frameElement;
    for (let outer = frame; outer; outer = outer.parentElement) path.push(outer);
    if (type === 'keyup') return this.#listener.after(true);
    const [target = window] = path;
    this.turn++;
    this.move();
    if (isTrusted) this.#actedAt = this.turn;
    if (type === 'click' || type === 'change') {
      if (isTrusted) this.#listener.before(path, false);
      return this.#listener.after(false);
    }
    if (type !== 'input') {
      this.#listener.before(path, type === 'pointerdown' || !this.#met.has(target));
      this.#met.add(target);
    }
    const form = formOn(frame ? path.slice(path.indexOf(frame)) : path);
    if (type === 'pointerdown' || (type === 'keydown' && !erases(event))) {
      const isControl = path.some((node) => isA(node, 'Button') || isA(node, 'Input'));
      if (type === 'pointerdown' && (form || isControl)) this.#listener.pressed(form);
      return;
    }
    if (type === 'input' && event.target !== target && (isA(target, 'Input') || isA(target, 'TextArea')))
      this.components.set(event.target as HTMLElement, target);
    const first = !this.#touchedAt.has(target);
    for (const node of path) this.#touchedAt.set(node, this.turn);
    this.#listener.entered(form, first, target);
  }
}
