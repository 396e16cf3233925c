import { SECOND } from '../../core/time.js';

/** Longer than a handler that waits for the typing to stop. */
const HUSH = 2 * SECOND;

/** A restored field fires the events of a person's entry, whose handlers may send the form. This stops them. */
export class Hush {
  readonly #shadowed = new Map<HTMLFormElement, PropertyDescriptor | undefined>();
  #timer: number | undefined;

  get on(): boolean {
    return this.#timer !== undefined;
  }

  begin(form: HTMLFormElement | null): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), HUSH);
    if (!form || this.#shadowed.has(form) || typeof form.submit !== 'function') return;
    // It fires no event that could be cancelled. Editors keep one of their own there.
    this.#shadowed.set(form, Object.getOwnPropertyDescriptor(form, 'submit'));
    form.submit = () => undefined;
  }

  /** Also as soon as the person acts. */
  end(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [form, own] of this.#shadowed) {
      if (own) Object.defineProperty(form, 'submit', own);
      else Reflect.deleteProperty(form, 'submit');
    }
    this.#shadowed.clear();
  }
}
