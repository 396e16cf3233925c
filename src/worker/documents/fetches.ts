import type { Unanswered } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

type Sent = Pick<Request, 'url' | 'method'>;

interface Fetch {
  url: string;
  at: number;
  /** Absent for one that the worker has left to the browser. */
  abort?: AbortController;
  isOpen?: boolean;
}

/** A page's clock and the worker's are read a moment apart. */
const CLOCK_SLACK = 5;
/** Two requests for one URL that come closer than this cannot be told apart. */
const TOO_CLOSE = 100;
const MOST_REMEMBERED = 200;

/**
 * A document's latest requests by script. No browser tells a worker that a page has aborted one, so the page does.
 * It knows only the URL and the time, so those that have ended are kept too, or a later one could be taken for them.
 */
export class Fetches {
  readonly #all = new Map<Sent, Fetch>();

  note(request: Sent): Fetch {
    const fetch = this.#all.get(request) ?? { url: withoutFragment(request.url), at: Date.now() };
    this.#all.set(request, fetch);
    const [oldest] = this.#all.keys();
    if (oldest && this.#all.size > MOST_REMEMBERED) this.#all.delete(oldest);
    return fetch;
  }

  /** The worker sends it. Gives a signal that aborts when the page has given up. */
  take(request: Sent): { signal: AbortSignal; end: () => void } {
    const fetch = Object.assign(this.note(request), { abort: new AbortController(), isOpen: true });
    return { signal: fetch.abort.signal, end: () => void (fetch.isOpen = false) };
  }

  get anyOpen(): boolean {
    return [...this.#all.values()].some(({ isOpen }) => isOpen);
  }

  /** How many wait for the same path. */
  countLike(url: string): number {
    return [...this.#all.values()].filter(
      (other) => other.isOpen && other.url.split('?')[0] === url.split('?')[0],
    ).length;
  }

  /** Whether a GET for this URL began in that time. */
  wasRead(url: string, from: number, to: number): boolean {
    return [...this.#all].some(
      ([{ method }, { url: other, at }]) =>
        method === 'GET' && other === withoutFragment(url) && at >= from && at <= to,
    );
  }

  /** Aborts the request, if it is beyond doubt which one is meant. Returns whether the worker had sent it. */
  giveUp({ url, startedAt, duration }: Unanswered): boolean {
    const sameUrl = [...this.#all.values()].filter((fetch) => fetch.url === url);
    const latest = startedAt + (duration || SECOND) - CLOCK_SLACK;
    const found = sameUrl.find(({ at }) => at >= startedAt - CLOCK_SLACK && at < latest);
    const isSure =
      found && !sameUrl.some((other) => other !== found && Math.abs(other.at - found.at) < TOO_CLOSE);
    if (isSure && found.isOpen) found.abort?.abort();
    return !!found?.abort;
  }
}
