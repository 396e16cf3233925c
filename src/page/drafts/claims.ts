import { KIT } from '../../core/channel.js';

const nameOf = (id: string): string => `${KIT}:draft:${id}`;

/** Keeps a draft in one tab at a time, so that two tabs neither overwrite it nor both send it. */
export class Claims {
  readonly #releases = new Map<string, AbortController>();

  has(id: string): boolean {
    return this.#releases.has(id);
  }

  async isFree(id: string): Promise<boolean> {
    const held = await (navigator as Partial<Navigator>).locks?.query().catch(() => undefined);
    return !held?.held?.some(({ name }) => name === nameOf(id));
  }

  /** Resolves to true once no other page has the draft, or to false if the claim is released first. */
  take(id: string): Promise<boolean> {
    const release = new AbortController();
    const { signal } = release;
    this.#releases.set(id, release);
    // Plain HTTP has no locks.
    const { locks } = navigator as Partial<Navigator>;
    return new Promise((resolve) => {
      if (!locks) return resolve(true);
      const hold = (): Promise<unknown> | undefined => {
        resolve(!signal.aborted);
        return signal.aborted ? undefined : new Promise((end) => signal.addEventListener('abort', end));
      };
      locks.request(nameOf(id), { signal }, hold).catch(() => resolve(!signal.aborted));
    });
  }

  release(id: string): void {
    this.#releases.get(id)?.abort();
    this.#releases.delete(id);
  }

  releaseAll(): void {
    for (const id of this.#releases.keys()) this.release(id);
  }
}
