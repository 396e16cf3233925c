import { discard } from '../../core/read-body.js';
import * as copies from '../copies/copies.js';
import type { Seen } from '../documents/document-state.js';
import { turnsAway } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { attempt } from '../platform/capture.js';
import { forbidsHttpCache, isDenied, isShared } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';

export const seenIn = ({ status, headers }: Response, url: string): Seen => ({
  url,
  status,
  noStore: forbidsHttpCache(headers),
  shared: isShared(headers),
});

/** Abandoned requests that still hang. Browsers queue a later request for the same URL behind them. */
const stuck = new Set<string>();

/** One GET on its way to the server, whether for a page, data or an asset. */
export class Exchange {
  readonly askedAt = tick();
  readonly response: Promise<Response>;
  readonly #url: string;
  readonly #abort: AbortController | undefined;

  /**
   * Any option, even a signal, would change a navigation's `Sec-Fetch-Mode` and SameSite cookies, so a
   * navigation gets options only where the server is already known to be in trouble.
   */
  constructor(request: Request, down: boolean, unwanted?: AbortSignal) {
    const { url, referrer, referrerPolicy } = request;
    // Options would give a link from another site this site's strict cookies. No referrer is taken for a typed address.
    const overtakes = stuck.has(url) && (!referrer || isOwn(referrer));
    const abort = overtakes || ((down || unwanted) && isOwn(referrer)) ? new AbortController() : undefined;
    const signal = abort && AbortSignal.any([abort.signal, request.signal, unwanted ?? abort.signal]);
    this.response = attempt(
      request,
      signal && { referrer, referrerPolicy, signal, ...(overtakes && { cache: 'no-store' }) },
    );
    this.#url = url;
    this.#abort = abort;
  }

  /** The visitor got something else. */
  abandon(): void {
    if (this.#abort) return this.#abort.abort();
    stuck.add(this.#url);
    void this.response.then(discard).then(() => stuck.delete(this.#url));
  }

  /** The visitor gets this. A denial drops the URL's copies, and a new redirect or 401 withholds them all. */
  async accept(response: Response): Promise<void> {
    const denied = isDenied(response);
    if (!denied && !turnsAway(response)) return;
    const { store } = copies;
    const records = await store.recordsOf(site.keyOf(this.#url));
    // Assets redirect to storage hosts in the ordinary course of things.
    if (turnsAway(response) && records.some(({ kind }) => kind !== 'asset' || denied))
      owner.hear({ is: 'sign', at: this.askedAt });
    if (denied) await store.remove(records.map(({ id }) => id));
  }
}
