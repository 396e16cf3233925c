import { hasKitsName } from '../../core/standing.js';
import { navigationTiming } from '../platform/readiness.js';

/**
 * Browsers hold a worker's messages until the document is parsed. Asking for them sooner lets the site's through
 * as well, perhaps before its script listens, so that is done only for the kit's own worker.
 */
export function hearEarly(worker: ServiceWorker | null | undefined): void {
  if (worker && hasKitsName(worker.scriptURL)) navigator.serviceWorker.startMessages();
}

/** Resolves once this worker's messages get through. */
export function untilHeard(worker: ServiceWorker): Promise<unknown> {
  hearEarly(worker);
  const isParsed = document.readyState === 'complete' || navigationTiming()?.domContentLoadedEventStart;
  if (isParsed || hasKitsName(worker.scriptURL)) return Promise.resolve();
  return new Promise((resolve) => {
    for (const type of ['DOMContentLoaded', 'load']) addEventListener(type, resolve, { once: true });
  });
}
