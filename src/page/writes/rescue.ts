import { withoutFragment } from '../../core/url-key.js';

/**
 * An answer with `Clear-Site-Data: "storage"` ends the worker that was fetching it, and Chromium then
 * waits for ever. This loads `destination` in its place. The form is never sent again.
 */
export function rescueIfCleared(destination: () => string | undefined, signal: AbortSignal): void {
  const { serviceWorker } = navigator as Partial<Navigator>;
  const controller = serviceWorker?.controller;
  if (!controller || !navigator.userAgent.includes('Chrome/')) return;
  async function rescue(): Promise<void> {
    // A release also makes a worker redundant, but leaves another.
    if (controller?.state !== 'redundant' || (await serviceWorker?.getRegistration())) return;
    const url = !signal.aborted && destination();
    if (!url) return;
    stop();
    location.assign(withoutFragment(url));
  }
  controller.addEventListener('statechange', () => void rescue(), { signal });
}
