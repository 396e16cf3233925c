import { PROVIDER_TAG, type Asset, type Unanswered } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';

const ASSET_INITIATORS = /^(link|script|css|img|image|use|input|other|early-hints|i?frame)$/;
const USES: Partial<Record<string, Asset['as']>> = { img: 'image', iframe: 'frame', frame: 'frame' };
const REQUEST_INITIATORS = /^(fetch|xmlhttprequest)$/;

export interface ResourceListener {
  assets(): void;
  failure(url: string, unanswered?: Unanswered): void;
}

/** How much of this document's timeline has been reported. It outlives a provider that a framework replaces. */
let reportedUpTo = -1;
/** What stylesheets and modules pulled in. They stay in use through a swap, and are not loaded again. */
const indirect = new Map<string, Asset>();

/** What the page's frames show and were asked to, and whether that must be saved with it. One with a provider saves itself. */
const framesByUrl = (): Map<string, boolean> =>
  new Map(
    [...document.querySelectorAll<HTMLIFrameElement>('iframe, frame')].flatMap(
      ({ src, contentDocument: page }) => [
        [withoutFragment(src), false] as const,
        [withoutFragment(page?.URL ?? ''), !!page && !page.querySelector(PROVIDER_TAG)] as const,
      ],
    ),
  );

/** Follows what the page loads, which shows the assets that no markup names, and failed requests. */
export class ResourceWatch {
  /** Fixed at the start, because entries do not come in the order of their ends. */
  readonly #since = reportedUpTo;
  readonly #assets: Asset[] = [];
  readonly #failed = new Set<string>();
  readonly #observer = new PerformanceObserver((list) => this.#note(list.getEntries()));
  readonly #listener: ResourceListener;

  constructor(listener: ResourceListener, signal: AbortSignal) {
    this.#listener = listener;
    this.#observer.observe({ type: 'resource', buffered: true });
    signal.addEventListener('abort', () => this.#observer.disconnect());
  }

  /** The assets loaded since the last call. A new page gets before them those of `named` that did not fail. */
  take(named?: Asset[]): Asset[] {
    this.#note(this.#observer.takeRecords());
    // An image from elsewhere that the page does not show is a tracker's.
    const shown = new Set(
      [...document.images].flatMap(({ naturalWidth, currentSrc }) => (naturalWidth > 1 ? currentSrc : [])),
    );
    // Firefox does not say which loads were a frame's.
    const frames = framesByUrl();
    const loaded = [...new Set([...(named ? indirect.values() : []), ...this.#assets.splice(0)])]
      .filter(
        ({ url, as }) =>
          frames.get(url) ??
          (!as || (as === 'image' && (url.startsWith(`${location.origin}/`) || shown.has(url)))),
      )
      .map((asset): Asset => (frames.has(asset.url) ? { ...asset, as: 'frame' } : asset));
    return [...(named ?? []).filter(({ url }) => !this.#failed.has(url)), ...loaded];
  }

  #note(entries: PerformanceEntry[]): void {
    for (const entry of entries as PerformanceResourceTiming[]) {
      const { name, initiatorType, responseStatus, startTime, duration, responseEnd } = entry;
      const url = withoutFragment(name);
      if (responseStatus >= 400) this.#failed.add(url);
      if (responseEnd < this.#since || !url.startsWith('http')) continue;
      reportedUpTo = Math.max(reportedUpTo, responseEnd);
      if (ASSET_INITIATORS.test(initiatorType) && !this.#failed.has(url)) {
        const asset = { url, as: USES[initiatorType], by: initiatorType };
        if (/css|script|other/.test(initiatorType) && indirect.size < 500) indirect.set(url, asset);
        this.#assets.push(asset);
        this.#listener.assets();
      }
      const failed = responseStatus >= 500 || responseStatus === 0;
      if (failed && REQUEST_INITIATORS.test(initiatorType) && url.startsWith(`${location.origin}/`))
        this.#listener.failure(
          url,
          responseStatus
            ? undefined
            : { url, startedAt: Date.now() - performance.now() + startTime, duration },
        );
    }
  }
}
