import { KIT } from '../../core/channel.js';
import type { Retirement } from '../../core/protocol.js';
import { SECOND, within } from '../../core/time.js';
import { wipeStorage } from '../../core/wipe-storage.js';
import { worker } from '../platform/scope.js';

/** Tells every page, since the safety worker knows none of them. Each checks that the scope is its own. */
async function announceRetirement(byStatus: boolean): Promise<void> {
  const body: Retirement = { scope: worker.registration.scope, byStatus };
  for (const client of await worker.clients.matchAll({ includeUncontrolled: true })) {
    client.postMessage({ kit: KIT, type: 'retired', body });
  }
}

/** Wipes the kit's storage and unregisters. No page is reloaded. */
export async function retire(byStatus: boolean): Promise<void> {
  await wipeStorage(worker.registration.scope);
  // This queues behind the browser's check of the worker file, which hangs when the server does.
  await within(2 * SECOND, worker.registration.unregister());
  await announceRetirement(byStatus);
}
