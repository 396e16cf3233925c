import { isFirefox } from '../core/engine.js';
import { SECOND } from '../core/time.js';

/** The URLs that the browser is about to ask for again. */
const handedBack = new Set<string>();

/**
 * Gives a request that the worker has already taken back to the browser, by redirecting it to itself.
 * The worker's own CSP may forbid a host that the page's allows.
 */
export function handBack({ url }: Request): Response {
  handedBack.add(url);
  setTimeout(() => handedBack.delete(url), SECOND);
  return Response.redirect(url, 307);
}

/** Firefox shows no password prompt for a request that a worker made. */
export const lacksPrompt = ({ mode, redirect }: Request, { status, headers }: Response): boolean =>
  status === 401 &&
  /(^|,\s*)(basic|digest|ntlm|negotiate)\b/i.test(headers.get('www-authenticate') ?? '') &&
  (mode === 'navigate' || redirect === 'follow') &&
  isFirefox();

export const wasHandedBack = ({ url }: Request): boolean => handedBack.has(url);
