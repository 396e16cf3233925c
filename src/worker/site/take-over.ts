import { overtakes } from '../../core/registration.js';
import { worker } from '../platform/scope.js';
import { skipWaiting } from '../quirks/chromium-forgets-skip-waiting.js';

/** Takes over at once, but never from a worker that the site has registered just ahead of a page of the kit. */
export async function takeOver(): Promise<void> {
  if (await overtakes(location.href, worker.registration))
    throw new Error("offline-mode-kit: the site's own service worker came first, and stays.");
  skipWaiting();
}
