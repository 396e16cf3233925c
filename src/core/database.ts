import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { SECOND, within } from './time.js';

/** Runs work on a database. Rejects if storage is denied, lost or hung. */
export type Database<Schema extends DBSchema> = <T>(
  work: (db: IDBPDatabase<Schema>) => Promise<T>,
) => Promise<T>;

export const HUNG_AFTER = 10 * SECOND;

/** What all of one scope's caches and databases start with. It carries no release number. */
export const storageName = (scope: string): string => `offline-mode-kit:${new URL(scope).pathname}`;

/** Apart from the rest, because switching the kit off must not cost anyone their text. */
export const draftsName = (scope: string): string => `offline-mode-kit-drafts:${new URL(scope).pathname}`;

/** Opening a database would create it. */
export const databaseExists = async (name: string): Promise<boolean> =>
  (await indexedDB.databases()).some((found) => found.name === name);

let era = 0;

/** No database made so far opens again, so that work still under way cannot bring back what is deleted. */
export function sealDatabases(): void {
  era++;
}

/** Opens on first use, and again after any failure, so that a lost connection costs one operation. */
export function database<Schema extends DBSchema>(
  name: string,
  upgrade: (db: IDBPDatabase<Schema>) => void,
  takenAway?: () => void,
): Database<Schema> {
  const bornIn = era;
  let connection: Promise<IDBPDatabase<Schema>> | undefined;

  function close(): void {
    connection?.then((db) => db.close()).catch(() => undefined);
    connection = undefined;
  }

  function terminated(): void {
    close();
    takenAway?.();
  }

  return async (work) => {
    if (bornIn !== era) throw new Error('the kit is switched off');
    connection ??= openDB<Schema>(name, 1, { upgrade, blocking: close, terminated });
    try {
      const done = await within(
        HUNG_AFTER,
        connection.then(async (db) => ({ result: await work(db) })),
      );
      if (!done) throw new Error('IndexedDB does not answer');
      return done.result;
    } catch (error) {
      close();
      throw error;
    }
  };
}
