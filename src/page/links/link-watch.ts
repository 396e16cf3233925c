import { SECOND } from '../../core/time.js';
import type { Link } from '../link/link.js';
import { findLinks } from './find-links.js';

const PAUSE = SECOND / 2;

/** Tells the worker what `preload-links` matches on a live page, and what it comes to match later. */
export class LinkWatch {
  readonly #link: Link;
  readonly #observer = new MutationObserver(
    () => (this.#timer ??= setTimeout(() => void this.#reportNew(), PAUSE)),
  );
  #selector: string | undefined;
  #timer: number | undefined;
  #reported: Set<string> | undefined;

  constructor(link: Link, signal: AbortSignal) {
    this.#link = link;
    signal.addEventListener('abort', () => void this.follow(undefined));
  }

  /** Starts afresh, or with no selector, stops. */
  follow(selector: string | undefined): Promise<void> {
    this.#selector = selector;
    this.#observer.disconnect();
    if (selector)
      this.#observer.observe(document, {
        subtree: true,
        childList: true,
        attributeFilter: ['href', 'class'],
      });
    return this.report();
  }

  /** All of them, since the worker may have lost its list. */
  report(): Promise<void> {
    this.#reported = undefined;
    return this.#reportNew();
  }

  async #reportNew(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const selector = this.#selector;
    const urls = selector ? findLinks(document, document.baseURI, selector) : [];
    if (!selector || (this.#reported && urls.every((url) => this.#reported?.has(url)))) return;
    this.#reported = new Set(urls);
    await this.#link.call('addLinks', { urls, selector });
  }
}
