import { KIT } from '../../core/channel.js';
import type { Retirement } from '../../core/protocol.js';
import { unregisterOwn } from '../../core/registration.js';
import { SECOND, within } from '../../core/time.js';
import { wipeStorage } from '../../core/wipe-storage.js';
import { standing } from '../platform/host.js';
import { worker } from '../platform/scope.js';
import { setPreload } from './preload-setting.js';

/** Tells every page, since the safety worker knows none of them. Each checks that the scope is its own. */
async function announceRetirement(byStatus: boolean): Promise<void> {
  const body: Retirement = { scope: worker.registration.scope, byStatus };
  for (const client of await worker.clients.matchAll({ includeUncontrolled: true })) {
    client.postMessage({ kit: KIT, type: 'retired', body });
  }
}

/** Wipes the kit's storage, and unregisters a worker that is only the kit's. No page is reloaded. */
export async function retire(byStatus: boolean): Promise<void> {
  const { registration } = worker;
  await Promise.all([wipeStorage(registration.scope), within(SECOND, setPreload(undefined).catch(String))]);
  if (standing === 'own') await unregisterOwn(registration, location.href);
  await announceRetirement(byStatus);
}
