import { KIT } from '../core/channel.js';
import { withoutFragment } from '../core/url-key.js';

// A browser keeps typed text with each entry of a tab's history, whoever signs in later.

/** So that no name or address outlasts signing out. */
const checksum = (text = ''): number =>
  Array.from(text).reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 1_000_003, 0);

const prefixOf = (href: string): string => `${KIT}:typist:${checksum(withoutFragment(href))}:`;

/** Notes that a signed-in user has left text at this address. */
export function noteTypist(href: string, user: string | undefined): void {
  try {
    if (user) sessionStorage.setItem(`${prefixOf(href)}${checksum(user)}`, '');
  } catch {
    // Storage is denied or full.
  }
}

export function hasOtherTypist(href: string, user: string | undefined): boolean {
  const prefix = prefixOf(href);
  try {
    return Object.keys(sessionStorage).some(
      (key) => key.startsWith(prefix) && key !== `${prefix}${checksum(user)}`,
    );
  } catch {
    return false;
  }
}
