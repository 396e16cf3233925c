import { matchesUrl } from './patterns.js';
import { lastSegment } from './url-key.js';

// Only the extensions of pages, for `logout.svg` is an icon; and no `sign-off`, which is an approval.
const SIGN_OUT =
  /^_?(?:(?:customer|user|do)[-_]?)?(?:log[-_ ]?o(?:ut|ff)|sign[-_ ]?out)(?:\.(?:php|aspx?|ashx|jsp|cfm|cgi|do|action|html?|json))?$/i;
const ACTION_PARAMETER = /^_?(?:action|act|do|op|cmd|task|mode|route|handler|method)$/i;

/** Rails signs out by deleting the session. */
const deletesSession = (method: unknown, url: URL): boolean =>
  /^delete$/i.test(String(method)) && /^sessions?$/i.test(lastSegment(url));

/** Whether a query's or a form's fields ask to sign out. What someone types into a search box never does. */
export function fieldsSignOut(fields: Iterable<[string, unknown]>, url: URL): boolean {
  return [...fields].some(
    ([name, value]) =>
      // A field that holds a time is a visitors' book.
      (SIGN_OUT.test(name) && !/\d[:/.-]\d/.test(String(value))) ||
      (name === '_method' && deletesSession(value, url)) ||
      // Routers put a path there: `route=account/logout`, `task=user.logout`.
      (ACTION_PARAMETER.test(name) && SIGN_OUT.test(String(value).split(/[./]/).pop() ?? '')),
  );
}

export function isSignOut(url: URL, patterns: readonly string[], method?: string): boolean {
  return (
    SIGN_OUT.test(lastSegment(url)) ||
    deletesSession(method, url) ||
    fieldsSignOut(url.searchParams, url) ||
    matchesUrl(patterns, url)
  );
}
