import { isOwn } from '../platform/scope.js';
import * as site from '../site/site.js';
import { pageId, type PageRecord } from './schema.js';
import type { CopyStore } from './store.js';

/** The saved size of an image, which one of these `pages` offers in several. */
export async function findOtherSize(
  url: string,
  pages: string[],
  store: CopyStore,
): Promise<Response | undefined> {
  for (const page of new Set(pages.filter(isOwn).map(site.keyOf))) {
    const record = (await store.described(pageId(page))) as PageRecord | undefined;
    for (const other of record?.sizes?.find((sizes) => sizes.includes(url)) ?? []) {
      const copy = await store.cached('asset', other);
      if (copy) return copy;
    }
  }
  return undefined;
}
