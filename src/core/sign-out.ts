import { matchesUrl } from './patterns.js';

// Only the extensions of pages: `logout.svg` is an icon.
const SIGN_OUT =
  /^_?(?:(?:customer|user|do)[-_]?)?(?:log|sign)[-_ ]?(?:out|off)(?:\.(?:php|aspx?|ashx|jsp|cfm|cgi|do|action|html?|json))?$/i;
const SIGN_IN = /^(?:wp-)?(?:log|sign)[-_]?(?:in|on)(?:[-_]check|\.\w+)?$/i;
const ACTION_PARAMETER = /^_?(?:action|act|do|op|cmd|task|mode|route|handler|method)$/i;

const lastSegment = (url: URL): string => url.pathname.split('/').findLast(Boolean) ?? '';

/** Whether a query's or a form's fields ask to sign out. What someone types into a search box never does. */
export function fieldsSignOut(fields: Iterable<[string, unknown]>): boolean {
  return [...fields].some(
    ([name, value]) =>
      SIGN_OUT.test(name) ||
      // Routers put a path there: `route=account/logout`, `task=user.logout`.
      (ACTION_PARAMETER.test(name) && SIGN_OUT.test(String(value).split(/[./]/).pop() ?? '')),
  );
}

export function isSignOut(url: URL, patterns: readonly string[]): boolean {
  return SIGN_OUT.test(lastSegment(url)) || fieldsSignOut(url.searchParams) || matchesUrl(patterns, url);
}

export const isSignIn = (url: URL): boolean => SIGN_IN.test(lastSegment(url));
