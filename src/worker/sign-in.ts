import { isSignInPath } from '../core/outcome.js';
import { lastSegment } from '../core/url-key.js';

// A worker sees no cookies, so a request's shape is all that shows a session beginning or ending.

const SIGN_IN_PAGE = /^(?:wp-)?(?:log|sign)[-_]?(?:in|on)(?:[-_]check|\.\w+)?$/i;
const SESSION_OVER =
  /(^|[/_.-])(session)?(expired|timed?[-_]?out|(log(ged)?|sign(ed)?)[-_]?(in|out|off))($|[/_.-])/i;
const SIGN_IN_HINT = /(^|[/_.-])(callback|magic|impersonate|become)($|[/_.-])/i;
const SIGN_IN_QUERY = /[?&](code|ticket|\w*token|otp|_switch_user)=/i;

export const isSignInStep = (url: URL): boolean => isSignInPath(url) || SIGN_IN_HINT.test(url.pathname);

/** Whether a link may have signed someone in: the return from single sign-on, or a link from an e-mail. */
export function linkMaySignIn(url: string, { type }: Response): boolean {
  const link = new URL(url);
  const signs = [isSignInStep(link), SIGN_IN_QUERY.test(link.search), type === 'opaqueredirect'];
  return signs.filter(Boolean).length > 1;
}

/** Whether a URL that the server has redirected to says that the session is over. */
export const endsSession = (url: string): boolean => SESSION_OVER.test(new URL(url).pathname);

/** Whether a write may sign someone in. A heartbeat or a tracker from a page that is not the owner's does not. */
export function maySignIn(
  { url, mode, headers }: Request,
  fields: URLSearchParams,
  fromOwner: boolean,
): boolean {
  const target = new URL(url);
  if (SIGN_IN_PAGE.test(lastSegment(target))) return true;
  const form = mode === 'navigate' || headers.has('x-turbo-request-id') || headers.has('hx-request');
  const credentials =
    /session|auth|token/i.test(target.pathname) ||
    /passw|pwd|user|login|mail/i.test([...fields.keys()].join());
  return !fromOwner && (form || credentials);
}
