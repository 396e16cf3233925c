import { discard } from '../../core/read-body.js';
import type { Copies } from '../copies/copies.js';
import type { Seen } from '../documents/document-state.js';
import { turnsAway } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { forbidsHttpCache, isDenied, isShared } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import type { Site } from '../site/site.js';

/** One GET on its way to the server, whether for a page, data or an asset. */
export interface Exchange {
  askedAt: number;
  /** Never rejects: a network error is `Response.error()`. */
  response: Promise<Response>;
  /** The visitor got something else. */
  abandon(): void;
  /** The visitor gets this. A denial drops the URL's copies, and a new redirect or 401 withholds them all. */
  accept(response: Response): Promise<void>;
}

export const seenIn = ({ status, headers }: Response, url: string): Seen => ({
  url,
  status,
  noStore: forbidsHttpCache(headers),
  shared: isShared(headers),
});

export class Exchanges {
  /** Abandoned requests that still hang. Browsers queue a later request for the same URL behind them. */
  readonly #stuck = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
  ) {}

  /**
   * Passes a request on. Any option, even a signal, would change a navigation's `Sec-Fetch-Mode` and
   * SameSite cookies, so a navigation gets options only where the server is already known to be in trouble.
   */
  begin(event: FetchEvent, down: boolean, unwanted?: AbortSignal): Exchange {
    const { request } = event;
    const { url, referrer, referrerPolicy } = request;
    const askedAt = tick();
    const abort = new AbortController();
    const signal = AbortSignal.any([abort.signal, request.signal, unwanted ?? abort.signal]);
    let options: RequestInit | undefined;
    // Options would give a link from another site this site's strict cookies. No referrer is taken for a typed address.
    if (this.#stuck.has(url) && (!referrer || isOwn(referrer)))
      options = { referrer, referrerPolicy, signal, cache: 'no-store' };
    else if ((down || unwanted) && isOwn(referrer)) options = { referrer, referrerPolicy, signal };

    const response = fetch(request, options).catch(() => Response.error());
    return {
      askedAt,
      response,
      abandon: () => {
        abort.abort();
        if (options) return;
        this.#stuck.add(url);
        void response.then((late) => {
          this.#stuck.delete(url);
          discard(late);
        });
      },
      accept: (given) => {
        const learnt = this.#learn(url, given, askedAt);
        event.waitUntil(learnt);
        return learnt;
      },
    };
  }

  /** While a page is on its way, there is time to learn which of its assets need not be watched. */
  recall(): Promise<void> {
    return this.copies.notes.recall(this.copies.store);
  }

  async #learn(url: string, response: Response, at: number): Promise<void> {
    const denied = isDenied(response);
    if (!denied && !turnsAway(response)) return;
    const { store } = this.copies;
    const records = await store.recordsOf(this.site.keyOf(url));
    // Assets redirect to storage hosts in the ordinary course of things.
    if (turnsAway(response) && records.some(({ kind }) => kind !== 'asset' || denied))
      this.owner.hear({ is: 'sign', at });
    if (denied) await store.remove(records.map(({ id }) => id));
  }
}
