import { checksum } from '../../core/checksum.js';
import { withoutFragment } from '../../core/url-key.js';
import { readTab, writeTab } from '../platform/tab-storage.js';

// A browser keeps typed text with each entry of a tab's history, whoever signs in later.

const prefixOf = (href: string): string => `typist:${checksum(withoutFragment(href))}:`;

/** Notes that a signed-in user has left text at this address. */
export function noteTypist(href: string, user: string | undefined): void {
  if (user) writeTab(prefixOf(href) + checksum(user), 0);
}

export const hasOtherTypist = (href: string, user: string | undefined): boolean =>
  [...readTab(prefixOf(href)).keys()].some((typist) => typist !== checksum(user));
