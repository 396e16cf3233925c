import { SECOND } from '../../core/time.js';
import { linkOf } from '../platform/selectors.js';

/** Asks before the page is left, where that would lose text. A healthy page has no listener, which costs time. */
export class LeaveWarning {
  readonly #wouldLose: (tabGoesOn: boolean) => boolean;
  readonly #signal: AbortSignal;
  #tabGoesOn = false;

  constructor(wouldLose: (tabGoesOn: boolean) => boolean, signal: AbortSignal) {
    this.#wouldLose = wouldLose;
    this.#signal = signal;
  }

  watch(on: boolean): void {
    for (const type of ['beforeunload', 'click', 'submit']) {
      if (on) addEventListener(type, this.#hear, { capture: true, signal: this.#signal });
      else removeEventListener(type, this.#hear, true);
    }
  }

  /** The page itself is starting a navigation. Any other cannot be told from closing the tab. */
  expectNavigation(): void {
    this.#tabGoesOn = true;
    // Counted from the end of this task, which a question may hold up.
    setTimeout(() => setTimeout(() => (this.#tabGoesOn = false), SECOND / 2));
  }

  readonly #hear = (event: Event): void => {
    if (event.type === 'beforeunload') {
      if (this.#wouldLose(this.#tabGoesOn)) event.preventDefault();
    } else if (event.type === 'submit' || linkOf(event)) {
      this.expectNavigation();
    }
  };
}
