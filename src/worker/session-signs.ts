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

/** The fields of a form that is being sent. An upload is not read. */
export async function fieldsOf(request: Request): Promise<URLSearchParams> {
  const readable = mediaType(request.headers) === 'application/x-www-form-urlencoded';
  return new URLSearchParams(
    readable
      ? await request
          .clone()
          .text()
          .catch(() => '')
      : '',
  );
}

/** Whether a write may sign someone in. A heartbeat or a tracker from a page that is not the owner's does not. */
export function maySignIn(
  { url, mode, headers }: Request,
  fields: URLSearchParams,
  fromOwner: boolean,
): boolean {
  const target = new URL(url);
  if (isSignIn(target)) return true;
  const form = mode === 'navigate' || headers.has('x-turbo-request-id') || headers.has('hx-request');
  const credentials =
    /session|auth|token/i.test(target.pathname) ||
    /passw|pwd|user|login|mail/i.test([...fields.keys()].join());
  return !fromOwner && (form || credentials);
}
