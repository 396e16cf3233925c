import { namesWrite } from '../../core/write-links.js';
import type { SignOutSettings } from '../../core/sign-out.js';
import { carriesToken, isSafeToFollow, isSignInStep } from '../owner/evidence.js';
import { isPart, type PageRecord } from './schema.js';

/** Whether the kit may ask for a page by itself. */
export const isHarmless = (url: URL, settings: SignOutSettings): boolean =>
  isSafeToFollow(url, settings) && !isSignInStep(url) && !carriesToken(url.href) && !namesWrite(url.search);

/**
 * The saved pages that are safe to ask for again, best first. One with a query may be a one-time link, so it comes last.
 * The home page is where a sign-in returns to anyway, and another tenant's might switch the session to it.
 */
export function witnessesAmong(pages: PageRecord[], settings: SignOutSettings): PageRecord[] {
  const [newest] = pages.toSorted((a, b) => b.savedAt - a.savedAt);
  const distance = ({ tenant, home, url }: PageRecord): number =>
    (tenant === newest?.tenant ? 0 : 1000) +
    (url.includes('?') ? 100 : 0) +
    (home ? 0 : url.split('/').filter(Boolean).length);
  return pages
    .filter((page) => !isPart(page) && isHarmless(new URL(page.href), settings))
    .sort((a, b) => distance(a) - distance(b) || b.savedAt - a.savedAt);
}
