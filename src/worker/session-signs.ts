import { isSignIn } from '../core/sign-out.js';
import { isRefusal, mediaType } from './capture.js';
import type { Kit } from './kit.js';

/** Learns from an answer: a refusal drops that URL's copies, and a new redirect or 401 withholds them all. */
export async function heedAnswer(kit: Kit, url: string, response: Response, askedAt: number): Promise<void> {
  const { status, redirected, type } = response;
  const refused = isRefusal(response);
  const sessionChanged = status === 401 || redirected || type === 'opaqueredirect';
  if (!refused && !sessionChanged) return;
  const records = await kit.copies.recordsOf(kit.keyOf(url));
  // Assets redirect to storage hosts in the ordinary course of things.
  if (sessionChanged && records.some(({ kind }) => kind !== 'asset' || refused)) kit.owner.doubt(askedAt);
  if (refused) await kit.copies.remove(records.map(({ id }) => id));
}

/** Whether a write may sign someone in: one to a sign-in URL, or any form from a page that is not the owner's. */
export function maySignIn(request: Request, fromOwner: boolean): boolean {
  const form =
    request.mode === 'navigate' ||
    (!request.keepalive && /form-(data|urlencoded)$/.test(mediaType(request.headers)));
  return isSignIn(new URL(request.url)) || (form && !fromOwner);
}
