import type { DBSchema } from 'idb';
import { database, draftsName, type Database } from './database.js';

export interface DraftsSchema<Draft> extends DBSchema {
  drafts: { key: string; value: Draft };
}

export const draftsDatabase = <Draft>(scope: string): Database<DraftsSchema<Draft>> =>
  database(draftsName(scope), (db) => db.createObjectStore('drafts', { keyPath: 'id' }));
