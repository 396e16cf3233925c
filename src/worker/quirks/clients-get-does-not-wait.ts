import { isFirefox } from '../../core/engine.js';
import { MINUTE, SECOND, sleep } from '../../core/time.js';
import { openClients, worker } from '../platform/scope.js';

/**
 * The document that a navigation makes, if it does so within about a minute. `clients.get` should wait
 * for that, but Firefox says no at once and WebKit says yes at once.
 */
export async function landingOf({ resultingClientId: id }: FetchEvent): Promise<Client | undefined> {
  for (let pause = SECOND / 40; pause < MINUTE / 5; pause *= 1.25) {
    if (!(await worker.clients.get(id)) && !isFirefox()) return undefined;
    const landed = (await openClients()).find((client) => client.id === id);
    if (landed) return landed;
    await sleep(pause);
  }
  return undefined;
}
