import { laterFileIn } from '../../core/later-file.js';
import { matchesUrl } from '../../core/patterns.js';
import type { Asset } from '../../core/protocol.js';
import { discard } from '../../core/read-body.js';
import { isSafeToFollow } from '../owner/evidence.js';
import { isOwn } from '../platform/scope.js';
import * as site from '../site/site.js';
import * as notes from './asset-notes.js';
import { obtainAsset, type Source, type WantedAsset } from './obtain-asset.js';
import { assetId, type AssetRecord } from './schema.js';
import type { CopyStore, Entry } from './store.js';

export interface Collection {
  /** All that the page needs, saved before or not. */
  ids: string[];
  /** Those that are new or have changed. */
  entries: Entry[];
  /** A style or script that the site's own server failed to give. */
  missing?: string;
}

export const MOST_ASSETS = 1000;
const MOST_OPAQUE = 24;
const PARALLEL_READS = 4;
/** A tracker's address may end like an image's, but then it has a query. */
const STATIC_FILE = /^[^?]*\.((css|m?js|woff2?|[ot]tf|svg|ico)(\?|$)|(png|jpe?g|gif|webp|avif)$)/i;

/** Browsers list beacons and event streams as they do some assets, and a server would count a second request. */
const mayBeNoAsset = ({ url, as, by }: Asset): boolean =>
  !as && by === 'other' && !notes.wasAsked(url) && !STATIC_FILE.test(url);

interface OpaqueRoom {
  left: number;
  /** What images must leave for styles and scripts. */
  reserved: number;
}

async function opaqueRoom(store: CopyStore): Promise<OpaqueRoom> {
  const { storage } = navigator as Partial<WorkerNavigator>;
  const { usage = 0, quota = Infinity } = (await storage?.estimate()) ?? {};
  const count = (await store.read((db) => db.countFromIndex('copies', 'opaque'))) ?? 0;
  // Chromium charges as much as 14 MB for each; they may take half of the quota, where that is told.
  return {
    left: Math.min(MOST_OPAQUE - count, Math.floor((quota / 2 - usage) / 14e6)),
    reserved: Math.min(MOST_OPAQUE / 2, quota / 4 / 14e6),
  };
}

/** Firefox does not report what a stylesheet in its memory pulled in, so that is looked for in the HTTP cache. */
const guessesFrom = (pulls: Asset[]): WantedAsset[] =>
  pulls.filter(({ url, as }) => as === 'style' || isOwn(url)).map((asset) => ({ ...asset, guessed: true }));

export async function collectAssets(assets: Asset[], source: Source): Promise<Collection> {
  const { store, document, preloaded, signal } = source;
  const { bypass, maxSize, scope } = site.settings;
  const collection: Collection = { ids: [], entries: [] };
  // WebKit counts the worker's own file among what a page has loaded.
  const wanted = new Set([site.keyOf(site.settings.workerUrl)]);
  const queue: [url: string, WantedAsset][] = [];
  let room = maxSize * 0.75;
  let opaques: Promise<OpaqueRoom> | undefined;

  function want(more: WantedAsset[]): void {
    for (const asset of more) {
      const url = site.keyOf(asset.url);
      if (wanted.size > MOST_ASSETS || wanted.has(url) || matchesUrl(bypass, new URL(asset.url))) continue;
      // That is kept apart, for all pages.
      if (laterFileIn(url)) continue;
      if (asset.as === 'frame' && !(url.startsWith(scope) && isSafeToFollow(new URL(url), site.settings)))
        continue;
      wanted.add(url);
      queue.push([url, asset]);
    }
  }

  async function admit(entry: Entry, { as }: Asset): Promise<void> {
    const opaque = (entry.record as AssetRecord).opaque && (await (opaques ??= opaqueRoom(store)));
    if (entry.record.size > room || (opaque && opaque.left <= (as === 'image' ? opaque.reserved : 0)))
      return discard(entry.response?.());
    if (opaque) opaque.left--;
    notes.forgetSeeking(entry.record.id);
    room -= entry.record.size;
    collection.entries.push(entry);
  }

  async function collect(url: string, asset: WantedAsset): Promise<void> {
    const id = assetId(url);
    const saved = (await store.record(id)) as AssetRecord | undefined;
    // A stylesheet may yet name it. It is no guess, which WebKit sends to the server if it has no HTTP cache.
    if (!saved && mayBeNoAsset(asset)) return void wanted.delete(url);
    const earlier = preloaded?.get(id);
    // One that another page has fetched, but has not stored yet, must be in this page's hands too.
    const isDone = earlier === 'refused' || (!!earlier && !!saved);
    if (!isDone) preloaded?.set(id, 'fetched');
    const entry = isDone ? undefined : await obtainAsset(url, asset, saved, source);
    if (!saved && !entry && !signal?.aborted) preloaded?.set(id, 'refused');
    if (saved || !asset.guessed || typeof entry === 'object') collection.ids.push(id);
    if (entry === 'missing') {
      if (/style|script|module/.test(asset.as ?? '') && isOwn(asset.url)) collection.missing = asset.url;
      return;
    }
    const { pulls = [] } = (entry?.record as AssetRecord | undefined) ?? saved ?? {};
    want(document && asset.as !== 'frame' ? guessesFrom(pulls) : pulls);
    if (entry) await admit(entry, asset);
  }

  // If not everything fits, a page can do without images more easily than without styles.
  want(assets.toSorted((a, b) => Number(a.as === 'image') - Number(b.as === 'image')));
  async function work(): Promise<void> {
    for (let next; !signal?.aborted && (next = queue.shift());) await collect(...next);
  }
  // A live page's assets are mostly in the HTTP cache. Any other's cost the server, and go one by one.
  await Promise.all(Array.from({ length: document ? PARALLEL_READS : 1 }, work));
  return collection;
}
