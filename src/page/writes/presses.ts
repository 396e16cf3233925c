import { SECOND } from '../../core/time.js';

/** A refusal that comes later than this is not the press's. */
const AFTER_PRESS = 5 * SECOND;

/** Remembers what the person pressed last before a write was refused, so that it can be pressed again. */
export class Presses {
  #latest: { repeat: () => void; at: number } | undefined;
  #refused: (() => void) | undefined;

  /** To be made before anything that stops a refused event. */
  constructor(signal: AbortSignal) {
    const first = { capture: true, signal };
    addEventListener(
      'click',
      (event) => {
        if ((event.target as Element).localName !== 'incident-banner')
          this.note(event.composedPath().find((node) => node instanceof HTMLElement));
      },
      first,
    );
    // A script may have sent the form for the control that was pressed, and a click repeats both.
    addEventListener(
      'submit',
      ({ target: form, submitter }) => {
        if (form instanceof HTMLFormElement && (submitter || !this.#isRecent(SECOND / 10)))
          this.#set(() => HTMLFormElement.prototype.requestSubmit.call(form, submitter));
      },
      first,
    );
  }

  note(control: EventTarget | undefined): void {
    if (control instanceof HTMLElement) this.#set(() => control.click());
  }

  noteRefusal(): void {
    if (this.#isRecent(AFTER_PRESS)) this.#refused = this.#latest?.repeat;
  }

  repeatRefused(): void {
    const repeat = this.#refused;
    this.#refused = undefined;
    repeat?.();
  }

  #set(repeat: () => void): void {
    this.#latest = { repeat, at: performance.now() };
  }

  #isRecent(ms: number): boolean {
    return performance.now() - (this.#latest?.at ?? -Infinity) < ms;
  }
}
