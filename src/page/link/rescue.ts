import { isChromium } from '../../core/engine.js';
import { SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

/** Time for a navigation to land by itself. A form's is cut short only as a last resort, for it is not sent again. */
const PATIENCE = { link: 1.5 * SECOND, form: 10 * SECOND };

/**
 * On `Clear-Site-Data: "storage"`, Chromium ends the worker and leaves its navigation waiting for ever. The worker
 * mostly gets past that itself. If not, the page that is being left sees the worker go, and asks again.
 */
export function rescueNavigations(signal: AbortSignal): void {
  if (!isChromium() || !('serviceWorker' in navigator)) return;
  let pending: AbortController | undefined;
  const forget = (): void => pending?.abort();

  function watch({ destination, formData, downloadRequest }: NavigateEvent): void {
    forget();
    const { controller } = navigator.serviceWorker;
    if (!controller || destination.sameDocument || downloadRequest !== null) return;
    const watching = AbortSignal.any([(pending = new AbortController()).signal, signal]);
    const askAgain = async (): Promise<void> => {
      // A release also ends a worker, but only one that has nothing left to answer.
      if ((await navigator.serviceWorker.getRegistration()) || watching.aborted) return;
      stop();
      location.assign(withoutFragment(formData ? location.href : destination.url));
    };
    const ended = (): void =>
      void setTimeout(() => void askAgain(), formData ? PATIENCE.form : PATIENCE.link);
    controller.addEventListener('statechange', ended, { signal: watching });
  }

  navigation.addEventListener('navigate', watch, { signal });
  navigation.addEventListener('navigateerror', forget, { signal });
  // No event tells of a navigation that ends in a download. Someone who uses the page again has stayed.
  for (const type of ['pointerdown', 'keydown', 'pagehide'])
    addEventListener(type, forget, { capture: true, signal });
}
