import { borrowPreload } from '../../core/borrow-preload.js';
import { hasKitsName } from '../../core/standing.js';
import { standing } from '../platform/host.js';
import { worker } from '../platform/scope.js';

// Navigation preload is a setting of the registration, so it outlasts this worker.

/** `undefined` leaves it as it would be without the kit. Resolves to whether it is on. */
export async function setPreload(wanted: boolean | undefined): Promise<boolean> {
  const preload = worker.registration.navigationPreload;
  if (standing !== 'own') return borrowPreload(preload, wanted);
  // A worker that has just woken mostly finds it right, and saves a write.
  if ((await preload.getState()).enabled !== !!wanted) await (wanted ? preload.enable() : preload.disable());
  return !!wanted;
}

/** What the kit's own worker has left on must not pass for the site's choice. */
export async function inheritPreload(): Promise<void> {
  const { active, navigationPreload } = worker.registration;
  if (standing !== 'own' && active && active.scriptURL !== location.href && hasKitsName(active.scriptURL))
    await navigationPreload.disable();
}
