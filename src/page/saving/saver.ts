import type { Renewal, Visit } from '../../core/protocol.js';
import { MINUTE, SECOND } from '../../core/time.js';
import type { Link } from '../link/link.js';
import { whenLoaded } from '../platform/readiness.js';
import { describeLive } from './describe.js';
import { ResourceWatch, type ResourceListener } from './resource-watch.js';

const LATE_ASSET_PAUSE = SECOND / 4;

/** Tells the worker what the page consists of, once it has loaded, and then what it loads later. */
export class Saver {
  readonly #link: Link;
  readonly #signal: AbortSignal;
  readonly #resources: ResourceWatch;
  #saved: Promise<unknown> | undefined;
  #timer: number | undefined;

  constructor(link: Link, failure: ResourceListener['failure'], signal: AbortSignal) {
    this.#link = link;
    this.#signal = signal;

    this.#resources = new ResourceWatch({ assets: () => this.#addSoon(), failure }, signal);
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  /** Resolves to the server's provider, if that on screen is outdated. */
  async save(provider: Element, url: string, visit?: Visit): Promise<Renewal | undefined> {
    await whenLoaded(this.#signal);
    if (this.#signal.aborted) return;
    const description = describeLive(provider);
    const renewal = await (this.#saved = this.#link.call(
      'save',
      { ...description, url, visit, assets: this.#resources.take(description.assets) },
      MINUTE / 2,
    ));
    await this.#add();
    return renewal;
  }

  #addSoon(): void {
    if (this.#saved) this.#timer ??= setTimeout(() => void this.#add(), LATE_ASSET_PAUSE);
  }

  /** One at a time, because each changes the page's record. */
  #add(): Promise<unknown> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#saved = Promise.resolve(this.#saved).then(() => {
      const assets = this.#resources.take();
      return assets.length && !this.#signal.aborted ? this.#link.call('addAssets', assets) : undefined;
    }));
  }
}
