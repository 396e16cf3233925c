import { engine } from './index.js';

/** Gives each borrower a browser to itself, because focus, themes and stopping workers reach across a whole one. */
export class BrowserPool {
  #lent = new Map();
  #free = [];
  #options;

  constructor(options = {}) {
    this.#options = options;
  }

  /** The same browser each time, until it is given back. */
  borrow(borrower) {
    if (!this.#lent.has(borrower))
      this.#lent.set(borrower, this.#free.pop() ?? engine.launchLight?.(this.#options) ?? engine.launch());
    return this.#lent.get(borrower);
  }

  giveBack(borrower) {
    if (this.#lent.has(borrower)) this.#free.push(this.#lent.get(borrower));
    this.#lent.delete(borrower);
  }

  async close() {
    const browsers = [...this.#free.splice(0), ...this.#lent.values()];
    this.#lent.clear();
    await Promise.all(browsers.map(async (browser) => (await browser).close()));
  }
}
