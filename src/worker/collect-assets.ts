import { matchesUrl } from '../core/patterns.js';
import type { Asset } from '../core/protocol.js';
import { discard } from '../core/read-body.js';
import { MINUTE } from '../core/time.js';
import {
  consents,
  forbidsHttpCache,
  isHtml,
  isWhole,
  keptHeaders,
  mediaType,
  read,
  type Capture,
} from './capture.js';
import type { CopyStore, Entry } from './copy-store.js';
import type { Kit } from './kit.js';
import { assetId, type AssetRecord } from './schema.js';
import type { Tab } from './tabs.js';

/** Where a page's assets come from and go to. */
export interface AssetSource {
  store: CopyStore;
  user: string | undefined;
  /** The live page that has just loaded them. Without one, they are fetched as a page would fetch them. */
  tab?: Tab | undefined;
  credentials?: RequestCredentials | undefined;
}

const MOST_ASSETS = 1000;
const PARALLEL_FETCHES = 4;
/** An opaque response hides its size, and browsers charge megabytes for each. */
const OPAQUE_SIZE = 256 * 1024;
const MOST_OPAQUE = 24;
/** It holds nothing personal, and no copy could say that it is one without it. */
const KIT_SCRIPT = /\/offline-mode[^/]*\.js(\?|$)/;

const EXPECTED = {
  style: /^text\/css$/,
  script: /script|json|^text\/plain$|octet|^$/,
  image: /^image\/|octet|^$/,
};

async function versionOf({ headers, body }: Capture): Promise<string> {
  const digest = async (): Promise<ArrayBuffer> => crypto.subtle.digest('SHA-1', await body.arrayBuffer());
  return headers.get('etag') ?? new Uint32Array(await digest()).join();
}

/** Gets an asset that the worker did not see go by, from the HTTP cache wherever that can be done. */
async function fetchAsset(
  url: string,
  saved: boolean,
  { tab, credentials }: AssetSource,
): Promise<Response | undefined> {
  const own = url.startsWith(`${location.origin}/`);
  const options: RequestInit = {
    credentials,
    cache: tab ? 'force-cache' : 'default',
    signal: AbortSignal.timeout(MINUTE),
  };
  if (own && saved && tab) return fetch(url, { ...options, cache: 'only-if-cached', mode: 'same-origin' });
  return fetch(url, options).catch(() => (saved ? undefined : fetch(url, { ...options, mode: 'no-cors' })));
}

async function collectOne(kit: Kit, asset: Asset, source: AssetSource): Promise<Entry | undefined> {
  const url = kit.keyOf(asset.url);
  const id = assetId(url);
  const saved = (await source.store.read((db) => db.get('copies', id))) as AssetRecord | undefined;
  if (saved?.opaque) return undefined;

  const held = source.tab?.take(id);
  let captured = await held;
  if (!held) {
    if (saved && !saved.httpCached && source.tab && !url.startsWith(`${location.origin}/`)) return undefined;
    const response = await fetchAsset(asset.url, !!saved, source).catch(() => undefined);
    if (!response) {
      // Not in the HTTP cache after all, so next time the worker has to see it go by.
      kit.httpCached.set(url, false);
      return saved?.httpCached && { record: { ...saved, httpCached: undefined } };
    }
    if (response.type === 'opaque') {
      const record = { kind: 'asset', id, url, size: OPAQUE_SIZE, version: '', opaque: 1 } as const;
      return { record, response: () => response };
    }
    if (!isWhole(response) || (saved && response.headers.get('etag') === saved.version)) {
      discard(response);
      if ([401, 403, 410].includes(response.status)) await source.store.remove([id]);
      return undefined;
    }
    captured = await read(response, kit.settings).catch(() => undefined);
  }
  if (!captured) return undefined;

  const { headers, body, redirected } = captured;
  const expected = !isHtml(headers) && (!asset.as || EXPECTED[asset.as].test(mediaType(headers)));
  if (!expected || !(consents(source.user, headers) || KIT_SCRIPT.test(url))) return undefined;
  const version = await versionOf(captured);
  if (version === saved?.version) return undefined;
  const httpCached = forbidsHttpCache(headers) ? undefined : 1;
  kit.httpCached.set(url, !!httpCached);
  return {
    record: { kind: 'asset', id, url, size: body.size, version, httpCached },
    response: () => redirected?.clone() ?? new Response(body, { headers: keptHeaders(headers) }),
  };
}

async function opaqueRoom(store: CopyStore): Promise<number> {
  const { storage } = navigator as Partial<WorkerNavigator>;
  const { usage = 0, quota = Infinity } = (await storage?.estimate()) ?? {};
  const count = (await store.read((db) => db.countFromIndex('copies', 'opaque'))) ?? 0;
  // Chromium pads each to as much as 14 MB; they may take half of the quota.
  return Math.min(MOST_OPAQUE - count, Math.floor((quota / 2 - usage) / 14e6));
}

/** The ids of a page's assets, and entries for those that are new or have changed. */
export async function collectAssets(
  kit: Kit,
  assets: Asset[],
  source: AssetSource,
): Promise<{ ids: string[]; entries: Entry[] }> {
  const { bypass, maxSize } = kit.settings;
  const unique = new Map<string, Asset>();
  // If not everything fits, a page can do without images more easily than without styles.
  for (const asset of assets.toSorted((a, b) => Number(a.as === 'image') - Number(b.as === 'image'))) {
    const id = assetId(kit.keyOf(asset.url));
    if (unique.size < MOST_ASSETS && !unique.has(id) && !matchesUrl(bypass, new URL(asset.url)))
      unique.set(id, asset);
  }

  const entries: Entry[] = [];
  const queue = unique.values();
  let room = maxSize * 0.75;
  let opaques: Promise<{ left: number }> | undefined;
  async function work(): Promise<void> {
    for (const asset of queue) {
      const entry = await collectOne(kit, asset, source);
      if (!entry) continue;
      const opaque =
        (entry.record as AssetRecord).opaque &&
        (await (opaques ??= opaqueRoom(source.store).then((left) => ({ left }))));
      if (entry.record.size > room || (opaque && opaque.left-- <= 0)) {
        discard(entry.response?.());
      } else {
        room -= entry.record.size;
        entries.push(entry);
      }
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_FETCHES }, work));
  return { ids: [...unique.keys()], entries };
}
