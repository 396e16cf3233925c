import { isFirefox } from '../../core/engine.js';
import type { Snapshot } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import type { Link } from './link.js';

/** Browsers stop a worker after 30 idle seconds, and may hold up a hidden page's timer by 15. */
const KEEP_AWAKE = 12 * SECOND;
const SHORTEST_SLEEP = 25;

/** Wakes the worker at its deadlines, since its own timers stop, when the page or the network returns, and when the person acts. */
export class Waker {
  readonly #link: Link;
  readonly #signal: AbortSignal;
  #timer: number | undefined;
  #longestSleep = Infinity;
  #awaitsCheck = false;

  constructor(link: Link, signal: AbortSignal) {
    this.#link = link;
    this.#signal = signal;
    document.addEventListener('visibilitychange', () => !document.hidden && void this.wake(), { signal });
    for (const type of ['online', 'offline']) {
      addEventListener(type, () => void link.call('connectivity', this.#presence), { signal });
    }
    addEventListener('click', () => this.#awaitsCheck && void link.call('act', undefined), {
      capture: true,
      signal,
    });
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  async wake(): Promise<void> {
    // The reply sets the real deadline. This one stands if the worker dies before it answers.
    this.#sleep(this.#longestSleep);
    await this.#link.call('wake', this.#presence);
  }

  plan(
    { incident, wakeAt, hiddenWakeAt = Infinity }: Snapshot,
    readonly: boolean,
    pollInterval: number,
  ): void {
    this.#awaitsCheck = !!incident.probeAt;
    const idle = document.hidden ? Infinity : pollInterval;
    // A worker that has just woken lets writes through. Firefox also stops one in the middle of a slow response.
    this.#longestSleep = readonly || isFirefox() ? Math.min(KEEP_AWAKE, idle) : idle;
    const deadline = document.hidden ? hiddenWakeAt : wakeAt;
    this.#sleep(Math.min(deadline - Date.now(), this.#longestSleep));
  }

  get #presence(): { visible: boolean; online: boolean } {
    return { visible: !document.hidden, online: navigator.onLine };
  }

  #sleep(ms: number): void {
    clearTimeout(this.#timer);
    if (ms < Infinity && !this.#signal.aborted)
      this.#timer = setTimeout(() => void this.wake(), Math.max(ms, SHORTEST_SLEEP));
  }
}
