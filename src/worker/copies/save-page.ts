import type { Description } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Capture } from '../platform/capture.js';
import { keptHeaders } from '../platform/responses.js';
import { collectAssets, type CollectionSource } from './collect-assets.js';
import { ageOf, pageId, type PageRecord } from './schema.js';
import { stamp } from './stamp.js';

export interface PageSource extends CollectionSource {
  preloaded?: boolean;
  /** The site's own fallback page needs no provider. */
  bare?: boolean;
  /** Asked last, for collecting the assets takes time. */
  isWanted(): boolean;
}

/** Stores a page with its assets, as one. Resolves to the reason if it does not. */
export async function savePage(
  href: string,
  { headers, body }: Capture,
  { title, tenant, assets }: Description,
  source: PageSource,
): Promise<string | undefined> {
  const { site, store, document, preloaded, bare } = source;
  const url = site.keyOf(href);
  const savedAt = Date.now();
  const stamped = (await stamp({ body, headers }, savedAt)) ?? (bare ? body : undefined);
  if (!stamped) return 'it does not carry the provider';
  const { ids, entries, missing } = await collectAssets(assets, source);
  // Nobody has seen this version, so an older copy that is whole is worth more.
  if (missing && !document) return `it needs ${missing}, which failed`;
  const previous = (await store.read((db) => db.get('copies', pageId(url)))) as PageRecord | undefined;
  const entered = document?.shown?.url === href && document.state.redirectedFrom;
  const record: PageRecord = {
    kind: 'page',
    id: pageId(url),
    url,
    href: withoutFragment(href),
    title,
    tenant,
    size: stamped.size,
    assets: ids,
    home: (!!entered && site.keyOf(entered) === site.settings.scope) || previous?.home,
    ...ageOf(savedAt, preloaded, previous),
  };
  entries.push({ record, response: () => new Response(stamped, { headers: keptHeaders(headers) }) });
  if (!source.isWanted()) return 'its user has changed, or its tenant is disabled';
  return (await store.put(entries, site.settings.maxSize)) ? undefined : 'storage is full or denied';
}
