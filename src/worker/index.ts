import type { Announcement } from '../core/protocol.js';
import { followIncident, resumePreload, send } from './incidents/navigation-preload.js';
import { receive } from './messages/calls.js';
import { changed } from './platform/changes.js';
import { listenLast, onMessage } from './platform/host.js';
import { worker } from './platform/scope.js';
import { outlastingStorage } from './quirks/chromium-hangs-on-clear-site-data.js';
import { lacksPrompt } from './quirks/password-prompt-is-hidden.js';
import { handBack } from './quirks/no-late-decline.js';
import { answer } from './requests/requests.js';
import { inheritPreload } from './site/preload-setting.js';
import * as site from './site/site.js';
import { takeOver } from './site/take-over.js';
import { begin } from './wiring.js';

interface RoutingInstallEvent extends ExtendableEvent {
  addRoutes?(rule: object): Promise<void>;
}

let hasBegun = false;

/** At first use: until this worker is active, the one before it may still be writing. */
function beginOnce(): void {
  if (!hasBegun) begin();
  hasBegun = true;
}

const { serviceWorker } = worker as Partial<ServiceWorkerGlobalScope>;
// A worker that is woken reads its state while its first event is still on the way.
if (serviceWorker?.state === 'activated') beginOnce();
serviceWorker?.addEventListener('statechange', () => {
  if (serviceWorker.state === 'redundant') changed('storage');
});

/** A retired worker lives on in a site's. Chromium also answers a new registration with it, if a tab still has it. */
async function reviveFor(message: unknown): Promise<void> {
  const { retirement } = site;
  if (!retirement || !(message as { body?: Announcement } | null)?.body?.registered) return;
  await retirement;
  if (site.retirement === retirement) begin();
}

function safeguarded(event: FetchEvent, response: Promise<Response>): Promise<Response> {
  const { request } = event;
  return response.then(
    (given) => (lacksPrompt(request, given) ? handBack(request) : given),
    // Whatever goes wrong in the kit, the network still answers a read.
    () => send(event),
  );
}

listenLast('install', (event: RoutingInstallEvent) => {
  // Without a route, Chromium sends each navigation to the server while the worker starts, in an incident too.
  const routed = event.addRoutes?.({ condition: { requestMode: 'navigate' }, source: 'fetch-event' });
  event.waitUntil(takeOver().then(() => Promise.allSettled([routed, inheritPreload()])));
});

worker.registration.addEventListener('updatefound', () => {
  if (hasBegun && site.isLoaded) followIncident();
});

worker.addEventListener('activate', (event) => {
  event.waitUntil(worker.clients.claim());
});

listenLast('fetch', (event) => {
  beginOnce();
  const { request } = event;
  const response = answer(event);
  if (request.mode === 'navigate') resumePreload();
  if (!response) return;
  const outlasting = outlastingStorage(request, response);
  event.respondWith(request.method === 'GET' ? safeguarded(event, outlasting) : outlasting);
});

onMessage(
  async (data, client) => {
    beginOnce();
    await reviveFor(data);
    await receive(data, client);
  },
  async () => {
    beginOnce();
    await site.loadedOrLate;
    return site.isDormant();
  },
);
