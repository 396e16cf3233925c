import { causeOf, type Problem } from '../core/problem.js';
import { SAVED_AT_ATTRIBUTE, SESSION_COOKIE, type Announcement, type Identity } from '../core/protocol.js';
import { randomId, sessionIn } from '../core/session-cookie.js';
import { readSettings } from '../core/settings.js';
import { withoutFragment } from '../core/url-key.js';
import { identify } from './describe.js';
import { languageOf } from './language.js';

/** Marks a provider that has spoken. Turbo's and htmx's snapshots keep it, which tells them from new markup. */
export const ANNOUNCED_ATTRIBUTE = 'data-announced';

let documentAnnounced = false;
/** A framework may rebuild the provider before its page has been saved. The new one takes that over. */
let unsaved: { arrival: Announcement['arrival']; href: string } | undefined;

export function markSaved(): void {
  unsaved = undefined;
}

export const navigationTiming = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;

export const savedAtOf = (provider: Element): number | undefined =>
  Number(provider.getAttribute(SAVED_AT_ATTRIBUTE)) || undefined;

/** How a provider came to be on the page. It is then marked, so that it arrives only once. */
export function arrivalOf(provider: Element): Announcement['arrival'] {
  const first = !documentAnnounced;
  documentAnnounced = true;
  const repeat = provider.hasAttribute(ANNOUNCED_ATTRIBUTE);
  provider.setAttribute(ANNOUNCED_ATTRIBUTE, '');
  if (repeat) return unsaved?.href === location.href ? unsaved.arrival : 'repeat';
  const loaded = navigationTiming();
  const sameAddress = withoutFragment(loaded?.name ?? location.href) === withoutFragment(location.href);
  const swapped = !first || (!sameAddress && loaded?.loadEventEnd);
  const arrival = swapped ? 'swap' : loaded?.type === 'back_forward' ? 'history' : 'load';
  unsaved = { arrival, href: location.href };
  return arrival;
}

function sessionCookie(create: boolean): string | undefined {
  try {
    const session = sessionIn(document.cookie);
    if (session ?? !create) return session;
    document.cookie = `${SESSION_COOKIE}=${randomId()}; Path=/; SameSite=Lax${location.protocol === 'https:' ? '; Secure' : ''}`;
    return sessionIn(document.cookie);
  } catch {
    // A sandboxed frame has no cookies.
    return undefined;
  }
}

/** The session cookie, set if this page's copies are to end with the browser. */
export const sessionFor = ({ copy, user, settings }: Announcement): string | undefined =>
  sessionCookie(!copy && !!user && settings.maxAge === undefined);

export function endSession(): void {
  if (sessionCookie(false)) document.cookie = `${SESSION_COOKIE}=; Path=/; Max-Age=0`;
}

/** All that a provider has to say of its page, and what is wrong with its attributes. */
export function readPage(
  provider: Element,
  arrival: Announcement['arrival'],
  earlier?: Announcement,
): { page: Announcement; problems: Problem[] } {
  const { settings, problems } = readSettings(
    (name) => provider.getAttribute(name),
    document.baseURI,
    location.origin,
  );
  let identity: Identity = { user: undefined, savable: false, tenant: '' };
  try {
    identity = identify(provider);
  } catch (error) {
    problems.push({ attribute: 'user-selector', message: `user-selector is ignored: ${causeOf(error)}` });
  }
  const copy = savedAtOf(provider) !== undefined;
  const disabled = !copy && provider.hasAttribute('disabled');
  const loaded = navigationTiming();
  const page: Announcement = {
    ...identity,
    // A script may already have rewritten the address, but the copy answers for the one that was requested.
    url:
      arrival === 'swap'
        ? location.href
        : (earlier?.url ?? (arrival === 'repeat' ? undefined : loaded?.name) ?? location.href),
    settings,
    language: languageOf(provider),
    copy,
    disabled,
    arrival,
    status: loaded?.responseStatus,
    window: top === window ? (opener ? 'popup' : 'tab') : 'frame',
    controlled: !!(navigator as Partial<Navigator>).serviceWorker?.controller,
    session: undefined,
  };
  return { page, problems };
}
