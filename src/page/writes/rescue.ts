import { isFirefox } from '../../core/engine.js';
import { SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import { readTab, writeTab } from '../platform/tab-storage.js';

const MARK = 'sending';

/**
 * When a worker fetches an answer with `Clear-Site-Data: "storage"`, Chromium waits for ever, and so does
 * WebKit if it is a redirect. A mark that vanishes from storage shows it. The form is never sent again.
 */
export class Rescue {
  #marked = false;
  #timer: number | undefined;

  /** Made before the request leaves, since its answer may be quicker than word from the worker. */
  constructor(signal: AbortSignal) {
    const mark = (): void => void (this.#marked = !isFirefox() && writeTab(MARK, 1));
    mark();
    // The site's own handlers, which may clear storage, have run by then.
    addEventListener('beforeunload', mark, { signal });
    signal.addEventListener('abort', () => this.end());
  }

  /** The worker has the form. If its answer is lost, `destination` is loaded in its place. */
  watch(destination: () => string): void {
    let missed = 0;
    if (!this.#marked) return;
    this.#timer ??= setInterval(() => {
      // The second look gives a navigation that will land by itself the time to do so.
      if (readTab(MARK).size || !missed++) return;
      this.end();
      const url = destination();
      stop();
      location.assign(withoutFragment(url));
    }, SECOND / 2);
  }

  end(): void {
    clearInterval(this.#timer);
    this.#marked = false;
    writeTab(MARK, undefined);
  }
}
