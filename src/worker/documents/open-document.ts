import { MINUTE, SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Capture } from '../platform/capture.js';
import {
  documentAfter,
  shownBy,
  type DocumentEvent,
  type DocumentState,
  type Shown,
} from './document-state.js';
import { Fetches } from './fetches.js';

/** The name under which a document holds the response that made it. */
export const OWN_MARKUP = 'document';

const LONGEST_STREAK = 50;
/** Chromium keeps a prefetched page this long. */
const PREFETCH_LIFETIME = 5 * MINUTE;

/** Stands for the id of a page that is prefetched, and so has none yet. */
export const prefetchId = (url: string): string => `prefetch ${withoutFragment(url)}`;
const isPrefetchId = (id: string): boolean => id.startsWith('prefetch ');

/** One document, from the request that makes it: its state, and what waits on it in memory. */
export class OpenDocument {
  readonly #openedAt = performance.now();
  readonly #awaited: Partial<Record<DocumentEvent['is'], () => void>> = {};
  readonly announced = new Promise<void>((resolve) => (this.#awaited.announced = resolve));
  readonly saving = new Promise<void>((resolve) => (this.#awaited.saving = resolve));
  /** Aborts once the document is gone. Chromium would let the requests made for it run on. */
  readonly closed = new AbortController();
  /** The script's requests that the worker is waiting on. */
  readonly fetches = new Fetches();
  #id: string;
  #state: DocumentState;
  #hasSpoken = false;
  /** Live responses wait here until the page says whose they are and which of them it uses. */
  readonly #held = new Map<string, Promise<Capture | undefined>>();
  readonly #served = new Map<string, { count: number; at: number }>();

  constructor(
    id: string,
    state: DocumentState,
    private readonly changed: () => void,
  ) {
    this.#id = id;
    this.#state = state;
    this.#hasSpoken = !!this.shown;
    if (this.#hasSpoken) this.#awaited.announced?.();
  }

  get id(): string {
    return this.#id;
  }

  /** A prefetched page gets its id only when it is opened. */
  rename(id: string): void {
    this.#id = id;
  }

  get state(): DocumentState {
    return this.#state;
  }

  get shown(): Shown | undefined {
    return shownBy(this.#state);
  }

  get isCopy(): boolean {
    return !!this.shown && this.shown.kind !== 'live';
  }

  /** It is on its way, and may be about to name another user or tenant. */
  get isArriving(): boolean {
    return (
      this.#state.content.kind === 'loading' &&
      !isPrefetchId(this.#id) &&
      performance.now() - this.#openedAt < 2 * SECOND
    );
  }

  /** A copy is known from the moment it is served, which is before the browser lists it. */
  get mayBeUnlisted(): boolean {
    return !this.#hasSpoken && !this.fetches.anyOpen && performance.now() - this.#openedAt < MINUTE;
  }

  note(event: DocumentEvent): void {
    const before = this.shown;
    this.#state = documentAfter(this.#state, event);
    this.#hasSpoken ||= event.is === 'announced';
    this.#awaited[event.is === 'served' ? 'announced' : event.is]?.();
    if (this.shown !== before) this.changed();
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
    setTimeout(
      () => this.#held.get(name) === capture && this.#held.delete(name),
      isPrefetchId(this.#id) ? PREFETCH_LIFETIME : MINUTE,
    );
  }

  take(name: string): Promise<Capture | undefined> | undefined {
    const capture = this.#held.get(name);
    this.#held.delete(name);
    return capture;
  }
}
