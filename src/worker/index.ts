import { answer } from './answer.js';
import { calls } from './calls.js';
import { Kit } from './kit.js';
import { worker } from './scope.js';

interface RoutingInstallEvent extends ExtendableEvent {
  addRoutes?(rule: object): Promise<void>;
}

// Made at first use: until this worker is active, the one before it may still be writing.
let instance: Kit | undefined;
const kit = (): Kit => (instance ??= new Kit(worker.registration.scope, calls));

worker.addEventListener('install', (event: RoutingInstallEvent) => {
  void worker.skipWaiting();
  // Without a route, Chromium sends each navigation to the server as well while the worker starts.
  const routed = event.addRoutes?.({ condition: { requestMode: 'navigate' }, source: 'fetch-event' });
  event.waitUntil(Promise.allSettled([routed]));
});

worker.addEventListener('activate', (event) => {
  event.waitUntil(worker.clients.claim());
});

worker.addEventListener('fetch', (event) => {
  const response = answer(kit(), event);
  // Whatever goes wrong in the kit, the network still answers a read.
  if (response)
    event.respondWith(event.request.method === 'GET' ? response.catch(() => fetch(event.request)) : response);
});

worker.addEventListener('message', (event) => {
  const { data, source } = event as { data: unknown; source: unknown };
  if (!(source instanceof Client)) return;
  const { loaded, channel, preloader } = kit();
  // A preload that the message started keeps the worker running.
  event.waitUntil(loaded.then(() => channel.receive(data, source)).then(() => preloader.idle));
});
