import { Channel, isKits } from '../../core/channel.js';
import type { Greeting, PageCalls, WorkerCalls } from '../../core/protocol.js';
import { isImported, standingOf } from '../../core/standing.js';
import { worker } from './scope.js';

// The worker that this code runs in, which may be a site's, with listeners of its own.

export const standing = standingOf(location.href, isImported(new Error().stack, location.href));

/** Listens after the site's own listeners, wherever its script imports the kit. */
export function listenLast<Type extends keyof ServiceWorkerGlobalScopeEventMap>(
  type: Type,
  listener: (event: ServiceWorkerGlobalScopeEventMap[Type]) => void,
): void {
  // Browsers note which events a worker takes while its script first runs.
  worker.addEventListener(type, listener);
  if (standing === 'own') return;
  queueMicrotask(() => {
    worker.removeEventListener(type, listener);
    worker.addEventListener(type, listener);
  });
}

/** Takes the kit's messages, which later listeners do not see, and leaves the site's alone. */
export function onMessage(
  receive: (data: unknown, client: Client) => Promise<void>,
  isDormant: () => Promise<boolean>,
): void {
  async function ping(asked: Parameters<WorkerCalls['ping']>[0] | undefined): Promise<Greeting> {
    // A page of 0.1.5 or earlier would replace or unregister any worker that answers.
    if (!asked && standing === 'guest') throw new Error("this is the site's worker");
    return { imported: standing === 'guest', dormant: asked?.active && (await isDormant()) };
  }

  const channel = new Channel<PageCalls, Client>();
  worker.addEventListener('message', (event) => {
    const { data, source } = event as { data: unknown; source: unknown };
    if (!isKits(data) || !(source instanceof Client)) return;
    event.stopImmediatePropagation();
    event.waitUntil(data.type === 'ping' ? channel.receive(data, source, { ping }) : receive(data, source));
  });
}
