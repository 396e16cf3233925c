import type { Asset, Description } from '../../core/protocol.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Capture } from '../platform/capture.js';
import { consents } from '../platform/responses.js';
import type { Site } from '../site/site.js';
import { collectAssets, MOST_ASSETS } from './collect-assets.js';
import type { Copies } from './copies.js';
import { carriesTheTime, dataEntry } from './data-entry.js';
import { savePage, type PageSource } from './save-page.js';
import { pageId } from './schema.js';
import type { CopyStore } from './store.js';

interface Tenants {
  looksAfter(page: { tenant: string }): boolean;
  isTenantsOwn(request: Request, tenant: string): boolean;
}

/** Whose something is, and the store that was theirs when it was asked for. */
export interface Destination {
  user: string | undefined;
  store: CopyStore;
}

/** The one way into the owner's store. It lets through only what is still the owner's. */
export class Saver {
  constructor(
    private readonly site: Site,
    private readonly copies: Copies,
    private readonly tenants: Tenants,
    /** A copy is of no use to a later worker that does not know whose it is. */
    private readonly storeState: () => void,
  ) {}

  /** Resolves to the reason if it is not saved. */
  page(
    href: string,
    captured: Capture,
    description: Description,
    source: Destination & Omit<PageSource, 'site' | 'notes' | 'isWanted'>,
  ): Promise<string | undefined> {
    const isWanted = (): boolean => this.#wants(source, description.tenant) && !source.signal?.aborted;
    return savePage(href, captured, description, {
      ...source,
      site: this.site,
      notes: this.copies.notes,
      isWanted,
    });
  }

  async data(
    request: Request,
    captured: Capture,
    to: Destination,
    tenant: string,
    preloaded = false,
  ): Promise<boolean> {
    const url = this.site.keyOf(request.url);
    const worthwhile = preloaded || (!carriesTheTime(url) && this.tenants.isTenantsOwn(request, tenant));
    if (!worthwhile || !consents(to.user, captured.headers)) return false;
    const entry = await dataEntry(to.store, { url, asked: request.headers, tenant, preloaded }, captured);
    this.storeState();
    return !!entry && this.#wants(to, tenant) && to.store.put([entry], this.site.settings.maxSize);
  }

  /** Adds what a page loaded after it was saved, such as a lazy image. */
  async laterAssets(document: OpenDocument, assets: Asset[]): Promise<void> {
    const { site, copies } = this;
    const { user, savedAs } = document.shown ?? {};
    const store = copies.of(user);
    if (!savedAs || !store) return;
    const { ids, entries } = await collectAssets(assets, {
      site,
      notes: copies.notes,
      store,
      user,
      document,
    });
    const record = await store.record(pageId(savedAs));
    if (record?.kind !== 'page' || !this.#wants({ user, store }, record.tenant)) return;
    // A page that swaps images all day keeps its first assets and its latest.
    const all = [...new Set([...record.assets, ...ids])];
    all.splice(MOST_ASSETS / 2, all.length - MOST_ASSETS);
    await store.put([...entries, { record: { ...record, assets: all } }], site.settings.maxSize);
  }

  #wants({ user, store }: Destination, tenant: string): boolean {
    return this.copies.of(user) === store && this.tenants.looksAfter({ tenant });
  }
}
