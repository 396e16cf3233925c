import type { DBSchema } from 'idb';
import { database, HUNG_AFTER, storageName, type Database } from './database.js';
import { within } from './time.js';

interface Schema extends DBSchema {
  state: { key: string; value: unknown };
}

/** The few small records that must outlive a worker or a page. When storage fails, they live in memory only. */
export class StateStore<Records extends object> {
  /** Settles with the latest write. IndexedDB commits writes to one store in order. */
  written: Promise<unknown> = Promise.resolve();
  readonly #name: string;
  readonly #database: Database<Schema>;

  constructor(scope: string) {
    this.#name = storageName(scope);
    this.#database = database<Schema>(this.#name, (db) => db.createObjectStore('state'));
  }

  /** Creates nothing: a worker that was switched off may still be started for an open tab. */
  async load(): Promise<Partial<Records>> {
    const read = async (): Promise<object | undefined> => {
      if (!(await indexedDB.databases()).some(({ name }) => name === this.#name)) return undefined;
      return this.#database(async (db) => {
        const { store } = db.transaction('state');
        const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
        return Object.fromEntries(names.map((name, index) => [name, values[index]]));
      });
    };
    return (await within(HUNG_AFTER, read()).catch(() => undefined)) ?? {};
  }

  save<Name extends keyof Records & string>(name: Name, value: Records[Name]): void {
    this.written = this.#database((db) => db.put('state', value, name)).catch(() => undefined);
  }
}
