const pathOf = (url: string | undefined): string | undefined => url && new URL(url).pathname;

/** The writes that were refused since the last that went through. One that the page stopped itself has no URL. */
export class Refusals {
  count = 0;
  readonly #unsent = new Set<string | undefined>();

  add(url?: string): void {
    this.count++;
    this.#unsent.add(pathOf(url));
  }

  /** Notes that a write is being sent, and returns whether it was the last of the refused ones. */
  retry(url?: string): boolean {
    return this.#unsent.delete(pathOf(url)) && !this.#unsent.size;
  }

  clear(): void {
    this.count = 0;
    this.#unsent.clear();
  }
}
