import type { Announcement, Renewal } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import { isFromMemory } from '../frameworks/index.js';
import { navigationTiming } from '../platform/readiness.js';
import { identify } from '../saving/describe.js';
import { LIVE_ATTRIBUTES } from './read-settings.js';

/** Marks a provider that has spoken. A framework's snapshots keep it, which tells them from new markup. */
export const ANNOUNCED_ATTRIBUTE = 'data-announced';

let documentAnnounced = false;
/** A framework may rebuild the provider before its page has been saved. The new one takes that over. */
let unsaved: { arrival: Announcement['arrival']; href: string } | undefined;

export function markSaved(): void {
  unsaved = undefined;
}

/** How a provider came to be on the page. It is then marked, so that it arrives only once. */
export function arrivalOf(provider: Element): Announcement['arrival'] {
  const first = !documentAnnounced;
  documentAnnounced = true;
  const repeat = provider.hasAttribute(ANNOUNCED_ATTRIBUTE) || isFromMemory();
  provider.setAttribute(ANNOUNCED_ATTRIBUTE, '');
  if (repeat) return unsaved?.href === location.href ? unsaved.arrival : 'repeat';
  const loaded = navigationTiming();
  const sameAddress = withoutFragment(loaded?.name ?? location.href) === withoutFragment(location.href);
  const swapped = !first || (!sameAddress && loaded?.loadEventEnd);
  const arrival = swapped ? 'swap' : loaded?.type === 'back_forward' ? 'history' : 'load';
  unsaved = { arrival, href: location.href };
  return arrival;
}

/** Makes a provider that a swap has left behind arrive again, as the one that the server sent. Returns whether it could. */
export function renew(provider: Element, { user, attributes }: Renewal): boolean {
  // The element that a selector finds may be as old as the provider.
  if (!attributes || (attributes['user-selector'] && !attributes.user && identify(provider).user !== user))
    return false;
  for (const name of LIVE_ATTRIBUTES) {
    const value = attributes[name];
    if (value === undefined) provider.removeAttribute(name);
    else provider.setAttribute(name, value);
  }
  provider.removeAttribute(ANNOUNCED_ATTRIBUTE);
  return true;
}
