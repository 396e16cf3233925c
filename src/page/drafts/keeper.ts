import type { Settings } from '../../core/settings.js';
import { Claims } from './claims.js';
import { isEmpty, type Draft } from './draft.js';
import type { Sheet } from './sheet.js';
import { DraftStore } from './store.js';

/** Stores this page's sheets, and holds each lasting one against other tabs. */
export class Keeper {
  readonly store: DraftStore;
  readonly claims = new Claims();
  /** Settles when all that has been handed in is stored. */
  written: Promise<unknown> = Promise.resolve();
  readonly #placed: () => void;
  readonly #signal: AbortSignal;

  /** `placed` hears when a sheet has ended up somewhere else than before. */
  constructor(settings: Settings, placed: () => void, signal: AbortSignal) {
    this.store = new DraftStore(settings);
    this.#placed = placed;
    this.#signal = signal;
    signal.addEventListener('abort', () => this.claims.releaseAll());
  }

  save(sheet: Sheet): void {
    const { draft } = sheet;
    if (sheet.stored?.draft === draft || isEmpty(draft)) return;
    const before = sheet.stored?.place;
    sheet.noteStored({ draft, place: before });
    if (draft.lasting && !this.claims.has(draft.id) && !this.#signal.aborted) void this.claims.take(draft.id);
    this.#await(
      this.store.save(draft).then((place) => {
        if (sheet.stored?.draft === draft) sheet.noteStored({ draft, place });
        if (place !== before) this.#placed();
      }),
    );
  }

  /** Stores a draft for another page. */
  saveApart(draft: Draft): void {
    this.#await(this.store.save(draft));
  }

  remove(sheet: Sheet): void {
    const { id } = sheet.draft;
    if (sheet.stored || sheet.returned)
      this.#await(this.store.remove(id).then(() => this.claims.release(id)));
    sheet.noteStored(undefined);
  }

  wipe(): void {
    this.#await(this.store.wipe());
  }

  #await(write: Promise<unknown>): void {
    this.written = Promise.all([this.written, write]).then(() => undefined);
  }
}
