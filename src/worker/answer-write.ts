import { REFUSED_HEADER } from '../core/protocol.js';
import { SECOND } from '../core/time.js';
import { fieldsOf } from './form-fields.js';
import { handBack } from './hand-back.js';
import type { Kit } from './kit.js';
import { observeSignOut, signsOut } from './observe-sign-out.js';
import { observeWrite } from './observe-write.js';
import { isAuthentic, type AnnouncedForm } from './submissions/expected-forms.js';
import { keepPage, passOn } from './submissions/pass-on.js';

function refusal(wait: number): Response {
  const problem = {
    title: 'Service Unavailable',
    status: 503,
    detail: 'This page is read-only. The change was not sent.',
  };
  return Response.json(problem, {
    status: 503,
    headers: {
      'content-type': 'application/problem+json',
      'retry-after': String(Math.ceil(wait / SECOND)),
      [REFUSED_HEADER]: '1',
    },
  });
}

/** Answers an announced form, or a write from a read-only page. The second is sent only if it signs out. */
export async function answerWrite(kit: Kit, event: FetchEvent, form?: AnnouncedForm): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const read = fieldsOf(request);
  if (form?.passOn && !(await isAuthentic(form, request))) return handBack(request);
  if (signsOut(kit, event, await read)) {
    event.waitUntil(observeSignOut(kit, event));
    return fetch(request);
  }
  await kit.loadedOrLate;
  const source = form ? kit.tabs.get(form.client.id) : kit.tabs.sourceOf(event);
  // A hidden tab asks for no checks, so its incident may be long over.
  if (source?.source !== 'copy' && !(await kit.incidents.stillDown())) {
    event.waitUntil(observeWrite(kit, event, form, read));
    if (!form?.passOn) return navigation ? handBack(request) : fetch(request);
    return passOn(event, kit.trails.begin(event, form), () => kit.incidents.investigate());
  }
  // A page of 0.1 gives its form no id.
  if (form?.id) return keepPage(kit.trails.begin(event, form), 'not sent');
  for (const [client, tab] of await kit.tabs.present()) {
    if (tab === source) kit.channel.tell(client, 'blocked', { byScript: !navigation, url: request.url });
  }
  if (navigation) return keepPage(undefined, 'not sent');
  const { until, eta } = kit.incidents.monitor.incident;
  const wait = (until ?? eta ?? 0) - Date.now();
  return refusal(wait > 0 ? wait : kit.settings.pollInterval);
}
