import { isFirefox } from '../core/engine.js';
import { MINUTE, SECOND, sleep } from '../core/time.js';
import { worker } from './scope.js';

/**
 * Whether a navigation makes a document, within about a minute. `clients.get` should wait for that, but
 * Firefox says no at once and WebKit says yes at once.
 */
export async function lands({ resultingClientId: id }: FetchEvent): Promise<boolean> {
  for (let pause = SECOND / 40; pause < MINUTE / 5; pause *= 1.25) {
    if (!(await worker.clients.get(id)) && !isFirefox()) return false;
    const clients = await worker.clients.matchAll({ includeUncontrolled: true });
    if (clients.some((client) => client.id === id)) return true;
    await sleep(pause);
  }
  return false;
}
