import { matchesUrl } from '../../core/patterns.js';
import type { Renewal, View } from '../../core/protocol.js';
import * as copies from '../copies/copies.js';
import { savePage } from '../copies/save-page.js';
import { channel, describeIn } from '../documents/channel.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as owner from '../owner/owner.js';
import { consents } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';
import { markupOf } from './view-markup.js';

/**
 * Saves the page that a document shows, if it is new, the owner's, and one that may be saved. If a visit
 * has left an outdated provider on screen, it resolves to what the server wrote, and the page starts anew.
 */
export async function saveView(
  client: Client,
  document: OpenDocument,
  live: View,
): Promise<Renewal | undefined> {
  const { shown } = document;
  // The document has moved on while this waited, and its next page speaks for itself.
  if (live.url && live.url !== shown?.url) return;
  document.note({ is: 'saving' });
  const store = copies.of(shown?.user);
  const visit = shown?.unsaved === 'part' ? live.visit : undefined;
  // What a visit has left of the last user's page must not pass for the next one's.
  const mayRenew = !!visit && !visit.merged;
  if (!shown?.unsaved || !(store ?? mayRenew)) return;
  const { url: href, user, tenant, unsaved } = shown;
  const doubtIfOther = (named: string | undefined): void => {
    if (named && named !== user) owner.hear({ is: 'sign', at: document.state.askedAt ?? tick() });
  };
  doubtIfOther(visit?.named);
  if (!href.startsWith(site.settings.scope) || matchesUrl(site.settings.bypass, new URL(href))) return;
  const key = site.keyOf(href);
  const advise = (reason: string): undefined => {
    channel.tell(client, 'advice', `${href} is not saved: ${reason}.`);
  };

  const markup = await markupOf({ client, document, shown, visit }).catch((error: unknown) =>
    // Any other failure is the network's, and the person has seen that.
    error instanceof RangeError ? advise(error.message) : undefined,
  );
  if (!markup) return;
  const { captured, isShown } = markup;
  const own = isShown ? live : await describeIn(client, href, captured);
  if (unsaved === 'part') doubtIfOther(own.user);
  if (mayRenew && own.savable && (!store || own.user !== user || own.tenant !== tenant)) {
    document.hold(key, Promise.resolve(captured));
    return { user: own.user, tenant: own.tenant, savable: true, attributes: own.attributes };
  }
  if (!store || (!isShown && (own.user !== user || !own.savable))) return;
  if (!consents(user, captured.headers))
    return advise(
      'it is no-store or private, and "user" is empty. That is right only if nobody is signed in',
    );

  const named = isShown ? [] : own.assets.filter(({ as }) => as && as !== 'image');
  // A page that is drawn from data sets its title only then.
  const title = (visit?.from !== 'data' && own.title) || live.title;
  const description = { ...own, title, assets: [...live.assets, ...named] };
  const failure = await savePage(href, captured, description, { store, user, document });
  if (failure) advise(failure);
  else document.note({ is: 'saved', href, key });
  return undefined;
}
