import type { IDBPDatabase } from 'idb';
import { database, type Database } from '../../core/database.js';
import { discard } from '../../core/read-body.js';
import { MINUTE, within } from '../../core/time.js';
import { eraseCache } from '../../core/wipe-storage.js';
import { commit, type Change } from './ledger.js';
import { createStores, type CopyRecord, type CopySchema, type PageRecord, type Rank } from './schema.js';

/** A record, with its body if that is new. */
export interface Entry {
  record: CopyRecord;
  /** A function, because a full disk makes a second attempt. */
  response?: (() => Response) | undefined;
  /** A page's words. */
  text?: (() => Response) | undefined;
}

/** A cache of the store: the bodies of one kind, the pages' words, or the lists of links. */
type Shelf = CopyRecord['kind'] | 'text' | 'link';

const RECORDED = ['asset', 'page', 'data', 'text'] as const;
const ATTEMPTS_ON_FULL_DISK = 4;

/** One URL may have several copies of data. */
const bodyKey = ({ kind, id, url }: CopyRecord): string =>
  kind === 'data' ? `${url}?${encodeURIComponent(id.slice(url.length))}` : url;

/** One owner's copies. Writes take turns; a read that fails finds nothing, and so does any once it is closed. */
export class CopyStore {
  /** Rises with each change of its records. */
  revision = 0;
  readonly #database: Database<CopySchema>;
  #queue: Promise<unknown> = Promise.resolve();
  #closed: boolean;

  constructor(
    readonly name: string,
    isOpen = true,
  ) {
    this.#closed = !isOpen;
    const open = database(name, createStores);
    // Looked at twice, because opening may stall until after a wipe.
    this.#database = async (work) => this.#ifOpen(() => open((db) => this.#ifOpen(() => work(db))));
  }

  /** Resolves when the write that is under way has ended. */
  close(): Promise<unknown> {
    this.#closed = true;
    return this.#queue;
  }

  described(id: string): Promise<CopyRecord | undefined> {
    return this.read((db) => db.get('copies', id));
  }

  /** A record counts only with its body, which the site's own script may have deleted. The next save mends it. */
  async record(id: string): Promise<CopyRecord | undefined> {
    const record = await this.described(id);
    const body = record && (await this.bodyOf(record));
    discard(body);
    return body && record;
  }

  /** Before 0.1.3, the bodies of data were in the database. */
  async bodyOf(record: CopyRecord): Promise<Response | undefined> {
    const cached = await this.cached(record.kind, bodyKey(record));
    if (cached || record.kind !== 'data') return cached;
    const bytes = await this.read((db) => db.get('bodies', record.id));
    return bytes && new Response(bytes, { headers: record.headers });
  }

  /** Every copy of one URL. */
  async recordsOf(url: string): Promise<CopyRecord[]> {
    const range = IDBKeyRange.bound(`${url} `, `${url}!`, false, true);
    return (await this.read((db) => db.getAll('copies', range))) ?? [];
  }

  async pages(): Promise<PageRecord[]> {
    const pages = ((await this.read((db) => db.getAllFromIndex('copies', 'kind', 'page'))) ??
      []) as PageRecord[];
    const bodies = pages.length ? await this.#guarded(async () => (await this.#cache('page')).keys()) : [];
    const urls = new Set(bodies?.map(({ url }) => url));
    return pages.filter(({ url }) => urls.has(new URL(url).href));
  }

  read<T>(work: (db: IDBPDatabase<CopySchema>) => Promise<T>): Promise<T | undefined> {
    return this.#guarded(() => this.#database(work));
  }

  cached(kind: Shelf, url: string): Promise<Response | undefined> {
    return this.#guarded(() => caches.match(url, { cacheName: this.#cacheName(kind), ignoreVary: true }));
  }

  /**
   * Stores the entries as one, and then evicts down to `maxSize`. With `below`, only what ranks lower makes room
   * for them. Resolves to whether they were stored.
   */
  async put(all: Entry[], maxSize: number, below?: Rank): Promise<boolean> {
    const isOpaque = ({ record }: Entry): unknown => record.kind === 'asset' && record.opaque;
    const entries = all.filter((entry) => !isOpaque(entry));
    const keep = new Set(entries.flatMap(({ record }) => (record.kind === 'page' ? record.assets : [])));
    const size = entries.reduce((sum, { record }) => sum + record.size, 0);
    const stored = await this.#turn(async () => {
      // With no total, the records are new or lost, and any bodies would be there for good.
      if ((await this.#total()) === undefined)
        await Promise.all(RECORDED.map((kind) => eraseCache(this.#cacheName(kind))));
      if (below && !(await this.#makeRoom(maxSize - (await this.#growthBy(all)), keep, below))) return false;
      for (let attempt = 1; ; attempt++) {
        try {
          await this.#putBodies(entries);
          const total = await this.#commit({ put: entries });
          await this.#evict(await this.#putIfRoom(all.filter(isOpaque), total), maxSize);
          return true;
        } catch (error) {
          const full = (error as Error).name === 'QuotaExceededError' && attempt < ATTEMPTS_ON_FULL_DISK;
          const total = full && (await this.#total());
          if (!total) break;
          await this.#evict(total, total - size * attempt, keep, below);
        }
      }
      await this.#dropUnrecordedBodies(entries);
      return false;
    });
    return stored ?? false;
  }

  /** Gives a page its words, unless it has gone meanwhile. */
  async addText({ record, text }: Entry): Promise<void> {
    await this.#turn(async () => (await this.described(record.id)) && this.#putBodies([{ record, text }]));
  }

  /** Keeps something that has no record, and takes no room to speak of. */
  async keep(shelf: Shelf, key: string, response: () => Response): Promise<void> {
    await this.#turn(async () => (await this.#cache(shelf)).put(key, response()));
  }

  /** Notes a use, so that the copy is evicted later. */
  async touch({ id }: CopyRecord): Promise<void> {
    await this.#turn(() =>
      this.#database(async (db) => {
        const record = await db.get('copies', id);
        if (!record || record.kind === 'asset') return;
        await db.put('copies', { ...record, rank: [Math.max(record.rank[0], 0), Date.now()] });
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

  async removeTenant(tenant: string): Promise<void> {
    const records = (await this.read((db) => db.getAllFromIndex('copies', 'savedAt'))) ?? [];
    await this.remove(
      records.flatMap((each) => (each.kind !== 'asset' && each.tenant === tenant ? each.id : [])),
    );
  }

  #cacheName(kind: Shelf): string {
    return `${this.name}:${kind === 'data' ? kind : `${kind}s`}`;
  }

  async #cache(kind: Shelf): Promise<Cache> {
    const cache = await this.#ifOpen(() => caches.open(this.#cacheName(kind)));
    return this.#ifOpen(() => cache);
  }

  #total(): Promise<number | undefined> {
    return this.#database((db) => db.get('totals', 'size'));
  }

  async #growthBy(entries: Entry[]): Promise<number> {
    const earlier = await Promise.all(entries.map(({ record }) => this.described(record.id)));
    return entries.reduce((sum, { record }, place) => sum + record.size - (earlier[place]?.size ?? 0), 0);
  }

  #ifOpen<T>(work: () => T): T {
    if (this.#closed) throw new Error('the copies have been wiped');
    return work();
  }

  async #guarded<T>(read: () => Promise<T>): Promise<T | undefined> {
    const result = this.#closed ? undefined : await read().catch(() => undefined);
    return this.#closed ? undefined : result;
  }

  #turn<T>(write: () => Promise<T>): Promise<T | undefined> {
    const turn = this.#queue.then(() => within(MINUTE, write())).catch(() => undefined);
    this.#queue = turn;
    return turn;
  }

  async #putBodies(entries: Entry[]): Promise<void> {
    const put = async (shelf: Shelf, bodies: Entry[]): Promise<unknown> => {
      const cache = bodies.length ? await this.#cache(shelf) : undefined;
      return Promise.all(
        bodies.map(async ({ record, response }) => response && cache?.put(bodyKey(record), response())),
      );
    };
    const of = (kind: Shelf): Entry[] =>
      entries.filter(({ record, response }) => response && record.kind === kind);
    const texts = entries.flatMap(({ record, text }) => (text ? { record, response: text } : []));
    // Assets first, so that a page is never there without them.
    await put('asset', of('asset'));
    const puts = [put('page', of('page')), put('data', of('data')), put('text', texts)];
    // One that fails must not leave another to land after the clearing up.
    await Promise.allSettled(puts);
    await Promise.all(puts);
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
    for (const record of records)
      for (const shelf of record.kind === 'page' ? (['page', 'text'] as const) : [record.kind])
        await (await this.#cache(shelf)).delete(bodyKey(record), { ignoreVary: true });
  }

  async #dropUnrecordedBodies(entries: Entry[]): Promise<void> {
    for (const { record } of entries) {
      if (!(await this.#database((db) => db.getKey('copies', record.id)))) await this.#deleteBodies([record]);
    }
  }

  async #commit(change: Change): Promise<number> {
    const { total, removed } = await this.#database((db) => commit(db, change));
    this.revision++;
    await this.#deleteBodies(removed);
    return total;
  }

  /** Evicts down to `target`, or if what ranks `below` is not enough for that, not at all. */
  async #makeRoom(target: number, keep: ReadonlySet<string>, below: Rank): Promise<boolean> {
    const total = (await this.#total()) ?? 0;
    if (total <= target) return true;
    const lower = await this.#database((db) =>
      db.getAllFromIndex('copies', 'rank', IDBKeyRange.upperBound(below, true)),
    );
    const spare = lower.reduce((sum, { size }) => sum + size, 0);
    return total - spare <= target && (await this.#evict(total, target, keep, below)) <= target;
  }

  /** Gives the new total. */
  async #evict(total: number, target: number, keep?: ReadonlySet<string>, below?: Rank): Promise<number> {
    const range = below ? IDBKeyRange.upperBound(below, true) : null;
    while (total > target) {
      const remove = await this.#database((db) => db.getAllKeysFromIndex('copies', 'rank', range, 1));
      if (!remove.length) break;
      total = await this.#commit({ remove, keep });
    }
    return total;
  }
}
