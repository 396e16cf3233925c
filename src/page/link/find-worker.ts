import type { Settings } from '../../core/settings.js';
import { trusted } from '../platform/trusted-types.js';

const newest = ({ installing, waiting, active }: ServiceWorkerRegistration): ServiceWorker | null =>
  installing ?? waiting ?? active;

/** The registration on exactly this scope. */
export async function registrationOn(scope: string): Promise<ServiceWorkerRegistration | undefined> {
  const registration = await navigator.serviceWorker.getRegistration(scope);
  return registration?.scope === scope ? registration : undefined;
}

export const scriptOf = (registration: ServiceWorkerRegistration): string | undefined =>
  newest(registration)?.scriptURL;

/** Whether a registration is the kit's: at the kit's URL, or at an earlier one and answering as the kit. */
export async function isOurs(
  registration: ServiceWorkerRegistration,
  { workerUrl }: Settings,
  ping: (worker: ServiceWorker) => Promise<unknown>,
): Promise<boolean> {
  const worker = newest(registration);
  if (!worker || new URL(worker.scriptURL).pathname === new URL(workerUrl).pathname) return true;
  return ping(worker).then(
    () => true,
    () => false,
  );
}

export async function register({ workerUrl, scope }: Settings): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register(trusted().createScriptURL(workerUrl), {
    scope,
  });
  // Chromium brings back an unregistered worker that a tab still has, without looking at the file.
  if (!registration.installing && !registration.waiting) await registration.update();
  await untilActive(registration, newest(registration));
  return registration;
}

export function untilActive(
  registration: ServiceWorkerRegistration,
  worker = registration.active ?? newest(registration),
): Promise<void> {
  return new Promise((resolve, reject) => {
    let installed = false;
    const look = (): void => {
      installed ||= !!registration.active;
      // The safety worker is gone again as soon as it is active, and says so itself.
      if (worker?.state === 'activated' || (installed && worker?.state === 'redundant')) resolve();
      else if (!worker || worker.state === 'redundant') reject(new Error('it could not be installed'));
    };
    worker?.addEventListener('statechange', look);
    look();
  });
}
