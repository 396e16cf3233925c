import type { FoundLinks } from '../../core/protocol.js';
import * as copies from '../copies/copies.js';
import { pageId, type PageRecord } from '../copies/schema.js';
import type { CopyStore } from '../copies/store.js';
import { linksIn } from '../documents/channel.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { followable, NO_LINKS, withSeen, type LinkList } from './link-list.js';

// Each tenant's `preload-links`. They are kept in the owner's store, so they go with the copies.

/** One tenant's links. */
export class Links {
  /** Rises when a page brings a link that is new. */
  additions = 0;

  constructor(
    public list: LinkList,
    private readonly store: CopyStore,
    private readonly key: string,
  ) {}

  add({ urls, selector }: FoundLinks): void {
    const known = new Set(this.list.links.map(({ url }) => url));
    this.list = withSeen(this.list, followable(urls, site.settings), selector, Date.now());
    if (this.list.links.some(({ url }) => !known.has(url))) this.additions++;
  }

  noteFailure(url: string): void {
    this.list.failedAt[url] = Date.now();
  }

  /** Has a page read the links in each copy that is new. Resolves to false if there was no page to ask. */
  async lookFurther(signal: AbortSignal): Promise<boolean> {
    for (const link of this.list.links) {
      const record = (await this.store.described(pageId(site.keyOf(link.url)))) as PageRecord | undefined;
      const copy = record && record.savedAt !== link.further?.savedAt && (await this.store.bodyOf(record));
      if (!copy) continue;
      const urls = await linksIn(link.url, { headers: copy.headers, body: await copy.blob() }, link.selector);
      if (!urls || signal.aborted) return false;
      link.further = { savedAt: record.savedAt, urls: followable(urls, site.settings) };
    }
    return true;
  }

  save(): Promise<void> {
    return this.store.keep('link', this.key, () => Response.json(this.list));
  }
}

const opened = new WeakMap<CopyStore, Map<string, Promise<Links>>>();

async function open(store: CopyStore, tenant: string): Promise<Links> {
  const key = `${location.origin}/?${encodeURIComponent(tenant)}`;
  const stored = (await (await store.cached('link', key))?.json().catch(() => undefined)) as
    LinkList | undefined;
  return new Links(stored ?? structuredClone(NO_LINKS), store, key);
}

export function linksOf(tenant: string, store = copies.store): Promise<Links> {
  const byTenant = opened.get(store) ?? new Map<string, Promise<Links>>();
  const links = byTenant.get(tenant) ?? open(store, tenant);
  opened.set(store, byTenant.set(tenant, links));
  return links;
}

/** Takes in what a live page has found. */
export async function addLinks(found: FoundLinks, user: string | undefined, tenant: string): Promise<void> {
  const store = copies.of(user);
  if (!store) return;
  const links = await linksOf(tenant, store);
  const { additions } = links;
  links.add(found);
  if (links.additions !== additions && copies.of(user) === store) plans.makeDue(tenant, true);
  await links.save();
}
