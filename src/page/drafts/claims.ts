import { KIT } from '../../core/channel.js';
import { locks } from './locks.js';

const nameOf = (id: string): string => `${KIT}:draft:${id}`;

/** Keeps a draft in one tab at a time, so that two tabs neither overwrite it nor both send it. */
export class Claims {
  readonly #releases = new Map<string, AbortController>();

  has(id: string): boolean {
    return this.#releases.has(id);
  }

  async isFree(id: string): Promise<boolean> {
    return !(await locks().isHeld(nameOf(id)));
  }

  /** Resolves to true once no other page has the draft, or to false if the claim is released first. */
  async take(id: string): Promise<boolean> {
    const release = new AbortController();
    this.#releases.set(id, release);
    await locks().take(nameOf(id), release.signal);
    return !release.signal.aborted;
  }

  release(id: string): void {
    this.#releases.get(id)?.abort();
    this.#releases.delete(id);
  }

  releaseAll(): void {
    for (const id of this.#releases.keys()) this.release(id);
  }
}
