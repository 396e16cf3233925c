import type { Announcement } from '../core/protocol.js';
import { MINUTE, SECOND } from '../core/time.js';
import type { Capture } from './capture.js';
import type { Situation } from './route.js';

/** What a page has said of itself. Stored, so that a restarted worker routes its requests as before. */
export interface TabFacts {
  url: string;
  user: string | undefined;
  tenant: string;
  copy: boolean;
  /** The site's own fallback page, whose assets belong to nobody. */
  fallback?: boolean | undefined;
  dataSavedAt?: number | undefined;
  /** The key of this page's copy, which later assets are added to. */
  savedAs?: string | undefined;
}

/** The name under which a tab holds the response that made it. */
export const OWN_DOCUMENT = 'document';

const LONGEST_STREAK = 50;

/** One document, from the request that makes it. */
export class Tab {
  facts: TabFacts | undefined;
  /** When it last asked for markup or wrote. Absent if this worker saw neither. */
  askedAt: number | undefined;
  /** How its document came: through the worker, or by a request that must not be made again. */
  response: Pick<Response, 'url' | 'status' | 'headers' | 'type'> | 'unrepeatable' | undefined;
  /** How the announced markup arrived, if it is new and so may be saved. A `part` came without a provider. */
  unsaved: Announcement['arrival'] | 'part' | undefined;
  /** Turbo or htmx was handed a copy, whose assets load before it can announce itself. */
  expectsCopy = false;
  /** The status of the last markup that it fetched, unless it has written since. */
  swapStatus: number | undefined;
  /** What its navigation first asked for, if the server has redirected it. */
  redirectedFrom: string | undefined;
  /** Its latest request to sign out, if that was made by script. */
  signOutUrl: string | undefined;
  /** Aborts once the document is gone. Chromium would let the requests made for it run on. */
  readonly closed = new AbortController();
  /** When it was served a copy, which is introduced before its document exists. */
  servedAt = -Infinity;
  readonly openedAt = performance.now();
  readonly announced: Promise<void>;
  readonly saved: Promise<void>;
  markSaved!: () => void;
  #hasSpoken!: () => void;
  /** Live responses wait here until the page says whose they are and which of them it uses. */
  readonly #held = new Map<string, Promise<Capture | undefined>>();
  readonly #served = new Map<string, { count: number; at: number }>();

  constructor() {
    this.announced = new Promise((resolve) => (this.#hasSpoken = resolve));
    this.saved = new Promise((resolve) => (this.markSaved = resolve));
  }

  get source(): Situation['source'] {
    if (!this.facts) return 'loading';
    return this.facts.copy ? 'copy' : 'live';
  }

  introduce(facts: TabFacts): void {
    this.facts = facts;
    this.servedAt = -Infinity;
    this.#hasSpoken();
  }

  serve(facts: Omit<TabFacts, 'copy'>): void {
    this.introduce({ ...facts, copy: true });
    this.servedAt = performance.now();
  }

  /** Whether it asks for one copy over and over, as a long poll does once it is answered at once. */
  isSpinningOn(id: string): boolean {
    const now = performance.now();
    const { count = 0, at = 0 } = this.#served.get(id) ?? {};
    const streak = now - at < 2 * SECOND ? count + 1 : 0;
    this.#served.set(id, { count: streak, at: now });
    return streak > LONGEST_STREAK;
  }

  hold(name: string, capture: Promise<Capture | undefined>): void {
    this.#held.set(name, capture);
    setTimeout(() => this.#held.get(name) === capture && this.#held.delete(name), MINUTE);
  }

  take(name: string): Promise<Capture | undefined> | undefined {
    const capture = this.#held.get(name);
    this.#held.delete(name);
    return capture;
  }
}
