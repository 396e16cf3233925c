import { matchesUrl } from '../../core/patterns.js';
import type { Description } from '../../core/protocol.js';
import * as copies from '../copies/copies.js';
import { savePage } from '../copies/save-page.js';
import { pageId } from '../copies/schema.js';
import { channel, describeIn } from '../documents/channel.js';
import type { Shown } from '../documents/document-state.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import { isSignInStep } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { fetchPage, isDocument } from '../platform/capture.js';
import { consents } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';

/** Saves the page that a document shows, if it is new, the owner's, and one that may be saved. */
export async function saveView(client: Client, document: OpenDocument, live: Description): Promise<void> {
  const { shown } = document;
  document.note({ is: 'saving' });
  const store = copies.of(shown?.user);
  if (!shown?.unsaved || !store) return;
  const { url: href, user, unsaved } = shown;
  const url = new URL(href);
  if (!href.startsWith(site.settings.scope) || matchesUrl(site.settings.bypass, url)) return;
  const advise = (reason: string): void => channel.tell(client, 'advice', `${href} is not saved: ${reason}.`);

  const swapped = unsaved === 'swap' || unsaved === 'part';
  const held = document.take(swapped ? site.keyOf(href) : OWN_MARKUP);
  const again = !held && (await mayFetchAgain(document, shown));
  const captured = await (again ? fetchPage(href, site.settings) : held)?.catch((error: unknown) => {
    // Any other failure is the network's, and the person has seen that.
    if (error instanceof RangeError) advise(error.message);
  });
  // To a boosted link, a server may answer with only a part of the page.
  if (!captured || (swapped && !(await isDocument(captured)))) return;
  if (!consents(user, captured.headers))
    return advise(
      'it is no-store or private, and "user" is empty. That is right only if nobody is signed in',
    );

  let description = live;
  if (swapped || !held) {
    const own = await describeIn(client, href, captured);
    // A swap of one part leaves the old provider on screen, whoever the server has answered for.
    if (unsaved === 'part' && own.user && own.user !== user)
      owner.hear({ is: 'sign', at: document.state.askedAt ?? tick() });
    if (own.user !== user || !own.savable) return;
    description = {
      ...own,
      assets: [...live.assets, ...own.assets.filter(({ as }) => as && as !== 'image')],
    };
  }
  const failure = await savePage(href, captured, description, { store, user, document });
  if (failure) advise(failure);
  else document.note({ is: 'saved', href, key: site.keyOf(href) });
}

/** Whether a page that the worker did not see go by is safe to ask for once more. */
async function mayFetchAgain({ state }: OpenDocument, { url: href, user, unsaved }: Shown): Promise<boolean> {
  const url = new URL(href);
  // A query may make it a one-time link, and the address of a part may be a write's, or no page at all.
  if (url.search || unsaved === 'part' || incidents.isDown()) return false;
  // Fetching a sign-in page again could replace its token.
  if (state.redirectedFrom && (!user || isSignInStep(url))) return false;
  if (unsaved !== 'swap') return !state.answer && !state.byWrite;
  // The page that a swapped form redirects to is not seen, and its copy is now out of date.
  return !state.swap || !(await copies.store.record(pageId(site.keyOf(href))));
}
