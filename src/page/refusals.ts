/** A script's URL, or the control that a guard stopped. A form needs no name: sending any form ends them all. */
export type Write = string | EventTarget | undefined;

/** The writes that were refused since the last that went through. */
export class Refusals {
  count = 0;
  /** For each that is still unsent, whether the person had just acted. */
  readonly #unsent = new Map<Write, boolean>();

  add(write: Write): void {
    this.count++;
    this.#unsent.set(write, this.#unsent.get(write) === true || navigator.userActivation.isActive);
  }

  /** Returns whether it was the last of the refused ones. A heartbeat may share its URL with a person's change. */
  noteSent(write: Write): boolean {
    if (this.#unsent.get(write) && !navigator.userActivation.isActive) return false;
    return this.#unsent.delete(write) && !this.#unsent.size;
  }

  clear(): void {
    this.count = 0;
    this.#unsent.clear();
  }
}
