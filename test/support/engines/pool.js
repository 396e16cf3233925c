/** Nothing, if it never started or has crashed since. */
async function ifRunning(launched) {
  const browser = await launched?.catch(() => undefined);
  return browser?.connected === false ? undefined : browser;
}

/** Gives each borrower a browser to itself, because focus, themes and stopping workers reach across a whole one. */
export class BrowserPool {
  #lent = new Map();
  #free = [];
  #launch;

  constructor(launch) {
    this.#launch = launch;
  }

  /** The same browser each time, until it is given back or crashes. */
  borrow(borrower) {
    const last = this.#lent.get(borrower) ?? this.#free.pop();
    const browser = ifRunning(last).then((running) => running ?? this.#launch());
    this.#lent.set(borrower, browser);
    return browser;
  }

  giveBack(borrower) {
    if (this.#lent.has(borrower)) this.#free.push(this.#lent.get(borrower));
    this.#lent.delete(borrower);
  }

  async close() {
    const browsers = [...this.#free.splice(0), ...this.#lent.values()];
    this.#lent.clear();
    await Promise.all(browsers.map(async (browser) => (await ifRunning(browser))?.close()));
  }
}
