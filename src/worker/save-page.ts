import { matchesUrl } from '../core/patterns.js';
import type { Asset, Description } from '../core/protocol.js';
import { discard } from '../core/read-body.js';
import { MINUTE, SECOND } from '../core/time.js';
import { withoutFragment } from '../core/url-key.js';
import { OWN_DOCUMENT } from './answer-page.js';
import { consents, isHtml, isWhole, keptHeaders, read, type Capture } from './capture.js';
import { collectAssets, type AssetSource } from './collect-assets.js';
import type { Kit } from './kit.js';
import { pageId, type PageRecord } from './schema.js';
import { stamp } from './stamp.js';
import type { Tab } from './tabs.js';

const recordOf = async ({ store }: AssetSource, url: string): Promise<PageRecord | undefined> =>
  (await store.read((db) => db.get('copies', pageId(url)))) as PageRecord | undefined;

/** Fetches a page that the worker did not see go by. */
export async function fetchPage(kit: Kit, href: string, options?: RequestInit): Promise<Capture> {
  const headers = { accept: 'text/html,application/xhtml+xml,*/*;q=0.8' };
  const response = await fetch(href, {
    headers,
    redirect: 'manual',
    signal: AbortSignal.timeout(MINUTE),
    ...options,
  });
  if (isWhole(response) && isHtml(response.headers)) return read(response, kit.settings);
  discard(response);
  throw new Error(
    response.status
      ? `it answered ${response.status}, ${response.headers.get('content-type') ?? ''}`
      : 'it redirects',
  );
}

/** Has an open page read the markup. */
export async function describe(
  kit: Kit,
  client: Client,
  url: string,
  { body, headers }: Capture,
): Promise<Description> {
  const bytes = await body.arrayBuffer();
  const charset = /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1];
  return kit.channel.ask(client, 'describe', { bytes, charset, url }, 5 * SECOND);
}

/** Stores a page with its assets, as one. */
export async function storePage(
  kit: Kit,
  href: string,
  { headers, body }: Capture,
  { title, tenant, assets }: Description,
  source: AssetSource & { generation: number },
): Promise<boolean> {
  const url = kit.keyOf(href);
  const savedAt = Date.now();
  const common = source.store === kit.commons;
  const stamped = (await stamp(body, savedAt)) ?? (common ? body : undefined);
  if (!stamped) return false;
  const { ids, entries } = await collectAssets(kit, assets, source);
  const record: PageRecord = {
    kind: 'page',
    id: pageId(url),
    url,
    href: withoutFragment(href),
    title,
    tenant,
    savedAt,
    size: stamped.size,
    rank: [(await recordOf(source, url))?.rank[0] ?? 0, savedAt],
    assets: ids,
  };
  entries.push({ record, response: () => new Response(stamped, { headers: keptHeaders(headers) }) });
  return (
    (common || kit.owner.is(source.user)) &&
    source.store.put(entries, source.generation, kit.settings.maxSize)
  );
}

/** Saves the page that a tab shows, if it is new, the owner's, and one that may be saved. */
export async function saveTab(kit: Kit, client: Client, tab: Tab, live: Description): Promise<void> {
  const { facts, unsaved } = tab;
  tab.unsaved = undefined;
  if (!facts || !unsaved || !kit.owner.is(facts.user)) return;
  const { url: href, user } = facts;
  const url = new URL(href);
  if (!href.startsWith(kit.settings.scope) || matchesUrl(kit.settings.bypass, url)) return;
  const source = { store: kit.copies, generation: kit.copies.generation, user, tab };

  const swapped = unsaved === 'swap';
  const held = tab.take(swapped ? kit.keyOf(href) : OWN_DOCUMENT);
  // A query may make it a one-time link, and the answer to a write is no page to come back to.
  const fetchable = async (): Promise<boolean> =>
    !url.search &&
    !kit.incidents.down &&
    (swapped ? !(await recordOf(source, kit.keyOf(href))) : !tab.response);
  const captured = await (held ??
    ((await fetchable()) ? fetchPage(kit, href).catch(() => undefined) : undefined));
  if (!captured) return;
  if (!consents(user, captured.headers)) {
    const message = `${href} is not saved: it is no-store or private, and "user" is empty. Name the signed-in user.`;
    return kit.channel.tell(client, 'advice', message);
  }

  let description = live;
  if (swapped || !held) {
    const own = await describe(kit, client, href, captured);
    if (own.user !== user || !own.savable) return;
    description = { ...own, assets: [...live.assets, ...own.assets.filter(({ as }) => as !== 'image')] };
  }
  if (await storePage(kit, href, captured, description, source)) {
    facts.savedAs = kit.keyOf(href);
    kit.tabs.save();
  }
}

/** Adds what a page loaded after it was saved, such as a lazy image. */
export async function addAssets(kit: Kit, tab: Tab, assets: Asset[]): Promise<void> {
  const { user, savedAs } = tab.facts ?? {};
  if (!savedAs || !kit.owner.is(user) || kit.incidents.down) return;
  const { generation } = kit.copies;
  const source = { store: kit.copies, user, tab };
  const { ids, entries } = await collectAssets(kit, assets, source);
  const record = await recordOf(source, savedAs);
  if (!record || !kit.owner.is(user)) return;
  // A page that swaps images all day keeps its first assets and its latest.
  const all = [...new Set([...record.assets, ...ids])];
  all.splice(500, all.length - 1000);
  await kit.copies.put(
    [...entries, { record: { ...record, assets: all } }],
    generation,
    kit.settings.maxSize,
  );
}
