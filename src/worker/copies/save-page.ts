import type { Asset, Description } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Capture } from '../platform/capture.js';
import { keptHeaders } from '../platform/responses.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { collectAssets, MOST_ASSETS } from './collect-assets.js';
import * as copies from './copies.js';
import type { Source } from './obtain-asset.js';
import { ageOf, pageId, type PageRecord } from './schema.js';
import { stamp } from './stamp.js';

/** Whether something is still the owner's to save. It is asked last, for reading takes time. */
export const isStillWanted = ({ user, store, signal }: Source, tenant: string): boolean =>
  store === copies.shared || (copies.of(user) === store && plans.looksAfter({ tenant }) && !signal?.aborted);

/** Stores a page with its assets, as one. Resolves to the reason if it does not. */
export async function savePage(
  href: string,
  captured: Capture,
  { title, tenant, assets }: Description,
  source: Source,
): Promise<string | undefined> {
  const { store, document, preloaded } = source;
  const url = site.keyOf(href);
  const savedAt = Date.now();
  // The site's own fallback page needs no provider.
  const body = (await stamp(captured, savedAt)) ?? (store === copies.shared && captured.body);
  if (!body) return 'it does not carry the provider';
  const { ids, entries, missing } = await collectAssets(assets, source);
  // Nobody has seen this version, so an older copy that is whole is worth more.
  if (missing && !document) return `it needs ${missing}, which failed`;
  const previous = (await store.described(pageId(url))) as PageRecord | undefined;
  const entered = document?.shown?.url === href && document.state.redirectedFrom;
  const record: PageRecord = {
    kind: 'page',
    id: pageId(url),
    url,
    href: withoutFragment(href),
    title,
    tenant,
    size: body.size,
    assets: ids,
    home: (!!entered && site.keyOf(entered) === site.settings.scope) || previous?.home,
    ...ageOf(savedAt, !!preloaded, previous),
  };
  entries.push({ record, response: () => new Response(body, { headers: keptHeaders(captured.headers) }) });
  if (!isStillWanted(source, tenant)) return 'its user has changed, or its tenant is disabled';
  return (await store.put(entries, site.settings.maxSize)) ? undefined : 'storage is full or denied';
}

/** Adds what a page loaded after it was saved, such as a lazy image. */
export async function saveLaterAssets(document: OpenDocument, assets: Asset[]): Promise<void> {
  const { user, savedAs } = document.shown ?? {};
  const store = copies.of(user);
  if (!savedAs || !store) return;
  const { ids, entries } = await collectAssets(assets, { store, user, document });
  const record = await store.record(pageId(savedAs));
  if (record?.kind !== 'page' || !isStillWanted({ user, store }, record.tenant)) return;
  // A page that swaps images all day keeps its first assets and its latest.
  const all = [...new Set([...record.assets, ...ids])];
  all.splice(MOST_ASSETS / 2, all.length - MOST_ASSETS);
  await store.put([...entries, { record: { ...record, assets: all } }], site.settings.maxSize);
}
