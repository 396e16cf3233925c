import { matchesUrl } from '../core/patterns.js';
import type { Asset, Description } from '../core/protocol.js';
import { isDocument } from './capture.js';
import { collectAssets, MOST_ASSETS } from './collect-assets.js';
import type { Kit } from './kit.js';
import { consents } from './response-kinds.js';
import { isDownload } from './route.js';
import { pageId } from './schema.js';
import { isSignInStep } from './sign-in.js';
import { describe, fetchPage, storePage } from './store-page.js';
import { OWN_DOCUMENT, type Tab } from './tab.js';
import { tick } from './tick.js';

/** Saves the page that a tab shows, if it is new, the owner's, and one that may be saved. */
export async function saveTab(kit: Kit, client: Client, tab: Tab, live: Description): Promise<void> {
  const { facts, unsaved } = tab;
  tab.unsaved = undefined;
  if (!facts || !unsaved || !kit.owner.is(facts.user)) return;
  const { url: href, user } = facts;
  const url = new URL(href);
  if (!href.startsWith(kit.settings.scope) || matchesUrl(kit.settings.bypass, url) || isDownload(url)) return;
  const source = { store: kit.copies, generation: kit.copies.generation, user, tab };

  const swapped = unsaved === 'swap' || unsaved === 'part';
  const held = tab.take(swapped ? kit.keyOf(href) : OWN_DOCUMENT);
  // A query may make it a one-time link, and the answer to a write is no page to come back to.
  // The page that a swapped form redirects to is not seen, and its copy is now out of date.
  const fetchable = async (): Promise<boolean> =>
    !url.search &&
    // The address of a part may be a write's, or no page at all.
    unsaved !== 'part' &&
    !kit.incidents.down &&
    // Fetching a sign-in page again could replace its token.
    !(tab.redirectedFrom && (!user || isSignInStep(url))) &&
    (swapped ? !tab.swapStatus || !(await kit.copies.record(pageId(kit.keyOf(href)))) : !tab.response);
  const captured = await (held ??
    ((await fetchable()) ? fetchPage(kit, href).catch(() => undefined) : undefined));
  // To a boosted link, a server may answer with only a part of the page.
  if (!captured || (swapped && !(await isDocument(captured)))) return;
  if (!consents(user, captured.headers)) {
    const message = `${href} is not saved: it is no-store or private, and "user" is empty. That is right only if nobody is signed in.`;
    return kit.channel.tell(client, 'advice', message);
  }

  let description = live;
  if (swapped || !held) {
    const own = await describe(kit, client, href, captured);
    // A swap of one part leaves the old provider on screen, whoever the server has answered for.
    if (unsaved === 'part' && own.user && own.user !== user) kit.owner.doubt(tab.askedAt ?? tick());
    if (own.user !== user || !own.savable) return;
    description = {
      ...own,
      assets: [...live.assets, ...own.assets.filter(({ as }) => as && as !== 'image')],
    };
  }
  const failure = await storePage(kit, href, captured, description, source);
  if (failure) return kit.channel.tell(client, 'advice', `${href} is not saved: ${failure}.`);
  if (tab.facts?.url === href) tab.facts.savedAs = kit.keyOf(href);
  kit.tabs.save();
}

/** Adds what a page loaded after it was saved, such as a lazy image. */
export async function addAssets(kit: Kit, tab: Tab, assets: Asset[]): Promise<void> {
  const { user, savedAs } = tab.facts ?? {};
  if (!savedAs || !kit.owner.is(user) || kit.incidents.down) return;
  const { generation } = kit.copies;
  const source = { store: kit.copies, user, tab };
  const { ids, entries } = await collectAssets(kit, assets, source);
  const record = await kit.copies.record(pageId(savedAs));
  if (record?.kind !== 'page' || !kit.owner.is(user)) return;
  // A page that swaps images all day keeps its first assets and its latest.
  const all = [...new Set([...record.assets, ...ids])];
  all.splice(MOST_ASSETS / 2, all.length - MOST_ASSETS);
  await kit.copies.put(
    [...entries, { record: { ...record, assets: all } }],
    generation,
    kit.settings.maxSize,
  );
}
