import { discard } from '../../core/read-body.js';
import * as copies from '../copies/copies.js';
import { send } from '../incidents/navigation-preload.js';
import { turnsAway } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { hasFailed, isDenied } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';
import { mayTakeOptions } from './same-site.js';

/** Abandoned requests that still hang. Browsers queue a later request for the same URL behind them. */
const stuck = new Set<string>();

/** One GET on its way to the server, whether for a page, data or an asset. */
export class Exchange {
  readonly askedAt = tick();
  readonly response: Promise<Response>;
  readonly #request: Request;
  readonly #startedAt = performance.now();
  readonly #abort: AbortController | undefined;
  /** Held, or WebKit would collect it while its request is under way. */
  readonly signal: AbortSignal | undefined;

  /** A navigation that the worker has to send itself gets options only where the server is known to be in trouble. */
  constructor(event: FetchEvent, down: boolean, unwanted: AbortSignal[] = []) {
    const { url, referrer, referrerPolicy } = (this.#request = event.request);
    const overtakes = stuck.has(url);
    const needsOptions = overtakes || down || unwanted.length > 0;
    const abort = needsOptions && mayTakeOptions(event) ? new AbortController() : undefined;
    const signal = (this.signal =
      abort && AbortSignal.any([abort.signal, event.request.signal, ...unwanted]));
    this.response = send(
      event,
      signal && { referrer, referrerPolicy, signal, ...(overtakes && { cache: 'no-store' }) },
    );
    this.#abort = abort;
  }

  get elapsed(): number {
    return performance.now() - this.#startedAt;
  }

  /** The visitor got something else. */
  abandon(): void {
    const { url } = this.#request;
    if (this.#abort) return this.#abort.abort();
    stuck.add(url);
    void this.response.then(discard).then(() => stuck.delete(url));
  }

  /** The visitor gets this. A denial drops the URL's copies, and a new redirect or 401 withholds them all. */
  async accept(response: Response): Promise<void> {
    const denied = isDenied(response);
    const { url, destination } = this.#request;
    // A page's redirect is judged by where it ends, and one that ends on an error is the outage's.
    const isSign = turnsAway(response) && !hasFailed(response) && (denied || destination !== 'document');
    if (!denied && !isSign) return;
    const { store } = copies;
    const records = await store.recordsOf(site.keyOf(url));
    // Assets redirect to storage hosts in the ordinary course of things.
    if (isSign && records.some(({ kind }) => kind !== 'asset' || denied))
      owner.hear({ is: 'sign', at: this.askedAt });
    if (denied) await store.remove(records.map(({ id }) => id));
  }
}
