import { isOutagePage, isSignInPath, type Credential } from '../../core/outcome.js';
import { matchesUrl } from '../../core/patterns.js';
import type { Announcement } from '../../core/protocol.js';
import { hasSignOutWord, type SignOutSettings } from '../../core/sign-out.js';
import { lastSegment } from '../../core/url-key.js';
import { isWriteAction } from '../../core/write-actions.js';
import { carriesWriteKey, isExempt } from '../../core/write-links.js';
import { frameworkOf, redirectsByScript } from '../frameworks/index.js';
import { providerIn, userIn } from '../platform/markup.js';
import type { Evidence, Finding, Place } from './ownership.js';

// A worker sees no cookies, so the shape of requests and pages is all that shows a session beginning or ending.
// The words for signing out are in `core/sign-out.ts`, because pages need them too.

const SIGN_IN_PAGE = /^(?:wp-)?(?:log|sign)[-_]?(?:in|on)(?:[-_]check|\.\w+)?$/i;
const SIGN_IN_SEGMENT =
  /\/(o?auth2?|omniauth|sso|saml2?|oidc|openid|(wp-)?(log|sign)[-_]?(in|on))(\.(php|aspx?|jsp))?(\/|$)/i;
const SIGN_IN_HINT = /(^|[/_.-])(callback|magic)($|[/_.-])/i;
const USER_SWITCH =
  /(^|[/_.?&=-])((un)?impersonat\w+|become|masquerade|hijack|switch[-_]?(to[-_]?)?user|(log|sign)[-_]?in[-_]?as)($|[/_.&=-])/i;
const TOKEN = /[?&](code|ticket|\w*token|otp|_switch_user)=/i;
const FILE =
  /(^|\/)(files?|attachments?|downloads?|uploads?|blobs?|media|exports?)\/|[?&]([\w-]*signature|sig|\w*token)=/i;

export const isSignInStep = (url: URL): boolean =>
  isSignInPath(url) || SIGN_IN_HINT.test(url.pathname) || USER_SWITCH.test(url.pathname);

/** A screenshot or an article may have the word in its name, so it counts only as a whole segment, or beside a code. */
const maySwitchSession = (url: URL): boolean =>
  SIGN_IN_SEGMENT.test(url.pathname) ||
  USER_SWITCH.test(url.pathname + url.search) ||
  (isSignInStep(url) && carriesToken(url.href));

/** Whether a GET that nobody has asked for would leave the site and the session as they are. */
export const isSafeToFollow = (url: URL, settings: SignOutSettings): boolean =>
  !isExempt(url, settings) && !carriesWriteKey(url) && !isWriteAction(url) && !maySwitchSession(url);

const ARTICLES =
  /\/(wiki|help|docs?|manual|faq|kb|articles?|posts?|blog|pages?|tag(s|ged)?|topics?)\/[^:.]*$/i;
const LISTS = /\b(audits?|logs?|events?|history|activit(y|ies)|reports?|search)\b/i;

/** Whether what looks like signing out is as likely an article about that, or a list of who has. */
export function mayOnlyMention(
  { url, method }: Pick<Request, 'url' | 'method'>,
  { logout }: SignOutSettings,
): boolean {
  const target = new URL(url);
  if (method !== 'GET' || matchesUrl(logout, target) || carriesWriteKey(target)) return false;
  return (hasSignOutWord(target) ? ARTICLES : LISTS).test(target.pathname);
}

export const isSignInPage = (url: string): boolean => SIGN_IN_PAGE.test(lastSegment(new URL(url)));

/** Whether a link may sign someone in, or may only be signed itself. */
export const carriesToken = (url: string): boolean => TOKEN.test(new URL(url).search);

/** Whether a link has probably signed someone in: the return from single sign-on, or a link from an e-mail. */
export const linkMaySignIn = (url: string, { type }: Pick<Response, 'type'>): boolean =>
  isSignInStep(new URL(url)) && (carriesToken(url) || type === 'opaqueredirect');

/** Files are often kept on another host, so a redirect there is no trip to a sign-in page. */
export const leadsToFile = (url: string): boolean => FILE.test(url.slice(new URL(url).origin.length));

/** Whether the answer to a saved URL suggests that the session has changed. */
export const turnsAway = ({ status, redirected, type, headers }: Response): boolean =>
  status === 401 || redirected || type === 'opaqueredirect' || redirectsByScript(headers);

/** Whether a write may sign someone in. A heartbeat or a tracker from a page that is not the owner's does not. */
export function maySignIn(
  { url, mode, headers }: Pick<Request, 'url' | 'mode' | 'headers'>,
  fields: URLSearchParams,
  fromOwner: boolean,
): boolean {
  if (isSignInPage(url)) return true;
  const credentials =
    /session|auth|token/i.test(new URL(url).pathname) ||
    /passw|pwd|user|login|mail/i.test([...fields.keys()].join());
  return !fromOwner && (mode === 'navigate' || !!frameworkOf(headers) || credentials);
}

/** Whether a script's write, which leads to no page that could tell, may change who is signed in. */
export function maySwitchUser({ url }: Pick<Request, 'url'>): boolean {
  const target = new URL(url);
  return USER_SWITCH.test(target.pathname + target.search) || hasSignOutWord(target);
}

/** What kind of page a redirect or a write has ended on. */
export const placeOf = (url: string, asks: Credential | undefined, redirected: boolean): Place =>
  asks === 'password' || (redirected && (asks || isSignInPath(new URL(url)))) ? 'sign-in' : 'page';

/** What the worker knows of a page beyond what it says. */
export interface Circumstances {
  at: number;
  /** The server has just rendered it. */
  current: boolean;
  /** It came from a cache that everyone shares. */
  shared: boolean;
  redirected: boolean;
  /** A redirect or a write led to it, and it is no failure of the server's. */
  indirect: boolean;
  /** Whom its provider named before. */
  earlierUser: string | undefined;
  owner: string | undefined;
  trusted: boolean;
}

/** What a page's announcement says about the session. */
export function evidenceOf(page: Announcement, known: Circumstances): Evidence | undefined {
  const { user, copy, arrival, window, settings, url, asks } = page;
  const { at, current, shared, redirected, indirect, earlierUser, owner, trusted } = known;
  if (copy || window === 'frame' || (shared && (user || owner))) return undefined;
  if (redirected && !user && isOutagePage(url)) return undefined;
  // A tab that a link opened keeps its opener for good, so a popup may take over where nobody is the owner.
  const leads = window === 'tab' || (!!user && !(owner && trusted));
  if (current && leads && user !== undefined && (arrival !== 'change' || user !== earlierUser)) {
    const needsCookie = !!user && settings.maxAge === undefined;
    // Where the cookie cannot be set, nobody would notice the browser closing, so nothing is kept.
    if (needsCookie && page.session === undefined) return { is: 'owner gone' };
    const signIn = redirected && placeOf(url, asks, redirected) === 'sign-in';
    return { is: 'page', at, user, session: needsCookie ? page.session : undefined, signIn };
  }
  if ((arrival !== 'load' && arrival !== 'swap') || user === owner) return undefined;
  // A popup or an error page changes no owner, but it does show that someone else is signed in.
  if (user) return { is: 'sign', at };
  return indirect && leads ? { is: 'ending', at, place: placeOf(url, asks, redirected) } : undefined;
}

export const findingOf = (named: string | undefined, owner: string): Finding =>
  named === owner ? 'owner' : named ? 'other' : named === '' ? 'nobody' : 'unclear';

/** How much of what stands before a name shows where on the page it is. */
const CONTEXT = 60;

/**
 * Whom a page names, where no open page can apply `user-selector` to it. It names the owner if the name
 * still stands in every place where the `saved` copy of that page has it.
 */
export function findingIn(markup: string, saved: string, owner: string): Finding {
  const provider = providerIn(markup);
  if (!provider) return 'unclear';
  const written = userIn(provider);
  if (written === userIn(providerIn(saved) ?? '') && written) return 'owner';
  if (written ? !written.includes('&') : !/\suser-selector/i.test(provider)) return findingOf(written, owner);
  const parts = saved.replace(/ data-saved-at=\S+ /g, '').split(owner);
  const stands = (after: string, place: number): boolean =>
    markup.includes(`${parts[place]?.slice(-CONTEXT) ?? ''}${owner}${after.slice(0, 1)}`);
  return !written && parts.length > 1 && parts.length < 100 && parts.slice(1).every(stands)
    ? 'owner'
    : 'unclear';
}
