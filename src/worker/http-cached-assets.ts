import type { CopyStore } from './copy-store.js';
import { assetId } from './schema.js';

const MOST_REMEMBERED = 5000;

/**
 * Which assets the HTTP cache keeps. The worker leaves their requests alone, which is faster, and
 * takes them from that cache afterwards. It must see all others go by, or it would fetch them twice.
 */
export class HttpCachedAssets {
  readonly #copies: CopyStore;
  readonly #known = new Map<string, boolean>();
  #state: 'unread' | 'reading' | 'read' = 'unread';

  constructor(copies: CopyStore) {
    this.#copies = copies;
  }

  /** Reads what earlier runs learnt, while a page is on its way. */
  async recall(): Promise<void> {
    if (this.#state !== 'unread') return;
    this.#state = 'reading';
    const ids = await this.#copies.read((db) =>
      db.getAllKeysFromIndex('copies', 'httpCached', 1, MOST_REMEMBERED),
    );
    for (const id of ids ?? []) if (!this.#known.has(id)) this.#known.set(id, true);
    this.#state = 'read';
  }

  has(url: string): boolean {
    return this.#known.get(assetId(url)) ?? this.#state === 'reading';
  }

  set(url: string, cached: boolean): void {
    if (this.#known.size > 2 * MOST_REMEMBERED) this.#known.clear();
    this.#known.set(assetId(url), cached);
  }
}
