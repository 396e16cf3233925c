import type { Choice } from '../../core/backend-checks.js';
import { checksum } from '../../core/checksum.js';
import { knock, type Waiting } from '../../core/knock.js';
import type { Reply } from '../../core/replies.js';
import * as copies from '../copies/copies.js';
import { witnessesAmong } from '../copies/witnesses.js';
import { BACKGROUND_HEADERS } from '../platform/capture.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';

/** As a script's request, it does not change where a sign-in returns to. */
const HEADERS = { ...BACKGROUND_HEADERS, 'x-requested-with': 'XMLHttpRequest', 'x-offline-mode-trial': '1' };

/** Asks for a saved page, or else for the root, with the person's cookies, which the probe cannot do. */
export async function tryPage(choose: Choice, waiting: Waiting): Promise<Reply | undefined> {
  // Another tenant's page might switch the session to that tenant.
  const pages = witnessesAmong(await copies.store.pages(), site.settings).filter(({ tenant }) =>
    plans.isCurrent(tenant),
  );
  const chosen = choose(pages.map(({ url }) => checksum(url)));
  if (!chosen) return undefined;
  const url = pages.find((page) => checksum(page.url) === chosen)?.href ?? site.settings.scope;
  return knock(url, { headers: HEADERS }, waiting);
}
