/** Numbers checks as they start, so that a slow answer cannot undo a newer one. */
export class Race {
  #started = 0;
  #newest = 0;

  /** Gives the question to ask on finishing: has no later one finished first? */
  enter(): () => boolean {
    const number = ++this.#started;
    return () => (this.#newest = Math.max(this.#newest, number)) === number;
  }
}
