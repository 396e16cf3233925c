import { SECOND } from '../core/time.js';
import { fieldsOf } from './form-fields.js';
import type { Kit } from './kit.js';
import { observeSignOut, signsOut } from './observe-sign-out.js';
import { observeWrite } from './observe-write.js';

/** Answers a write from a read-only page without sending it, unless it signs out or the incident is over. */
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
    if (tab === source) kit.channel.tell(client, 'blocked', { byScript: !navigation, url: request.url });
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
