const { port1, port2 } = new MessageChannel();

/** Unlike a timer, a message is never held back. */
const nextTask = () =>
  new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });

/** A virtual clock beside real storage: it moves only when no real operation is under way. */
export class Clock {
  /** Never jumps, like `performance.now`. */
  elapsed = 0;
  /** What the wall clock adds. */
  offset = Date.UTC(2027, 0, 4, 9);
  #timers = new Map();
  #lastId = 0;
  #underWay = new Set();
  #begun = 0;
  #turn;

  constructor(turn = nextTask) {
    this.#turn = turn;
  }

  get now() {
    return this.elapsed + this.offset;
  }

  setTimeout(action, ms = 0) {
    this.#timers.set(++this.#lastId, { at: this.elapsed + Math.max(0, ms), action });
    return this.#lastId;
  }

  clearTimeout(id) {
    this.#timers.delete(id);
  }

  /** Holds the clock until a real operation is over. */
  track(promise) {
    const over = () => this.#underWay.delete(settled);
    const settled = promise.then(over, over);
    this.#underWay.add(settled);
    this.#begun++;
    return promise;
  }

  /** Lets time pass until `promise` settles, or `ms` are over. */
  async run(ms, promise = new Promise(() => {})) {
    const end = this.elapsed + ms;
    let settled = false;
    const settle = () => (settled = true);
    promise.then(settle, settle);
    for (;;) {
      await this.#idle();
      if (settled) return promise;
      const [[id, next] = []] = [...this.#timers].sort(([, a], [, b]) => a.at - b.at);
      this.elapsed = Math.min(end, next?.at ?? end);
      if (!next || next.at > end) return undefined;
      this.#timers.delete(id);
      next.action();
    }
  }

  /** Takes a turn in which nothing began: WebKit may end a read with the turn, before what follows it has run. */
  async #idle() {
    for (let before; before !== this.#begun;) {
      before = this.#begun;
      await Promise.all(this.#underWay);
      await this.#turn();
    }
  }
}
