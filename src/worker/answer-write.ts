import { matchesUrl } from '../core/patterns.js';
import { fieldsSignOut } from '../core/sign-out.js';
import { MINUTE, SECOND, within } from '../core/time.js';
import type { Kit } from './kit.js';
import { lands } from './landing.js';
import { fieldsOf, maySignIn } from './session-signs.js';
import { tick, type Tab } from './tabs.js';

function signsOut({ signOut }: Kit, { request }: FetchEvent, fields: URLSearchParams): boolean {
  return (request.mode === 'navigate' && signOut.announced) || fieldsSignOut(fields, new URL(request.url));
}

/** The worker does not see the answer to a form. If that is neither a redirect nor a good page, it looks for an outage. */
async function followForm(kit: Kit, event: FetchEvent, tab: Tab): Promise<void> {
  const sentAt = Date.now();
  const answered = (): boolean => kit.tabs.get(event.resultingClientId) !== tab || !!tab.unsaved;
  const landed = lands(event);
  if (await within(kit.settings.timeout, landed)) await within(SECOND / 4, tab.announced);
  if (answered() || !(await kit.incidents.investigate())) return;
  kit.noteFailedWrite(sentAt);
  // A server that was only stalled may yet apply it.
  await within(MINUTE, landed);
  if (answered()) kit.noteFailedWrite(undefined);
}

/** Notes what a write means for the session and the incident. The write itself is left to the browser. */
export async function observeWrite(
  kit: Kit,
  event: FetchEvent,
  read = fieldsOf(event.request),
): Promise<void> {
  const { request, resultingClientId } = event;
  const { tabs, owner, signOut } = kit;
  const askedAt = tick();
  const result =
    request.mode === 'navigate' &&
    Object.assign(tabs.open(resultingClientId), { askedAt, response: 'unrepeatable' });
  const fields = await read;
  if (signsOut(kit, event, fields)) return observeSignOut(kit, event);

  await kit.loaded;
  if (kit.dormant) return;
  // A worker that had just woken did not yet know the site's own patterns.
  if (matchesUrl(kit.settings.logout, new URL(request.url))) return observeSignOut(kit, event);
  if (!event.clientId) await tabs.present();
  const source = tabs.sourceOf(event);
  if (source && !result) Object.assign(source, { askedAt, swapStatus: undefined });
  const user = source?.facts?.user;
  if (maySignIn(request, fields, user !== undefined && user === owner.record.user)) {
    signOut.end();
    owner.doubt(askedAt);
  }
  if (result && source?.facts) await followForm(kit, event, result);
}

export async function observeSignOut(kit: Kit, event: FetchEvent): Promise<void> {
  const navigation = event.request.mode === 'navigate';
  // Asking for this URL again, to save the page that it gave, would sign out again.
  if (navigation) kit.tabs.open(event.resultingClientId).response = 'unrepeatable';
  const done = Promise.all([kit.signOut.begin(), navigation && kit.signOut.follow(event)]);
  await kit.loaded;
  // Turbo shows the answer in the same document, which may be sooner than the wipe ends.
  const source = !navigation && kit.tabs.get(event.clientId);
  if (source)
    Object.assign(source, { askedAt: tick(), swapStatus: undefined, signOutUrl: event.request.url });
  await done;
}

export async function refuseWrite(kit: Kit, event: FetchEvent): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const read = fieldsOf(request);
  if (signsOut(kit, event, await read)) {
    event.waitUntil(observeSignOut(kit, event));
    return fetch(request);
  }
  const source = kit.tabs.sourceOf(event);
  // A hidden tab asks for no checks, so its incident may be long over.
  if (source?.source !== 'copy' && !(await kit.incidents.stillDown())) {
    event.waitUntil(observeWrite(kit, event, read));
    return fetch(request);
  }
  for (const [client, tab] of await kit.tabs.present()) {
    if (tab === source) kit.channel.tell(client, 'blocked', { byScript: !navigation });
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
