import { storageName } from '../../core/database.js';
import { SECOND, within } from '../../core/time.js';
import { erase, isPartOf } from '../../core/wipe-storage.js';
import type { Owner } from '../owner/owner.js';
import type { Site } from '../site/site.js';
import { AssetNotes } from './asset-notes.js';
import { isPart, pageId, type DataRecord, type PageRecord } from './schema.js';
import { CopyStore } from './store.js';
import { chooseData } from './variants.js';

export interface Copy {
  record: PageRecord | DataRecord;
  response: Response;
}

/** Gives each owner a store of their own, so that a write which comes too late lands where nobody reads. */
export class Copies {
  readonly notes = new AssetNotes();
  /** The site's fallback page, fetched without credentials, which belongs to nobody. */
  readonly shared: CopyStore;
  readonly #prefix: string;
  #store: CopyStore | undefined;
  #erasing: Promise<unknown> = Promise.resolve();

  constructor(
    scope: string,
    private readonly site: Site,
    private readonly owner: Owner,
  ) {
    this.#prefix = `${storageName(scope)}:copies`;
    this.shared = new CopyStore(`${storageName(scope)}:commons`);
  }

  /** The owner's store, even while it is withheld. It is not for serving or saving. */
  get store(): CopyStore {
    const { user, epoch } = this.owner.state;
    const name = this.#prefix + (epoch && `-${epoch}`);
    if (this.#store?.name !== name) {
      void this.#store?.close();
      this.#store = new CopyStore(name);
      if (user === undefined || this.site.retirement) void this.#store.close();
      this.notes.forgetSeeking();
    }
    return this.#store;
  }

  /** Settles when the last wipe has reached the disk, or has given up for now. */
  get erasing(): Promise<unknown> {
    return this.#erasing;
  }

  /** The store that a page which names this user may read and write. */
  of(user: string | undefined): CopyStore | undefined {
    return this.owner.is(user) ? this.store : undefined;
  }

  /** Deletes the stores of earlier owners, if any may be left. */
  eraseOld(): void {
    if (!this.owner.state.wiping) return;
    const { store } = this;
    const isOld = (name: string): boolean =>
      name.startsWith(this.#prefix) && !isPartOf(this.store.name, name);
    this.#erasing = erase(isOld).then(
      (gone) => gone && store === this.store && this.owner.hear({ is: 'erased' }),
    );
  }

  findPage(href: string, user: string | undefined): Promise<Copy | undefined> {
    const url = this.site.keyOf(href);
    return this.#forOwner(user, async (store) => {
      const [record, response] = await Promise.all([
        store.read((db) => db.get('copies', pageId(url))),
        store.cached('page', url),
      ]);
      return record?.kind === 'page' && response && this.site.isFresh(record)
        ? { record, response }
        : undefined;
    });
  }

  findData(
    request: Request,
    { user, tenant }: { user: string | undefined; tenant: string },
  ): Promise<Copy | undefined> {
    return this.#forOwner(user, async (store) => {
      const records = await store.recordsOf(this.site.keyOf(request.url));
      const fresh = records.filter(
        (record): record is DataRecord => record.kind === 'data' && this.site.isFresh(record),
      );
      const record = chooseData(fresh, request.headers, tenant);
      const response = record && (await store.bodyOf(record));
      return response && { record, response };
    });
  }

  /** Newest first. */
  async listPages(user: string | undefined): Promise<PageRecord[]> {
    const pages = (await this.#forOwner(user, (store) => store.pages())) ?? [];
    return pages
      .filter((page) => this.site.isFresh(page) && !isPart(page))
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  async removeTenant(tenant: string): Promise<void> {
    const { store } = this;
    const records = (await store.read((db) => db.getAllFromIndex('copies', 'savedAt'))) ?? [];
    await store.remove(
      records.flatMap((record) => (record.kind !== 'asset' && record.tenant === tenant ? record.id : [])),
    );
  }

  /** Gives a copy only to its owner, who must still be the owner once it has been read. */
  async #forOwner<T>(
    user: string | undefined,
    find: (store: CopyStore) => Promise<T>,
  ): Promise<T | undefined> {
    const store = this.of(user);
    if (!store) return undefined;
    const patience = Math.max(this.site.settings.timeout, SECOND);
    const found = await within(patience, Promise.all([find(store), this.owner.sessionLasts()]));
    return found?.[1] && this.of(user) === store ? found[0] : undefined;
  }
}
