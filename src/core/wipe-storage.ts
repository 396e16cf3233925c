import { deleteDB } from 'idb';
import { draftsName, storageName } from './database.js';
import { SECOND, within } from './time.js';

/** Deletes one scope's caches and databases, whichever release made them, and nothing else. */
export async function wipeStorage(scope: string): Promise<void> {
  const ours = (name = ''): boolean => `${name}:`.startsWith(`${storageName(scope)}:`);
  const wipeCaches = async (): Promise<unknown> =>
    Promise.all((await caches.keys()).filter(ours).map((name) => caches.delete(name)));
  const wipeDatabases = async (): Promise<unknown> =>
    Promise.all((await indexedDB.databases()).flatMap(({ name = '' }) => (ours(name) ? deleteDB(name) : [])));
  // A deletion that an open connection blocks goes through when that closes.
  await within(3 * SECOND, Promise.allSettled([wipeCaches(), wipeDatabases()]));
}

/** Deletes everyone's lasting drafts. It never rejects. */
export async function wipeDrafts(scope: string): Promise<void> {
  const wipe = async (): Promise<void> => deleteDB(draftsName(scope));
  await within(3 * SECOND, wipe()).catch(() => undefined);
}
