import { KIT } from './channel.js';
import { SECOND, within } from './time.js';

// A scope has one registration, which the site may share. Its push subscription ends with it.

export const newest = ({ installing, waiting, active }: ServiceWorkerRegistration): ServiceWorker | null =>
  installing ?? waiting ?? active;

const intentionTo = (script: string): string => `${KIT} registers ${script} over `;

/**
 * A page cannot see a registration that is still queued, and `register` replaces whatever it finds. So the page
 * says by a lock what it means to replace, and the new worker compares that with what is there.
 */
export async function intending<T>(script: string, seen = '', register: () => Promise<T>): Promise<T> {
  return navigator.locks.request(intentionTo(script) + seen, { mode: 'shared' }, register);
}

/** Whether the installing `script` would replace a worker that the page which registers it has not seen. */
export async function overtakes(
  script: string,
  { waiting, active }: ServiceWorkerRegistration,
): Promise<boolean> {
  const present = (waiting ?? active)?.scriptURL;
  if (!present || present === script) return false;
  const { held = [] } = await navigator.locks.query();
  const intentions = held.filter(({ name }) => name?.startsWith(intentionTo(script)));
  return intentions.length > 0 && !intentions.some(({ name }) => name === intentionTo(script) + present);
}

async function mayBeSubscribed({ pushManager }: Partial<ServiceWorkerRegistration>): Promise<boolean> {
  if (!pushManager) return false;
  const subscription = pushManager.getSubscription().catch(() => null);
  return (await within(2 * SECOND, subscription)) !== null;
}

/** Unregisters the kit's own `script`, unless the site has come to use the registration. */
export async function unregisterOwn(registration: ServiceWorkerRegistration, script: string): Promise<void> {
  // An update waits its turn behind a registration that the site has asked for, which shows only then.
  const looked = Promise.all([mayBeSubscribed(registration), registration.update().catch(String)]);
  const unregistered = looked.then(
    ([subscribed]) => !subscribed && newest(registration)?.scriptURL === script && registration.unregister(),
  );
  // The browser's check of the worker file hangs when the server does.
  await within(2 * SECOND, unregistered);
}
