import type { Choice } from '../../core/backend-checks.js';
import { checksum } from '../../core/checksum.js';
import type { Failure } from '../../core/incident.js';
import { knock, type Waiting } from '../../core/knock.js';
import type { Reply } from '../../core/replies.js';
import * as copies from '../copies/copies.js';
import { witnessesAmong } from '../copies/witnesses.js';
import { BACKGROUND_HEADERS } from '../platform/capture.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';

/** As a script's request, it does not change where a sign-in returns to. */
const HEADERS = { ...BACKGROUND_HEADERS, 'x-requested-with': 'XMLHttpRequest' };

/** Asks for a saved page with the person's cookies, which the probe cannot do. */
export async function tryPage(
  choose: Choice,
  waiting: Waiting,
  failing: Failure[],
): Promise<Reply | undefined> {
  const pages = witnessesAmong(await copies.store.pages(), site.settings).filter(
    // Another tenant's page might switch the session, and a query is asked for only if the person has just done so.
    ({ tenant, url }) =>
      plans.isCurrent(tenant) && (!url.includes('?') || failing.some(({ page }) => page === checksum(url))),
  );
  // The root is the last resort, though it is not known to have worked.
  const { scope } = site.settings;
  const offered = [...pages, { url: scope, href: scope }];
  const chosen = choose([...new Set(offered.map(({ url }) => checksum(url)))]);
  const page = offered.find(({ url }) => checksum(url) === chosen);
  return page && knock(page.href, { headers: HEADERS }, waiting);
}
