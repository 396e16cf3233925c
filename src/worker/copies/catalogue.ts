import type { SavedPage } from '../../core/protocol.js';
import { fileNameOf } from '../platform/responses.js';
import * as site from '../site/site.js';
import { forOwner } from './copies.js';
import { isFile, isPart, type DataRecord, type PageRecord } from './schema.js';
import type { CopyStore } from './store.js';

// All that the owner has, for the questions that are not about one URL. It is read once for each change of the store.

export interface Catalogue {
  pages: PageRecord[];
  data: DataRecord[];
}

/** A page, or with no `page`, a file. */
export interface Listing extends SavedPage {
  page?: PageRecord;
  /** Only a link has brought it. */
  isUnused: boolean;
}

const remembered = new WeakMap<CopyStore, { revision: number; catalogue: Promise<Catalogue> }>();

async function read(store: CopyStore): Promise<Catalogue> {
  const [pages, data] = await Promise.all([
    store.pages(),
    store.read((db) => db.getAllFromIndex('copies', 'kind', 'data')),
  ]);
  return { pages, data: (data ?? []) as DataRecord[] };
}

async function recall(store: CopyStore): Promise<Catalogue> {
  const { revision } = store;
  const known = remembered.get(store);
  // Storage may have failed, or the site's own script may have deleted the caches.
  const [page] = known?.revision === revision ? (await known.catalogue).pages : [];
  if (known && page && (await store.record(page.id))) return known.catalogue;
  const catalogue = read(store);
  remembered.set(store, { revision, catalogue });
  return catalogue;
}

/** The fresh copies, newest first. */
export async function catalogueOf(user: string | undefined): Promise<Catalogue> {
  const { pages = [], data = [] } = (await forOwner(user, recall)) ?? {};
  const fresh = <T extends { savedAt: number }>(records: T[]): T[] =>
    records.filter(site.isFresh).sort((a, b) => b.savedAt - a.savedAt);
  return { pages: fresh(pages), data: fresh(data) };
}

/** What a person can open, newest first. */
export async function listed(user: string | undefined): Promise<Listing[]> {
  const { pages, data } = await catalogueOf(user);
  // Of a file that several tenants have, the newest is the one that opens.
  const files = new Map(
    data
      .filter(isFile)
      .reverse()
      .map((file) => [file.url, file]),
  );
  return [
    ...pages
      .filter((page) => !isPart(page))
      .map((page) => ({
        url: page.href,
        title: page.title,
        savedAt: page.savedAt,
        page,
        isUnused: page.rank[0] < 0,
      })),
    ...[...files.values()].map(({ url, headers, savedAt, rank }) => ({
      isUnused: rank[0] < 0,
      url,
      title: fileNameOf(new Headers(headers), url),
      savedAt,
    })),
  ].sort((a, b) => b.savedAt - a.savedAt);
}

/** For each address that has redirected to a saved page, the page to which it did so last. */
export function entrancesTo(pages: PageRecord[]): Map<string, PageRecord> {
  const all = pages.flatMap((page) =>
    Object.entries({ ...(page.home && { [site.settings.scope]: 0 }), ...page.entrances }).map(
      ([url, at]) => ({ url, at, page }),
    ),
  );
  return new Map(
    all
      .reverse()
      .sort((a, b) => a.at - b.at)
      .map(({ url, page }) => [url, page]),
  );
}
