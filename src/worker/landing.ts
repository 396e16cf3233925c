import { isFirefox } from '../core/engine.js';
import { MINUTE, SECOND, sleep } from '../core/time.js';
import { worker } from './scope.js';

/** The document that a navigation makes, if it comes within a minute. Firefox does not wait for one by itself. */
export async function landing({ resultingClientId }: FetchEvent): Promise<Client | undefined> {
  for (let pause = SECOND / 40; pause < MINUTE / 5; pause *= 1.25) {
    const client = await worker.clients.get(resultingClientId);
    if (client || !isFirefox()) return client;
    await sleep(pause);
  }
  return undefined;
}
