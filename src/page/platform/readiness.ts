import { SECOND, within } from '../../core/time.js';

export const navigationTiming = (): PerformanceNavigationTiming | undefined =>
  performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined;

/** Runs `start` once the markup is all there and, for a prerendered page, someone has opened it. */
export function whenParsed(start: () => void, signal: AbortSignal): void {
  const { readyState, prerendering } = document as Document & { prerendering?: boolean };
  if (readyState !== 'loading' && !prerendering) return start();
  const type = prerendering ? 'prerenderingchange' : 'readystatechange';
  document.addEventListener(type, () => whenParsed(start, signal), { once: true, signal });
}

/** One slow image must not hold anything up for longer. */
const LOAD_PATIENCE = 2 * SECOND;

/** Resolves once the page has loaded and been shown, or is leaving. */
export async function whenLoaded(signal: AbortSignal): Promise<void> {
  if (document.readyState === 'complete') return;
  const shownOrLeaving = new Promise((resolve) => {
    for (const type of ['pageshow', 'pagehide']) addEventListener(type, resolve, { once: true, signal });
  });
  await within(LOAD_PATIENCE, shownOrLeaving);
}
