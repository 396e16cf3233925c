import type { DBSchema, IDBPDatabase } from 'idb';
import type { Asset } from '../../core/protocol.js';
import { HOUR } from '../../core/time.js';
import { isAttachment, mediaType } from '../platform/responses.js';

/** The request headers that a data copy answers to, by name. */
export type Variant = Record<string, string | null>;

export type Rank = [standing: number, usedAt: number];

interface Described {
  /** The URL's key, a space, and whatever tells its copies apart. All copies of one URL are neighbours. */
  id: string;
  url: string;
  size: number;
}

interface Aging extends Described {
  savedAt: number;
  tenant: string;
  preloadedAt?: number | undefined;
  /** The order of eviction: what only a link brought (-1), what was opened (0), what is listed (1), each by last use. */
  rank: Rank;
}

export interface PageRecord extends Aging {
  kind: 'page';
  href: string;
  title: string;
  /** The scope's root has redirected here. */
  home?: boolean | undefined;
  /** When each other address last did. */
  entrances?: Record<string, number> | undefined;
  /** The keys of each image that comes in several sizes. */
  sizes?: string[][] | undefined;
  /** The ids of the assets that it needs. */
  assets: string[];
  /** In a preloaded copy: those of them that only the last view showed, such as what a script loads. */
  keptFromView?: string[] | undefined;
}

export interface DataRecord extends Aging {
  kind: 'data';
  accept: string;
  variant: Variant;
  headers: [string, string][];
  /** A link leads to it. */
  linked?: boolean | undefined;
}

/** An asset lives for as long as a page needs it. Its flags are 1 or absent, as indexes cannot hold booleans. */
export interface AssetRecord extends Described {
  kind: 'asset';
  version: string;
  httpCached?: 1 | undefined;
  opaque?: 1 | undefined;
  /** What a style or a module refers to. */
  pulls?: Asset[] | undefined;
}

export type CopyRecord = PageRecord | DataRecord | AssetRecord;

export interface CopySchema extends DBSchema {
  copies: {
    key: string;
    value: CopyRecord;
    indexes: { kind: string; savedAt: number; rank: number[]; assets: string; httpCached: 1; opaque: 1 };
  };
  /** The bodies of data from before 0.1.3. A database keeps deleted bytes for a while, so all are now in Cache Storage. */
  bodies: { key: string; value: ArrayBuffer | Blob };
  totals: { key: 'size'; value: number };
}

export function createStores(db: IDBPDatabase<CopySchema>): void {
  const copies = db.createObjectStore('copies', { keyPath: 'id' });
  for (const name of ['kind', 'savedAt', 'rank', 'assets', 'httpCached', 'opaque'] as const) {
    copies.createIndex(name, name, { multiEntry: name === 'assets' });
  }
  db.createObjectStore('bodies');
  db.createObjectStore('totals');
}

export const pageId = (url: string): string => `${url} page`;
export const assetId = (url: string): string => `${url} asset`;

const PART = 'offline-mode-kit-part';

/** Where a template or the translations are stored, so that they never answer for their own URL. */
export const partUrl = (url: string): string => `${url}${url.includes('?') ? '&' : '?'}${PART}`;
export const isPart = ({ url }: CopyRecord): boolean => url.includes(PART);

/** Whether it is for a person to open, and not only for a script to read. */
export function isFile(record: DataRecord): boolean {
  if (record.linked) return true;
  if (!record.preloadedAt || isPart(record)) return false;
  const headers = new Headers(record.headers);
  return isAttachment(headers) || !/html|json|script|css/.test(mediaType(headers));
}

/**
 * The times of a new copy. One that was preloaded within a day keeps its place in the order of eviction.
 * With a `linkPriority` nobody has used it, so it keeps any place that it had earned.
 */
export function ageOf(
  savedAt: number,
  { preloaded, linkPriority }: { preloaded?: unknown; linkPriority?: number | undefined },
  previous: Aging | undefined,
): Pick<Aging, 'savedAt' | 'preloadedAt' | 'rank'> {
  const preloadedAt = preloaded && linkPriority === undefined ? savedAt : previous?.preloadedAt;
  if (linkPriority === undefined)
    return { savedAt, preloadedAt, rank: [Number(savedAt - (preloadedAt ?? 0) < 24 * HOUR), savedAt] };
  return {
    savedAt,
    preloadedAt,
    rank: previous && previous.rank[0] >= 0 ? previous.rank : [-1, linkPriority],
  };
}
