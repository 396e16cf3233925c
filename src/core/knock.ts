import { discard } from './read-body.js';
import { isGatewayFailure, replyOf, type Reply } from './replies.js';
import { MINUTE, SECOND, within } from './time.js';

/** How a check is to wait. */
export interface Waiting {
  patience: number;
  /** The site may be redirecting everything to a maintenance page. */
  suspicious: boolean;
  /** Called if an answer comes after all. */
  late(reply: number, took: number): void;
}

/** Only one request is left waiting, because a browser has few connections to a server. */
let isOneWaiting = false;

async function statusOf(url: string, options: RequestInit): Promise<number> {
  const response = await fetch(url, { cache: 'no-store', ...options }).catch(() => Response.error());
  discard(response);
  return replyOf(response);
}

/**
 * The status of the maintenance page, if a URL redirects even a stranger to one. A worker cannot read `Location`.
 * Such a page comes from the proxy, and so comes quickly.
 */
export async function maintenanceBehind(url: string): Promise<number | undefined> {
  const signal = AbortSignal.timeout(1.5 * SECOND);
  const status = await statusOf(url, { method: 'HEAD', credentials: 'omit', mode: 'same-origin', signal });
  return isGatewayFailure(status) ? status : undefined;
}

/** Asks for a URL only to see what comes of it. */
export async function knock(url: string, options: RequestInit, waiting: Waiting): Promise<Reply> {
  const started = performance.now();
  const abort = new AbortController();
  const coming = statusOf(url, { ...options, redirect: 'manual', signal: abort.signal });
  const reply = await within(waiting.patience, coming);
  if (reply === 302 && waiting.suspicious) return (await maintenanceBehind(url)) ?? reply;
  if (reply !== undefined) return reply;
  if (isOneWaiting) abort.abort();
  else {
    isOneWaiting = true;
    void within(MINUTE, coming).then((late) => {
      isOneWaiting = false;
      abort.abort();
      if (late) waiting.late(late, performance.now() - started);
    });
  }
  return 'silence';
}

/** Without credentials, so that it never keeps a session alive. */
export const probe = (url: string, waiting: Waiting): Promise<Reply> =>
  knock(url, { method: 'HEAD', credentials: 'omit' }, waiting);
