import { readBody } from '../core/read-body.js';
import { isSignIn } from '../core/sign-out.js';
import { isRefusal, mediaType, redirectsByScript } from './capture.js';
import type { Kit } from './kit.js';

/** Learns from an answer: a refusal drops that URL's copies, and a new redirect or 401 withholds them all. */
export async function heedAnswer(kit: Kit, url: string, response: Response, askedAt: number): Promise<void> {
  const { status, redirected, type, headers } = response;
  const refused = isRefusal(response);
  const sentOn = redirected || type === 'opaqueredirect' || redirectsByScript(headers);
  const sessionChanged = status === 401 || sentOn;
  if (!refused && !sessionChanged) return;
  const records = await kit.copies.recordsOf(kit.keyOf(url));
  // Assets redirect to storage hosts in the ordinary course of things.
  if (sessionChanged && records.some(({ kind }) => kind !== 'asset' || refused)) kit.owner.doubt(askedAt);
  if (refused) await kit.copies.remove(records.map(({ id }) => id));
}

const LARGEST_FORM_DATA = 4096;

async function readFields(request: Request): Promise<string | string[][]> {
  const type = mediaType(request.headers);
  if (type === 'application/x-www-form-urlencoded') return request.clone().text();
  // A page reads its own forms, but not the `FormData` that its scripts send.
  if (type !== 'multipart/form-data' || request.mode === 'navigate') return '';
  const body = await readBody(new Response(request.clone().body), LARGEST_FORM_DATA);
  const fields = await new Response(body, { headers: request.headers }).formData();
  return [...fields].flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : []));
}

/** The fields of a form that is being sent. An upload is not read. */
export const fieldsOf = async (request: Request): Promise<URLSearchParams> =>
  new URLSearchParams(await readFields(request).catch(() => ''));

const SIGN_IN_PATH =
  /(^|[/_.-])(o?auth2?|omniauth|sso|saml2?|oidc|openid|callback|magic|impersonate|become|(log|sign)[-_]?(in|on))($|[/_.-])/i;
const SIGN_IN_QUERY = /[?&](code|ticket|\w*token|otp|_switch_user)=/i;

/** Whether a link may have signed someone in: the return from single sign-on, or a link from an e-mail. */
export function linkMaySignIn(url: string, { type }: Response): boolean {
  const { pathname, search } = new URL(url);
  const signs = [SIGN_IN_PATH.test(pathname), SIGN_IN_QUERY.test(search), type === 'opaqueredirect'];
  return signs.filter(Boolean).length > 1;
}

/** Whether a URL that the server has redirected to says that the session is over. */
export const endsSession = (url: string): boolean =>
  /expir|timed?[-_]?out|(log(ged)?|sign(ed)?)[-_]?(in|out|off)/i.test(new URL(url).pathname);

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
