import { KIT } from '../../core/channel.js';
import { SECOND, sleep, within } from '../../core/time.js';

/** Names that one tab has at a time. */
interface Locks {
  isHeld(name: string): Promise<boolean>;
  /** Resolves once the name is this tab's, or `signal` has aborted, which also gives it up. */
  take(name: string, signal: AbortSignal): Promise<unknown>;
}

const webLocks: Locks = {
  async isHeld(name) {
    const locks = await navigator.locks.query().catch(() => undefined);
    return !!locks?.held?.some((lock) => lock.name === name);
  },
  take: (name, signal) =>
    new Promise((taken) => {
      const hold = (): Promise<unknown> | undefined => {
        taken(undefined);
        return signal.aborted ? undefined : new Promise((end) => signal.addEventListener('abort', end));
      };
      navigator.locks.request(name, { signal }, hold).catch(taken);
    }),
};

type Word = ['who has' | 'I have', name: string];

const TIME_TO_ANSWER = SECOND / 10;

/** A name is free if no other tab answers for it. */
class RollCall implements Locks {
  readonly #held = new Map<string, AbortSignal>();
  readonly #answers = new EventTarget();
  readonly #channel = new BroadcastChannel(`${KIT}:roll-call`);

  constructor() {
    this.#channel.onmessage = ({ data: [says, name] }: MessageEvent<Word>) => {
      if (says === 'I have') this.#answers.dispatchEvent(new Event(name));
      else if (this.#held.get(name)?.aborted === false) this.#say('I have', name);
    };
  }

  async isHeld(name: string): Promise<boolean> {
    const answer = new Promise((resolve) => this.#answers.addEventListener(name, resolve, { once: true }));
    this.#say('who has', name);
    return !!(await within(TIME_TO_ANSWER, answer));
  }

  async take(name: string, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // Held while it asks, so that two tabs that ask at once both give way.
      this.#held.set(name, signal);
      if (!(await this.isHeld(name))) return;
      this.#held.delete(name);
      await sleep((0.5 + Math.random()) * SECOND);
    }
  }

  #say(...word: Word): void {
    this.#channel.postMessage(word);
  }
}

let rollCall: Locks | undefined;

/** Plain HTTP has no Web Locks. */
export const locks = (): Locks => ('locks' in navigator ? webLocks : (rollCall ??= new RollCall()));
