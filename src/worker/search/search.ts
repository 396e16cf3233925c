import type { SearchResult } from '../../core/protocol.js';
import { addressOf } from '../../core/url-key.js';
import { listed, type Listing } from '../copies/catalogue.js';
import * as copies from '../copies/copies.js';
import type { CopyStore } from '../copies/store.js';
import { readText } from '../copies/texts.js';
import { composed } from '../platform/composed.js';
import { rank, type Searchable } from './rank.js';

const LONGEST_QUERY = 1000;

type Indexed = Listing & Searchable & { written: string };

/** What has been read for searching, by URL. It goes when its store does. */
const indexes = new WeakMap<CopyStore, Map<string, { savedAt: number; page: Promise<Indexed> }>>();

async function indexed(listing: Listing, store: CopyStore): Promise<Indexed> {
  const { url, title, page } = listing;
  const text = page ? await readText(page, store) : '';
  return { ...listing, written: title, title: composed(title), address: composed(addressOf(url)), text };
}

function read(listings: Listing[], store: CopyStore): Promise<Indexed[]> {
  const earlier = indexes.get(store);
  const entries = listings.map((listing) => {
    const { url, savedAt } = listing;
    const known = earlier?.get(url);
    return [url, known?.savedAt === savedAt ? known : { savedAt, page: indexed(listing, store) }] as const;
  });
  indexes.set(store, new Map(entries));
  return Promise.all(entries.map(([, { page }]) => page));
}

/** The user's pages and files that have all the words. With none, all of them: what was opened, and then what links brought. */
export async function search(words: string, user: string | undefined): Promise<SearchResult[]> {
  if (words.length > LONGEST_QUERY) return [];
  const store = copies.of(user);
  const listings = (await listed(user)).sort((a, b) => Number(a.isUnused) - Number(b.isUnused));
  if (!store || !words.trim())
    return listings.map(({ url, title, savedAt }) => ({ url, title, savedAt, excerpt: '' }));
  const pages = await read(listings, store);
  if (copies.of(user) !== store) return [];
  return rank(pages, words).map(({ page: { url, written, savedAt }, excerpt }) => ({
    url,
    title: written,
    savedAt,
    excerpt,
  }));
}
