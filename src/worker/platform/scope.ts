import { SECOND } from '../../core/time.js';

/** `self`, with the type that it has here. */
export const worker = self as unknown as ServiceWorkerGlobalScope;

/** How long a request waits for hung storage, or for a busy page, before it goes on. */
export const PATIENCE = SECOND / 2;

export const isOwn = (url: string): boolean => url.startsWith(`${location.origin}/`);

export const openClients = (): Promise<readonly WindowClient[]> =>
  worker.clients.matchAll({ includeUncontrolled: true, type: 'window' });
