import type { Settings } from '../core/settings.js';
import { trusted } from './trusted-types.js';

const newest = ({ installing, waiting, active }: ServiceWorkerRegistration): ServiceWorker | null =>
  installing ?? waiting ?? active;

function activation(worker: ServiceWorker): Promise<void> {
  return new Promise((resolve, reject) => {
    const look = (): void => {
      if (worker.state === 'activated') resolve();
      if (worker.state === 'redundant') reject(new Error('it could not be installed'));
    };
    worker.addEventListener('statechange', look);
    look();
  });
}

/** The registration of the kit's worker, made if need be. Rejects with the cause if there can be none. */
export async function findWorker(
  { workerUrl, scope }: Settings,
  isOurs: (worker: ServiceWorker) => Promise<boolean>,
): Promise<ServiceWorkerRegistration> {
  const { serviceWorker } = navigator;
  let registration = await serviceWorker.getRegistration(scope);
  let worker = registration?.scope === scope ? newest(registration) : null;
  // `register` queues behind the browser's check of the worker file, which hangs when the server does.
  if (!registration || worker?.scriptURL !== workerUrl) {
    if (worker && !(await isOurs(worker))) {
      throw new Error(
        `${scope} already has the service worker ${worker.scriptURL}, and a scope has room for one`,
      );
    }
    registration = await serviceWorker.register(trusted().createScriptURL(workerUrl), { scope });
    worker = newest(registration);
  }
  if (!registration.active && worker) await activation(worker);
  return registration;
}
