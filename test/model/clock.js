/** A virtual clock beside real storage: it moves only when no real operation is under way. */
export class Clock {
  /** Never jumps, like `performance.now`. */
  elapsed = 0;
  /** What the wall clock adds. */
  offset = Date.UTC(2027, 0, 4, 9);
  #timers = new Map();
  #lastId = 0;
  #underWay = new Set();
  #port = new MessageChannel();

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

  async #idle() {
    do {
      await Promise.all(this.#underWay);
      await new Promise((resolve) => {
        this.#port.port1.onmessage = resolve;
        this.#port.port2.postMessage(0);
      });
    } while (this.#underWay.size);
  }
}
