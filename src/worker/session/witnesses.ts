import type { Settings } from '../../core/settings.js';
import { isSignOut } from '../../core/sign-out.js';
import { isPart, type PageRecord } from '../copies/schema.js';
import { isSignInStep } from '../owner/evidence.js';

/**
 * The saved pages that are safe to ask for again, best first. One with a query may be a one-time link.
 * The home page is where a sign-in returns to anyway, and another tenant's might switch the session to it.
 */
export function witnessesAmong(
  pages: PageRecord[],
  settings: Pick<Settings, 'logout' | 'bypass'>,
): PageRecord[] {
  const [newest] = pages.toSorted((a, b) => b.savedAt - a.savedAt);
  const distance = ({ tenant, home, url }: PageRecord): number =>
    (tenant === newest?.tenant ? 0 : 1000) + (home ? 0 : url.split('/').filter(Boolean).length);
  const isSafe = (url: URL): boolean => !url.search && !isSignInStep(url) && !isSignOut(url, settings);
  return pages
    .filter((page) => !isPart(page) && isSafe(new URL(page.href)))
    .sort((a, b) => distance(a) - distance(b) || b.savedAt - a.savedAt);
}
