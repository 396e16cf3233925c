import { discard } from '../core/read-body.js';
import { isOwn } from './scope.js';

export interface Attempt {
  /** Never rejects: a network error is `Response.error()`. */
  response: Promise<Response>;
  /** The visitor got something else. */
  abandon(): void;
}

/** Abandoned requests that still hang. Browsers queue a later request for the same URL behind them. */
const stuck = new Set<string>();

/**
 * Passes a request on. Any option, even a signal, would change a navigation's `Sec-Fetch-Mode` and
 * SameSite cookies, so a navigation gets options only where the server is already known to be in trouble.
 */
export function send(request: Request, down: boolean, unwanted?: AbortSignal): Attempt {
  const { url, referrer, referrerPolicy } = request;
  const abort = new AbortController();
  const signal = AbortSignal.any([abort.signal, request.signal, unwanted ?? abort.signal]);
  let options: RequestInit | undefined;
  // Options would give a link from another site this site's strict cookies. No referrer is taken for a typed address.
  if (stuck.has(url) && (!referrer || isOwn(referrer)))
    options = { referrer, referrerPolicy, signal, cache: 'no-store' };
  else if ((down || unwanted) && isOwn(referrer)) options = { referrer, referrerPolicy, signal };

  const response = fetch(request, options).catch(() => Response.error());
  return {
    response,
    abandon() {
      abort.abort();
      if (options) return;
      stuck.add(url);
      void response.then((late) => {
        stuck.delete(url);
        discard(late);
      });
    },
  };
}
