import { borrowPreload } from '../../core/borrow-preload.js';
import type { Greeting } from '../../core/protocol.js';
import { newest, unregisterOwn } from '../../core/registration.js';
import type { Settings } from '../../core/settings.js';
import { standingSeen } from '../../core/standing.js';
import { wipeStorage } from '../../core/wipe-storage.js';

/** Puts a site's own registration back as it was before the kit was in it. */
const returnPreload = ({ navigationPreload }: ServiceWorkerRegistration): Promise<unknown> =>
  borrowPreload(navigationPreload, undefined).catch(String);

/** Leaves the scope to a site's worker, which may once have had the kit in it. Gives the reason. */
export function giveWayTo(registration: ServiceWorkerRegistration): string {
  void returnPreload(registration);
  const script = newest(registration)?.scriptURL ?? '';
  return `${registration.scope} already has the service worker ${script}, and a scope has room for one. Have that one import the kit's with importScripts()`;
}

export interface Dismissed {
  registration: ServiceWorkerRegistration;
  script: string;
  greeting: Greeting | undefined;
}

/** Does for the kill switch all that the worker should have done, since that may be the broken part. */
export async function sweepUp({ scope, workerUrl }: Settings, worker: Dismissed | undefined): Promise<void> {
  if (worker) {
    const { registration, script, greeting } = worker;
    await (standingSeen(script, greeting, workerUrl) === 'own'
      ? unregisterOwn(registration, script)
      : returnPreload(registration));
  }
  await wipeStorage(scope);
}
