import type { DBSchema, IDBPDatabase } from 'idb';
import { database, databaseExists, HUNG_AFTER, storageName, type Database } from './database.js';
import { within } from './time.js';

interface Schema extends DBSchema {
  state: { key: string; value: unknown };
}

/** The few small records that must outlive a worker or a page. What storage refuses or loses goes with the next write. */
export class StateStore<Records extends object> {
  /** Settles with the latest write. IndexedDB commits writes to one store in order. */
  written: Promise<unknown> = Promise.resolve();
  readonly #records = new Map<string, unknown>();
  readonly #unsaved = new Set<string>();
  readonly #name: string;
  readonly #database: Database<Schema>;

  constructor(scope: string, takenAway?: () => void) {
    this.#name = storageName(scope);
    const create = (db: IDBPDatabase<Schema>): void => {
      db.createObjectStore('state');
      for (const name of this.#records.keys()) this.#unsaved.add(name);
    };
    this.#database = database(this.#name, create, takenAway);
  }

  /** Creates nothing: a worker that was switched off may still be started for an open tab. */
  async load(): Promise<Partial<Records>> {
    const read = async (): Promise<object | undefined> => {
      if (!(await databaseExists(this.#name))) return undefined;
      return this.#database(async (db) => {
        const { store } = db.transaction('state');
        const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
        return Object.fromEntries(names.map((name, index) => [name, values[index]]));
      });
    };
    const stored = (await within(HUNG_AFTER, read()).catch(() => undefined)) ?? {};
    for (const [name, value] of Object.entries(stored))
      if (!this.#records.has(name)) this.#records.set(name, value);
    return stored;
  }

  save<Name extends keyof Records & string>(name: Name, value: Records[Name]): void {
    this.#records.set(name, value);
    this.#unsaved.add(name);
    this.flush();
  }

  /** Writes whatever storage lacks, which is everything after an eviction. */
  flush(): void {
    let names: string[] = [];
    this.written = this.#database(async (db) => {
      // Even an empty transaction waits for those before it, which `written` relies on.
      const { store, done } = db.transaction('state', 'readwrite');
      names = [...this.#unsaved];
      this.#unsaved.clear();
      await Promise.all([done, ...names.map(async (each) => store.put(this.#records.get(each), each))]);
    }).catch(() => names.forEach((each) => this.#unsaved.add(each)));
  }
}
