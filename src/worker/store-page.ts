import type { Description } from '../core/protocol.js';
import { discard } from '../core/read-body.js';
import { MINUTE, SECOND } from '../core/time.js';
import { withoutFragment } from '../core/url-key.js';
import { read, type Capture } from './capture.js';
import { collectAssets, type CollectionSource } from './collect-assets.js';
import type { Kit } from './kit.js';
import { charsetOf, isHtml, isWhole, keptHeaders, mediaType } from './response-kinds.js';
import { ageOf, pageId, type PageRecord } from './schema.js';
import { stamp } from './stamp.js';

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
    response.status ? `it answered ${response.status}, ${mediaType(response.headers)}` : 'it redirects',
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
  return kit.channel.ask(client, 'describe', { bytes, charset: charsetOf(headers, bytes), url }, 5 * SECOND);
}

/** Stores a page with its assets, as one. Resolves to the reason if it does not. */
export async function storePage(
  kit: Kit,
  href: string,
  { headers, body }: Capture,
  { title, tenant, assets }: Description,
  source: CollectionSource & { generation: number; preloaded?: boolean },
): Promise<string | undefined> {
  const { store, user, tab, generation, preloaded, signal } = source;
  const url = kit.keyOf(href);
  const savedAt = Date.now();
  const common = store === kit.commons;
  const stamped = (await stamp({ body, headers }, savedAt)) ?? (common ? body : undefined);
  if (!kit.looksAfter({ tenant })) return 'its tenant is disabled';
  if (!stamped) return 'it does not carry the provider';
  const { ids, entries, missing } = await collectAssets(kit, assets, source);
  // Nobody has seen this version, so an older copy that is whole is worth more.
  if (missing && !tab) return `it needs ${missing}, which failed`;
  const previous = (await store.record(pageId(url))) as PageRecord | undefined;
  const entered = tab?.facts?.url === href && tab.redirectedFrom;
  const record: PageRecord = {
    kind: 'page',
    id: pageId(url),
    url,
    href: withoutFragment(href),
    title,
    tenant,
    size: stamped.size,
    assets: ids,
    home: (!!entered && kit.keyOf(entered) === kit.settings.scope) || previous?.home,
    ...ageOf(savedAt, preloaded, previous),
  };
  entries.push({ record, response: () => new Response(stamped, { headers: keptHeaders(headers) }) });
  const wanted = (common || kit.owner.is(user)) && !signal?.aborted;
  return wanted && (await store.put(entries, generation, kit.settings.maxSize))
    ? undefined
    : 'storage is full or denied';
}
