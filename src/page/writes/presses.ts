import { isA, isHtml } from '../platform/selectors.js';
import { afterPress } from './acts.js';

/** Remembers the press whose write was refused, so that it can be made again. In doubt, nothing is repeated. */
export class Presses {
  #latest: { repeat: () => void } | undefined;
  #refused: (() => void) | undefined;

  /** To be made before anything that stops a refused click. */
  constructor(
    private readonly readonly: () => boolean,
    signal: AbortSignal,
  ) {
    const first = { capture: true, signal };
    const clicked = (event: Event): void => {
      if ((event.target as Element).localName !== 'incident-banner')
        this.note(event.composedPath().find(isHtml));
    };
    const submitted = ({ target: form, submitter }: SubmitEvent): void => {
      if (isA(form, 'Form')) this.noteForm(form, submitter);
    };
    addEventListener('click', clicked, first);
    addEventListener('submit', submitted, first);
    addEventListener('input', () => (this.#latest = undefined), first);
  }

  note(control: EventTarget | undefined): void {
    if (isHtml(control)) this.#set(() => control.click());
  }

  /** A script may have sent the form for the control that was pressed, and a click repeats both. */
  noteForm(form: HTMLFormElement, button: HTMLElement | null): void {
    if (button || !this.#latest) this.#set(() => HTMLFormElement.prototype.requestSubmit.call(form, button));
  }

  noteRefusal(): void {
    this.#refused = this.#latest?.repeat;
  }

  /** Gives the way to repeat it, once. */
  takeRefused(): (() => void) | undefined {
    const repeat = this.#refused;
    this.#refused = undefined;
    return repeat;
  }

  /** What was pressed on a writable page may have been sent. */
  #set(repeat: () => void): void {
    const press = (this.#latest = this.readonly() ? { repeat } : undefined);
    afterPress(() => this.#latest === press && (this.#latest = undefined));
  }
}
