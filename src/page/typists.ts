import { KIT } from '../core/channel.js';

// A browser keeps typed text with each entry of a tab's history, whoever signs in later.
const PREFIX = `${KIT}:typist:`;

/** A checksum, so that no name outlasts signing out. */
const keyOf = (user = ''): string =>
  PREFIX +
  Array.from(user)
    .reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 1_000_003, 0)
    .toString();

/** Notes that a signed-in user has left text in this tab's history. */
export function noteTypist(user: string | undefined): void {
  try {
    if (user) sessionStorage.setItem(keyOf(user), '');
  } catch {
    // Storage is denied or full.
  }
}

export function hasOtherTypist(user: string | undefined): boolean {
  try {
    return Object.keys(sessionStorage).some((key) => key.startsWith(PREFIX) && key !== keyOf(user));
  } catch {
    return false;
  }
}
