import { deleteDB, openDB } from 'idb';
import { draftsName, storageName } from './database.js';
import { SECOND, within } from './time.js';

const SCRATCH = 'offline-mode-kit-scratch';

/** A deleted cache keeps its files for as long as any script holds it, so it is emptied too. */
export async function eraseCache(name: string): Promise<void> {
  if (!(await caches.has(name))) return;
  const cache = await caches.open(name);
  await caches.delete(name);
  await Promise.all((await cache.keys()).map((request) => cache.delete(request, { ignoreVary: true })));
}

/** Chromium keeps a deleted database's values in its files until it compacts them, which one more deletion makes it do. */
async function eraseDatabases(names: string[]): Promise<void> {
  if (!names.length) return;
  await Promise.all(names.map((name) => deleteDB(name)));
  (await openDB(SCRATCH, 1, { upgrade: (db) => db.createObjectStore('none') })).close();
  await deleteDB(SCRATCH);
}

/** Whether a cache or a database is `name` itself, or one of its parts. */
export const isPartOf = (name: string, found: string): boolean => `${found}:`.startsWith(`${name}:`);

/** Deletes the chosen caches and databases. Resolves to whether they are gone. */
export async function erase(chosen: (name: string) => boolean): Promise<boolean> {
  const cached = async (): Promise<unknown> =>
    Promise.all((await caches.keys()).filter(chosen).map(eraseCache));
  const recorded = async (): Promise<void> =>
    eraseDatabases((await indexedDB.databases()).map(({ name = '' }) => name).filter(chosen));
  // A deletion that an open connection blocks goes through when that closes.
  const results = await within(3 * SECOND, Promise.allSettled([cached(), recorded()]));
  return !!results?.every(({ status }) => status === 'fulfilled');
}

/** Deletes one scope's caches and databases, whichever release made them, and nothing else. */
export const wipeStorage = (scope: string): Promise<boolean> =>
  erase((name) => isPartOf(storageName(scope), name));

/** Deletes everyone's lasting drafts. */
export const wipeDrafts = (scope: string): Promise<boolean> => erase((name) => name === draftsName(scope));
