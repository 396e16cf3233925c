import { assetId } from './schema.js';
import type { CopyStore } from './store.js';

const MOST_REMEMBERED = 5000;

/** What this worker has learnt about assets that are not in its hands. */
export class AssetNotes {
  /**
   * Which the HTTP cache keeps. The worker leaves their requests alone, which is faster, and takes them
   * from that cache afterwards. It must see all others go by, or it would fetch them twice.
   */
  readonly #httpCached = new Map<string, boolean>();
  #state: 'unread' | 'reading' | 'read' = 'unread';
  /** Where each was sought for a live page, in vain. Trying the same again would only cost requests. */
  readonly #sought = new Map<string, 'in the HTTP cache' | 'on the server'>();

  /** Reads what earlier runs learnt, while a page is on its way. */
  async recall(store: CopyStore): Promise<void> {
    if (this.#state !== 'unread') return;
    this.#state = 'reading';
    const ids = await store.read((db) => db.getAllKeysFromIndex('copies', 'httpCached', 1, MOST_REMEMBERED));
    for (const id of ids ?? []) if (!this.#httpCached.has(id)) this.#httpCached.set(id, true);
    this.#state = 'read';
  }

  isHttpCached(url: string): boolean {
    return this.#httpCached.get(assetId(url)) ?? this.#state === 'reading';
  }

  setHttpCached(url: string, cached: boolean): void {
    if (this.#httpCached.size > 2 * MOST_REMEMBERED) this.#httpCached.clear();
    this.#httpCached.set(assetId(url), cached);
  }

  /** Whether it is worth looking for. If so, the attempt is noted. */
  maySeek(id: string, onlyInHttpCache?: boolean): boolean {
    const sought = this.#sought.get(id);
    if (onlyInHttpCache ? sought : sought === 'on the server') return false;
    this.#sought.set(id, onlyInHttpCache ? 'in the HTTP cache' : 'on the server');
    return true;
  }

  /** With no id, all may be sought again. */
  forgetSeeking(id?: string): void {
    if (id) this.#sought.delete(id);
    else this.#sought.clear();
  }
}
