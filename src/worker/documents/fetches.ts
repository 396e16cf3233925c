import { SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

interface Fetch {
  url: string;
  at: number;
  abort: AbortController;
}

/** A page's clock and the worker's are read a moment apart. */
const CLOCK_SLACK = 5;
/** Two requests for one URL that come closer than this cannot be told apart. */
const TOO_CLOSE = 100;
/** A failed request is remembered until its page must have spoken of it, or a retry could be taken for it. */
const AFTERLIFE = 5 * SECOND;

/** A document's requests that have no answer yet. No browser tells a worker that a page has aborted one, so the page does. */
export class Fetches {
  readonly #open = new Set<Fetch>();

  /** Gives a signal that aborts when the page has given up. */
  add(url: string): { signal: AbortSignal; end: (response: Response) => void } {
    const fetch = { url: withoutFragment(url), at: Date.now(), abort: new AbortController() };
    const forget = (): void => void this.#open.delete(fetch);
    this.#open.add(fetch);
    const end = ({ type }: Response): void =>
      type === 'error' && !fetch.abort.signal.aborted ? void setTimeout(forget, AFTERLIFE) : forget();
    return { signal: fetch.abort.signal, end };
  }

  /** How many wait for the same path. */
  countLike(url: string): number {
    return [...this.#open].filter((other) => other.url.split('?')[0] === url.split('?')[0]).length;
  }

  /** A request that began then has ended with no answer. Returns whether it was one of these. */
  giveUp(url: string, startedAt: number): boolean {
    const sameUrl = [...this.#open].filter((fetch) => fetch.url === url);
    const found = sameUrl.find(({ at }) => at >= startedAt - CLOCK_SLACK);
    if (found && !sameUrl.some((other) => other !== found && Math.abs(other.at - found.at) < TOO_CLOSE))
      found.abort.abort();
    return !!found;
  }
}
