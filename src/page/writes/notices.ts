import type { Outcome } from '../../core/outcome.js';

/** A form's name, the control that a person pressed, or the URL of a write that nobody asked for. */
export type Subject = string | EventTarget;

/** What this page has to tell of its own writes. */
export class Notices {
  /** Rises with each new one, so that the same words are heard again. */
  count = 0;
  readonly #bySubject = new Map<Subject, Outcome>();

  get any(): boolean {
    return this.#bySubject.size > 0;
  }

  has(outcome: Outcome): boolean {
    return [...this.#bySubject.values()].includes(outcome);
  }

  of(subject: Subject): Outcome | undefined {
    return this.#bySubject.get(subject);
  }

  add(subject: Subject, outcome: Outcome): void {
    this.count++;
    this.#bySubject.set(subject, outcome);
  }

  /** Returns whether there was one. */
  remove(subject: Subject): boolean {
    return this.#bySubject.delete(subject);
  }

  /** Something is being sent. A change that may have been saved is still worth a warning. */
  clear(all = false): void {
    for (const [subject, outcome] of this.#bySubject)
      if (all || outcome !== 'unconfirmed') this.remove(subject);
  }
}
