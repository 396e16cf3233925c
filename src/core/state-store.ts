import type { DBSchema } from 'idb';
import { database, storageName, type Database } from './database.js';

interface Schema extends DBSchema {
  state: { key: string; value: unknown };
}

/** The few small records that must outlive a worker or a page. When storage fails, they live in memory only. */
export class StateStore<Records extends object> {
  /** Settles with the latest write. IndexedDB commits writes to one store in order. */
  written: Promise<unknown> = Promise.resolve();
  readonly #database: Database<Schema>;

  constructor(scope: string) {
    this.#database = database<Schema>(storageName(scope), (db) => db.createObjectStore('state'));
  }

  load(): Promise<Partial<Records>> {
    return this.#database(async (db) => {
      const { store } = db.transaction('state');
      const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
      return Object.fromEntries(names.map((name, index) => [name, values[index]])) as Partial<Records>;
    }).catch(() => ({}));
  }

  save<Name extends keyof Records & string>(name: Name, value: Records[Name]): void {
    this.written = this.#database((db) => db.put('state', value, name)).catch(() => undefined);
  }
}
