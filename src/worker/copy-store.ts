import type { IDBPDatabase } from 'idb';
import { database, type Database } from '../core/database.js';
import { MINUTE, within } from '../core/time.js';
import { commit, STORES, type Change } from './ledger.js';
import {
  createStores,
  type CopyRecord,
  type CopySchema,
  type DataRecord,
  type PageRecord,
} from './schema.js';

/** A record with its new body: a response for Cache Storage, or bytes for IndexedDB. */
export interface Entry {
  record: CopyRecord;
  /** A function, because a full disk makes a second attempt. */
  response?: (() => Response) | undefined;
  bytes?: ArrayBuffer | Blob | undefined;
}

const CACHED_KINDS = ['page', 'asset'] as const;
const ATTEMPTS_ON_FULL_DISK = 4;

/** One set of copies. Writes take turns; a read that fails finds nothing. */
export class CopyStore {
  /** Rises with every wipe. Work that began before one is dropped. */
  generation = 0;
  readonly #name: string;
  readonly #database: Database<CopySchema>;
  #queue: Promise<unknown> = Promise.resolve();
  /** The generation that storage holds. While it lags, a wipe is unfinished and nothing can be read. */
  #stored = 0;

  constructor(name: string) {
    this.#name = name;
    this.#database = database(name, createStores);
  }

  record(id: string): Promise<CopyRecord | undefined> {
    return this.read((db) => db.get('copies', id));
  }

  /** Every copy of one URL. */
  async recordsOf(url: string): Promise<CopyRecord[]> {
    return (
      (await this.read((db) => db.getAll('copies', IDBKeyRange.bound(`${url} `, `${url}!`, false, true)))) ??
      []
    );
  }

  async pages(): Promise<PageRecord[]> {
    return ((await this.read((db) => db.getAllFromIndex('copies', 'kind', 'page'))) ?? []) as PageRecord[];
  }

  read<T>(work: (db: IDBPDatabase<CopySchema>) => Promise<T>): Promise<T | undefined> {
    return this.#guarded(() => this.#database(work));
  }

  cached(kind: 'page' | 'asset', url: string): Promise<Response | undefined> {
    return this.#guarded(() => caches.match(url, { cacheName: this.#cacheName(kind), ignoreVary: true }));
  }

  /** Stores the entries as one, and then evicts down to `maxSize`. Resolves to whether they were stored. */
  async put(all: Entry[], generation: number, maxSize: number): Promise<boolean> {
    const isOpaque = ({ record }: Entry): unknown => record.kind === 'asset' && record.opaque;
    const entries = all.filter((entry) => !isOpaque(entry));
    const keep = new Set(entries.flatMap(({ record }) => (record.kind === 'page' ? record.assets : [])));
    const size = entries.reduce((sum, { record }) => sum + record.size, 0);
    const stored = await this.#turn(async () => {
      for (let attempt = 1; generation === this.generation; attempt++) {
        try {
          await this.#putBodies(entries);
          const total = await this.#commit({ put: entries });
          await this.#evict(await this.#putIfRoom(all.filter(isOpaque), total), maxSize);
          return true;
        } catch (error) {
          const full = (error as Error).name === 'QuotaExceededError' && attempt < ATTEMPTS_ON_FULL_DISK;
          const total = full ? ((await this.#database((db) => db.get('totals', 'size'))) ?? 0) : 0;
          if (!total) break;
          await this.#evict(total, total - size * attempt, keep);
        }
      }
      await this.#dropUnrecordedBodies(entries);
      return false;
    });
    return stored ?? false;
  }

  /** Notes a use, so that the copy is evicted later. */
  async touch({ id }: PageRecord | DataRecord): Promise<void> {
    await this.#turn(() =>
      this.#database(async (db) => {
        const record = await db.get('copies', id);
        if (!record || record.kind === 'asset') return;
        await db.put('copies', { ...record, rank: [record.rank[0], Date.now()] });
      }),
    );
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length) await this.#turn(() => this.#commit({ remove: ids }));
  }

  async removeOlderThan(time: number): Promise<void> {
    const range = IDBKeyRange.upperBound(time, true);
    await this.remove((await this.read((db) => db.getAllKeysFromIndex('copies', 'savedAt', range))) ?? []);
  }

  /** Takes effect at once. Resolves to whether storage has followed. */
  async wipe(): Promise<boolean> {
    this.generation++;
    await this.#turn(() => Promise.resolve());
    return this.#stored === this.generation;
  }

  #cacheName(kind: string): string {
    return `${this.#name}:${kind}s`;
  }

  async #guarded<T>(read: () => Promise<T>): Promise<T | undefined> {
    const { generation } = this;
    if (this.#stored !== generation) return undefined;
    const result = await read().catch(() => undefined);
    return generation === this.generation ? result : undefined;
  }

  /** Every write first finishes any wipe that is outstanding, so one that failed is tried again. */
  #turn<T>(write: () => Promise<T>): Promise<T | undefined> {
    const turn = this.#queue
      .then(() => within(MINUTE, this.#finishWipe().then(write)))
      .catch(() => undefined);
    this.#queue = turn;
    return turn;
  }

  async #finishWipe(): Promise<void> {
    const { generation } = this;
    if (this.#stored === generation) return;
    await Promise.all([
      ...CACHED_KINDS.map((kind) => caches.delete(this.#cacheName(kind))),
      this.#database((db) => {
        const transaction = db.transaction(STORES, 'readwrite');
        return Promise.all([
          ...STORES.map((name) => transaction.objectStore(name).clear()),
          transaction.done,
        ]);
      }),
    ]);
    this.#stored = generation;
  }

  /** Assets first, so that a page is never there without them. */
  async #putBodies(entries: Entry[]): Promise<void> {
    for (const kind of CACHED_KINDS.toReversed()) {
      const bodies = entries.filter(({ record, response }) => response && record.kind === kind);
      if (!bodies.length) continue;
      const cache = await caches.open(this.#cacheName(kind));
      await Promise.all(
        bodies.map(async ({ record, response }) => response && cache.put(record.url, response())),
      );
    }
  }

  /** An opaque body is charged megabytes of quota, so none is worth an eviction or a lost page. Gives the new total. */
  async #putIfRoom(entries: Entry[], total: number): Promise<number> {
    for (const entry of entries) {
      total = await this.#putBodies([entry])
        .then(() => this.#commit({ put: [entry] }))
        .catch(() => this.#dropUnrecordedBodies([entry]).then(() => total));
    }
    return total;
  }

  async #deleteBodies(records: CopyRecord[]): Promise<void> {
    for (const { kind, url } of records) {
      if (kind !== 'data') await (await caches.open(this.#cacheName(kind))).delete(url, { ignoreVary: true });
    }
  }

  async #dropUnrecordedBodies(entries: Entry[]): Promise<void> {
    for (const { record } of entries) {
      if (!(await this.#database((db) => db.getKey('copies', record.id)))) await this.#deleteBodies([record]);
    }
  }

  async #commit(change: Change): Promise<number> {
    const { total, removed } = await this.#database((db) => commit(db, change));
    await this.#deleteBodies(removed);
    return total;
  }

  async #evict(total: number, target: number, keep?: ReadonlySet<string>): Promise<void> {
    while (total > target) {
      const remove = await this.#database((db) => db.getAllKeysFromIndex('copies', 'rank', null, 1));
      if (!remove.length) return;
      total = await this.#commit({ remove, keep });
    }
  }
}
