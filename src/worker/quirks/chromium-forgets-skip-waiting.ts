import { SECOND } from '../../core/time.js';
import { worker } from '../platform/scope.js';

/** By then a worker that was started again is running, and can be told to stop. */
const REMINDER = 1.5 * SECOND;

/**
 * Chromium stops the old worker to make way. A message in that moment starts it again, and this one then
 * waits for up to five minutes. It heeds one more call, once this worker is installed.
 */
export function skipWaiting(): void {
  const skip = (): void => void worker.skipWaiting();
  const { serviceWorker } = worker as Partial<ServiceWorkerGlobalScope>;
  serviceWorker?.addEventListener('statechange', () => {
    if (serviceWorker.state === 'installed') setTimeout(skip, REMINDER);
  });
  skip();
}
