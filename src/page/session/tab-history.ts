import { checksum } from '../../core/checksum.js';
import { withoutFragment } from '../../core/url-key.js';
import { readTab, writeTab } from '../platform/tab-storage.js';

// With each entry of a tab's history, a browser keeps typed text and a framework its page, whoever signs in later.

const prefixOf = (href: string): string => `typist:${checksum(withoutFragment(href))}:`;

/** Notes that a signed-in user has left something of the kind at this address. */
export function noteLeftBehind(href: string, user: string | undefined): void {
  if (user) writeTab(prefixOf(href) + checksum(user), 0);
}

export const mayHoldAnothers = (href: string, user: string | undefined): boolean =>
  [...readTab(prefixOf(href)).keys()].some((earlier) => earlier !== checksum(user));
