import type { Greeting } from '../../core/protocol.js';
import { intending, newest } from '../../core/registration.js';
import type { Settings } from '../../core/settings.js';
import { givesWay, hasKitsName, standingSeen } from '../../core/standing.js';
import { trusted } from '../platform/trusted-types.js';

/** Gives nothing for a worker that does not answer as the kit. */
export type Greet = (worker: ServiceWorker, active: boolean) => Promise<Greeting | undefined>;

export interface Found {
  /** What a page does with it: talks to it, registers `worker-url` in its place, or leaves it to the site. */
  plan: 'join' | 'replace' | 'leave';
  dormant?: boolean | undefined;
}

/** The registration on exactly this scope. */
export async function registrationOn(scope: string): Promise<ServiceWorkerRegistration | undefined> {
  const registration = await navigator.serviceWorker.getRegistration(scope);
  return registration?.scope === scope ? registration : undefined;
}

export const scriptOf = (registration: ServiceWorkerRegistration): string | undefined =>
  newest(registration)?.scriptURL;

export async function lookAt(
  registration: ServiceWorkerRegistration,
  workerUrl: string,
  greet: Greet,
): Promise<Found> {
  const worker = newest(registration);
  if (!worker) return { plan: 'replace' };
  const script = worker.scriptURL;
  if (script === workerUrl && hasKitsName(script)) return { plan: 'join' };
  const { active } = registration;
  const [greeting, ofActive] = await Promise.all([
    greet(worker, worker === active),
    active && active !== worker ? greet(active, true) : undefined,
  ]);
  const standing = standingSeen(script, greeting, workerUrl);
  if (givesWay(script, standing, workerUrl)) return { plan: 'replace' };
  // A site's worker without the kit may wait for days, while the one before it serves copies.
  if (!standing && !ofActive) return { plan: 'leave' };
  return { plan: 'join', dormant: worker === active ? greeting?.dormant : (ofActive?.dormant ?? true) };
}

/** Registers in the place of the script that was `seen`. Gives nothing if another has come in between. */
export async function register(
  { workerUrl, scope }: Settings,
  seen: string | undefined,
): Promise<ServiceWorkerRegistration | undefined> {
  const attempt = intending(workerUrl, seen, async () => {
    const registration = await navigator.serviceWorker.register(trusted().createScriptURL(workerUrl), {
      scope,
    });
    // Chromium brings back an unregistered worker that a tab still has, without looking at the file.
    if (!registration.installing && !registration.waiting) await registration.update();
    await untilActive(registration, newest(registration));
    return registration;
  });
  const registration = await attempt.catch(() => registrationOn(scope));
  const script = registration && scriptOf(registration);
  return script && script !== workerUrl && script !== seen ? undefined : attempt;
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
