import type { IDBPObjectStore } from 'idb';
import { databaseExists, draftsName, type Database } from '../../core/database.js';
import { draftsDatabase, type DraftsSchema } from '../../core/drafts-database.js';
import type { Settings } from '../../core/settings.js';
import { urlKey } from '../../core/url-key.js';
import { wipeDrafts } from '../../core/wipe-storage.js';
import { readTab, writeTab } from '../platform/tab-storage.js';
import { IN_TAB, JOTTED, type Draft } from './draft.js';
import { upgrade, type OldDraft } from './format-0.1.js';

type Schema = DraftsSchema<Draft>;

/** Where a draft has been put. */
export type Place = 'browser' | 'tab' | 'nowhere';

const OLD = 'draft:';

/** One connection a document, however many providers a framework goes through. */
const databases = new Map<string, Database<Schema>>();

/** A named user's lasting drafts are in IndexedDB, and all others in the tab's session storage. */
export class DraftStore {
  readonly #scope: string;
  readonly #ignoreParams: string[];
  readonly #database: Database<Schema>;
  /** The latest version of each draft whose write has yet to commit. */
  readonly #writing = new Map<string, Draft>();
  readonly #inDatabase = new Set<string>();

  constructor({ scope, ignoreParams }: Settings) {
    this.#ignoreParams = ignoreParams;
    this.#scope = scope;
    this.#database = databases.get(scope) ?? draftsDatabase<Draft>(scope);
    databases.set(scope, this.#database);
  }

  /** Newest first. */
  async list(): Promise<Draft[]> {
    for (const [id, old] of readTab<OldDraft>(OLD)) {
      const places = await Promise.all(upgrade(id, old).map((draft) => this.save(draft)));
      if (!places.includes('nowhere')) writeTab(OLD + id, undefined);
    }
    const read = async (): Promise<Draft[]> =>
      (await databaseExists(draftsName(this.#scope))) ? this.#database((db) => db.getAll('drafts')) : [];
    const lasting = await read().catch(() => []);
    for (const { id } of lasting) this.#inDatabase.add(id);
    // The tab's version is the newer: it is there because a write was cut short.
    const byId = new Map([...lasting.map((draft) => [draft.id, draft] as const), ...this.#inTab()]);
    return [...byId.values()].sort((a, b) => b.editedAt - a.editedAt);
  }

  /** Its version now, which another page may have written since the list was made. */
  async get(id: string): Promise<Draft | undefined> {
    const inTab = this.#inTab(id).get('');
    if (inTab || !this.#inDatabase.has(id)) return inTab;
    return this.#database((db) => db.get('drafts', id)).catch(() => undefined);
  }

  async save(draft: Draft): Promise<Place> {
    const { id, user, lasting = false, away } = draft;
    if (!(user && (lasting || away)) && writeTab(IN_TAB + id, draft)) {
      await this.#leaveDatabase(id);
      return 'tab';
    }
    if (!user) return 'nowhere';
    this.#inDatabase.add(id);
    this.#writing.set(id, draft);
    const stored = await this.#change((store) => store.put(draft));
    if (this.#writing.get(id) !== draft) return stored ? 'browser' : 'nowhere';
    this.#writing.delete(id);
    if (!stored) return writeTab(IN_TAB + id, draft) ? 'tab' : 'nowhere';
    writeTab(IN_TAB + id, undefined);
    return 'browser';
  }

  /** The page is going, and a write that has not committed may go with it. */
  secure(): void {
    for (const [id, draft] of this.#writing) writeTab(IN_TAB + id, draft);
  }

  remove(id: string): Promise<void> {
    writeTab(IN_TAB + id, undefined);
    return this.#leaveDatabase(id);
  }

  /** Someone has signed out. */
  wipe(): Promise<unknown> {
    this.#writing.clear();
    for (const prefix of [IN_TAB, OLD])
      for (const id of readTab(prefix).keys()) writeTab(prefix + id, undefined);
    return wipeDrafts(this.#scope);
  }

  async #leaveDatabase(id: string): Promise<void> {
    this.#writing.delete(id);
    if (this.#inDatabase.delete(id)) await this.#change((store) => store.delete(id));
  }

  /** A jotted draft has its page's address as it stood, and not yet as a key. */
  #inTab(id = ''): Map<string, Draft> {
    const drafts = readTab<Draft>(IN_TAB + id);
    for (const draft of drafts.values())
      if (draft.form === JOTTED) draft.urls = draft.urls.map((url) => urlKey(url, this.#ignoreParams));
    return drafts;
  }

  /** Commits at once: a page that is frozen or closed meanwhile would hold the store, or lose the write. */
  #change(
    change: (store: IDBPObjectStore<Schema, ['drafts'], 'drafts', 'readwrite'>) => Promise<unknown>,
  ): Promise<boolean> {
    return this.#database(async (db) => {
      const transaction = db.transaction('drafts', 'readwrite');
      const changed = change(transaction.store);
      transaction.commit();
      await Promise.all([changed, transaction.done]);
      return true;
    }).catch(() => false);
  }
}
