import type { Announcement } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import { navigationTiming } from '../platform/readiness.js';
import { ANNOUNCED_ATTRIBUTE } from './read-settings.js';

let documentAnnounced = false;
/** A framework may rebuild the provider before its page has been saved. The new one takes that over. */
let unsaved: { arrival: Announcement['arrival']; href: string } | undefined;

export function markSaved(): void {
  unsaved = undefined;
}

/** How a provider came to be on the page. It is then marked, so that it arrives only once. */
export function arrivalOf(provider: Element, isFromMemory = false): Announcement['arrival'] {
  const first = !documentAnnounced;
  documentAnnounced = true;
  const repeat = provider.hasAttribute(ANNOUNCED_ATTRIBUTE) || isFromMemory;
  provider.setAttribute(ANNOUNCED_ATTRIBUTE, '');
  if (repeat) return unsaved?.href === location.href ? unsaved.arrival : 'repeat';
  const loaded = navigationTiming();
  const sameAddress = withoutFragment(loaded?.name ?? location.href) === withoutFragment(location.href);
  const swapped = !first || (!sameAddress && loaded?.loadEventEnd);
  const arrival = swapped ? 'swap' : loaded?.type === 'back_forward' ? 'history' : 'load';
  unsaved = { arrival, href: location.href };
  return arrival;
}
