import type { FoundLinks } from '../../core/protocol.js';
import * as copies from '../copies/copies.js';
import { pageId, type PageRecord } from '../copies/schema.js';
import type { CopyStore } from '../copies/store.js';
import { linksIn } from '../documents/channel.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { followable, NO_LINKS, withSeen, type Link, type LinkList } from './link-list.js';

// Each tenant's `preload-links`. They are kept in the owner's store, so they go with the copies.

/** The link's copy of that time has these links. */
export function noteFurther(link: Link, savedAt: number, urls: string[]): void {
  link.further = { savedAt, urls: followable(urls, site.settings) };
}

/** One tenant's links. */
export class Links {
  /** Rises when a page brings a link that is new. */
  additions = 0;

  constructor(
    public list: LinkList,
    private readonly store: CopyStore,
    private readonly key: string,
  ) {}

  /** Returns whether any is new. */
  add({ urls, selector }: FoundLinks): boolean {
    const isFirst = this.list.servedAt === undefined;
    const known = new Set(this.list.links.map(({ url }) => url));
    this.list = withSeen(this.list, urls, selector, Date.now());
    const hasGrown = isFirst || this.list.links.some(({ url }) => !known.has(url));
    if (hasGrown) this.additions++;
    return hasGrown;
  }

  noteFailure(url: string): void {
    this.list.failedAt[url] = Date.now();
  }

  /** Nothing for one of the second level. */
  find(url: string): Link | undefined {
    return this.list.links.find((link) => link.url === url);
  }

  /** Has a page read the links in each copy that is new. Resolves to false if there was no page to ask. */
  async lookFurther(links: Link[], signal: AbortSignal): Promise<boolean> {
    for (const link of links) {
      const record = (await this.store.described(pageId(site.keyOf(link.url)))) as PageRecord | undefined;
      const copy = record && record.savedAt !== link.further?.savedAt && (await this.store.bodyOf(record));
      if (!copy) continue;
      const urls = await linksIn(link.url, { headers: copy.headers, body: await copy.blob() }, link.selector);
      if (!urls || signal.aborted) return false;
      noteFurther(link, record.savedAt, urls);
    }
    return true;
  }

  save(): Promise<void> {
    return this.store.keep('link', this.key, () => Response.json(this.list));
  }
}

const opened = new WeakMap<CopyStore, Map<string, Promise<Links>>>();

async function open(store: CopyStore, tenant: string): Promise<Links> {
  const key = `${location.origin}/?tenant=${encodeURIComponent(tenant)}`;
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

const advisedOn = new Set<string>();

/** Takes in what a live page has found. Resolves to advice for its console, once for each selector. */
export async function addLinks(
  found: FoundLinks,
  user: string | undefined,
  tenant: string,
): Promise<string | undefined> {
  const store = copies.of(user);
  if (!store) return undefined;
  const { selector } = found;
  const urls = new Set(followable(found.urls, site.settings));
  const links = await linksOf(tenant, store);
  if (links.add({ urls: [...urls], selector }) && copies.of(user) === store) plans.makeDue(tenant, true);
  await links.save();
  const [left, ...more] = found.urls.filter((url) => !urls.has(url));
  if (!left || advisedOn.has(selector)) return undefined;
  advisedOn.add(selector);
  return `preload-links leaves out ${left}${more.length ? ` and ${more.length} more` : ''}: the kit follows no link that may write or sign out, that is in "bypass", or that is outside its scope.`;
}
