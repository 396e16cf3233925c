import type { Asset, Description } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import { redirectOf } from '../documents/document-state.js';
import type { OpenDocument } from '../documents/open-document.js';
import { carriesToken, isSafeToFollow, isSignInStep } from '../owner/evidence.js';
import type { Capture } from '../platform/capture.js';
import { isClosed } from '../platform/markup.js';
import { keptHeaders } from '../platform/responses.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { collectAssets, MOST_ASSETS } from './collect-assets.js';
import * as copies from './copies.js';
import type { Source } from './obtain-asset.js';
import { ageOf, pageId, type PageRecord, type Rank } from './schema.js';
import { stamp } from './stamp.js';
import type { CopyStore, Entry } from './store.js';
import { textOf } from './texts.js';

const MOST_ENTRANCES = 10;
export const NO_ROOM = 'there is no room for it within "max-size"';

/** The address that has redirected to a page, unless going there did something, or only led to signing in. */
function entranceOf({ state }: OpenDocument, href: string): string | undefined {
  const from = redirectOf(state, href);
  const url = site.keyOf(href);
  if (!from || site.keyOf(from) === url || carriesToken(from) || isSignInStep(new URL(url))) return undefined;
  return isSafeToFollow(new URL(from), site.settings) ? site.keyOf(from) : undefined;
}

/** Whether something is still the owner's to save. It is asked last, for reading takes time. */
const isStillWanted = ({ user, store, signal }: Source, tenant: string): boolean =>
  store === copies.shared || (copies.of(user) === store && plans.looksAfter({ tenant }) && !signal?.aborted);

/** Stores a page with its assets, as one. Resolves to the reason if it does not. */
export async function savePage(
  href: string,
  captured: Capture,
  { title, tenant, assets, sizes }: Description,
  source: Source,
): Promise<string | undefined> {
  const { store, document } = source;
  const url = site.keyOf(href);
  const savedAt = source.askedAt ?? Date.now();
  // The site's own fallback page needs no provider.
  const body = (await stamp(captured, savedAt)) ?? (store === copies.shared && captured.body);
  if (!body) return 'it does not carry the provider';
  const { ids, entries, missing } = await collectAssets(assets, source);
  // Nobody has seen this version, so an older copy that is whole is worth more.
  if (missing && !document) return `it needs ${missing}, which failed`;
  const previous = (await store.described(pageId(url))) as PageRecord | undefined;
  // The person has opened it while the preload was on its way.
  if (source.askedAt && previous && previous.savedAt > savedAt && previous.savedAt <= Date.now())
    return put([{ record: { ...previous, ...ageOf(previous.savedAt, source, previous) } }], tenant, source);
  if (await isCutShort(captured, previous, store))
    return 'it stops before </body>, so its earlier copy is kept';
  const entered = document?.shown?.url === href ? entranceOf(document, href) : undefined;
  const entrances = Object.entries({ ...previous?.entrances, ...(entered && { [entered]: savedAt }) });
  const named = new Set(ids);
  const keptFromView =
    source.preloaded && (previous?.keptFromView ?? previous?.assets ?? []).filter((id) => !named.has(id));
  const record: PageRecord = {
    kind: 'page',
    id: pageId(url),
    url,
    href: withoutFragment(href),
    title,
    tenant,
    size: body.size,
    assets: [...ids, ...(keptFromView ?? [])],
    keptFromView,
    home: entered === site.settings.scope || previous?.home,
    entrances: Object.fromEntries(entrances.sort(([, a], [, b]) => b - a).slice(0, MOST_ENTRANCES)),
    sizes: sizes?.map((urls) => urls.map(site.keyOf)),
    ...ageOf(savedAt, source, previous),
  };
  const { headers } = captured;
  // A page that cannot be searched can still be read.
  const text = await textOf(captured.body, headers, savedAt).catch(() => undefined);
  entries.push({ record, response: () => new Response(body, { headers: keptHeaders(headers) }), text });
  return put(entries, tenant, source);
}

/** Resolves to the reason if they are not stored. */
export async function put(entries: Entry[], tenant: string, source: Source): Promise<string | undefined> {
  const { store, linkPriority } = source;
  const below: Rank | undefined = linkPriority === undefined ? undefined : [-1, linkPriority];
  if (isStillWanted(source, tenant) && (await store.put(entries, site.settings.maxSize, below)))
    return undefined;
  if (!plans.looksAfter({ tenant })) return 'its tenant is disabled';
  if (!isStillWanted(source, tenant)) return 'its user has changed, or may have';
  return below ? NO_ROOM : 'storage is full or denied';
}

/** Whether a page stops short of where its last copy ended. */
async function isCutShort(
  { body }: Capture,
  previous: PageRecord | undefined,
  store: CopyStore,
): Promise<boolean> {
  if (!previous || isClosed(await body.slice(-4096).text()) || isClosed(await body.text())) return false;
  return isClosed((await (await store.bodyOf(previous))?.text()) ?? '');
}

/** Adds what a page loaded after it was saved, such as a lazy image. */
export async function saveLaterAssets(document: OpenDocument, assets: Asset[]): Promise<void> {
  const { user, savedAs } = document.shown ?? {};
  const store = copies.of(user);
  if (!savedAs || !store) return;
  const { ids, entries } = await collectAssets(assets, { store, user, document });
  const record = await store.record(pageId(savedAs));
  if (record?.kind !== 'page') return;
  // A page that swaps images all day keeps its first assets and its latest.
  const all = [...new Set([...record.assets, ...ids])];
  all.splice(MOST_ASSETS / 2, all.length - MOST_ASSETS);
  await put([...entries, { record: { ...record, assets: all } }], record.tenant, { user, store });
}
