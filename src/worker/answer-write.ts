import { SECOND } from '../core/time.js';
import type { Kit } from './kit.js';
import { maySignIn } from './session-signs.js';
import { bodySignsOut } from './sign-out.js';
import { tick } from './tabs.js';

/** Notes what a write means for the session. The write itself is left to the browser. */
export async function observeWrite(kit: Kit, event: FetchEvent): Promise<void> {
  const { request, resultingClientId } = event;
  const { tabs, owner, signOut } = kit;
  const navigation = request.mode === 'navigate';
  const askedAt = tick();
  if (navigation) Object.assign(tabs.open(resultingClientId), { askedAt, response: 'write' });
  const signsOut = (navigation && signOut.announced) || (await bodySignsOut(request));
  if (signsOut) return observeSignOut(kit, event);

  await kit.loaded;
  if (!event.clientId) await tabs.present();
  const source = tabs.sourceOf(event);
  if (source && !navigation) Object.assign(source, { askedAt, swapStatus: undefined });
  const user = source?.facts?.user;
  if (!maySignIn(request, user !== undefined && user === owner.record.user)) return;
  signOut.end();
  owner.doubt(askedAt);
}

export async function observeSignOut(kit: Kit, event: FetchEvent): Promise<void> {
  const navigation = event.request.mode === 'navigate';
  // Asking for this URL again, to save the page that it gave, would sign out again.
  if (navigation) kit.tabs.open(event.resultingClientId).response = 'write';
  await Promise.all([kit.signOut.begin(), navigation && kit.signOut.follow(event)]);
  // Turbo shows the answer in the same document.
  const source = !navigation && kit.tabs.get(event.clientId);
  if (source) Object.assign(source, { askedAt: tick(), swapStatus: undefined });
}

export async function refuseWrite(kit: Kit, event: FetchEvent): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  if ((navigation && kit.signOut.announced) || (await bodySignsOut(request))) {
    event.waitUntil(observeSignOut(kit, event));
    return fetch(request);
  }
  const source = kit.tabs.sourceOf(event);
  // A hidden tab asks for no checks, so its incident may be long over.
  if (source?.source !== 'copy' && !(await kit.incidents.stillDown())) {
    event.waitUntil(observeWrite(kit, event));
    return fetch(request);
  }
  for (const [client, tab] of await kit.tabs.present()) {
    if (tab === source) kit.channel.tell(client, 'blocked', undefined);
  }
  // A 204 leaves the form on screen with its text.
  if (navigation) return new Response(null, { status: 204 });

  const { until, eta } = kit.incidents.monitor.incident;
  const wait = (until ?? eta ?? 0) - Date.now();
  const problem = {
    title: 'Service Unavailable',
    status: 503,
    detail: 'This page is read-only. The change was not sent.',
  };
  return Response.json(problem, {
    status: 503,
    headers: {
      'content-type': 'application/problem+json',
      'retry-after': String(Math.ceil((wait > 0 ? wait : kit.settings.pollInterval) / SECOND)),
    },
  });
}
