import { isSafari } from '../core/engine.js';
import { matchesUrl } from '../core/patterns.js';
import { SECOND } from '../core/time.js';
import { answerAsset } from './answer-asset.js';
import { answerData } from './answer-data.js';
import { answerPage } from './answer-page.js';
import { answerWrite } from './answer-write.js';
import { handBack, wasHandedBack } from './hand-back.js';
import type { Kit } from './kit.js';
import { observeSignOut } from './observe-sign-out.js';
import { observeWrite } from './observe-write.js';
import { route, type Route } from './route.js';
import { isOwn } from './scope.js';
import { endsSession } from './sign-in.js';
import type { AnnouncedForm } from './submissions/expected-forms.js';
import type { Tab } from './tab.js';

/** Does what the browser would have done. A page may send `Clear-Site-Data`, and an image may redirect to another host. */
async function passOn(request: Request): Promise<Response> {
  if (request.mode === 'navigate') return handBack(request);
  return fetch(request).catch(() => (request.mode === 'no-cors' ? handBack(request) : Response.error()));
}

/** A route that takes the request, as opposed to watching it go by. */
const ANSWERED = /^(wait|page|asset|data)$/;

function choose(kit: Kit, event: FetchEvent, source: Tab | undefined, waited: boolean): Route {
  const { request, resultingClientId } = event;
  const way = route(request, {
    settings: kit.settings,
    phase: kit.isLoaded || waited ? kit.incidents.monitor.incident.phase : undefined,
    source: source?.expectsCopy && request.method === 'GET' ? 'copy' : source?.source,
    sessionEnding:
      kit.signOut.underWay || (!!kit.tabs.redirectedFrom(resultingClientId) && endsSession(request.url)),
  });
  if (kit.dormant) return way === 'sign-out' && !kit.retirement ? way : 'leave';
  return ANSWERED.test(way) && wasHandedBack(request) ? 'leave' : way;
}

/** A page announces its form before sending it, but the two take different ways here, most of all to a sleeping worker. */
function mayOutrunAnnouncement(kit: Kit, event: FetchEvent): boolean {
  const { request, clientId } = event;
  if (!(clientId || isOwn(request.referrer)) || isSafari() || wasHandedBack(request)) return false;
  const source = kit.tabs.sourceOf(event);
  if (choose(kit, event, source, false) !== 'write' || kit.signOut.announced) return false;
  const bypassed = matchesUrl(kit.settings.bypass, new URL(request.url));
  return !kit.isLoaded || (!!source?.facts && kit.looksAfter(source.facts) && !bypassed);
}

/** The response to a request, or `undefined` to leave it to the browser. */
export function answer(kit: Kit, event: FetchEvent): Promise<Response> | undefined {
  const { request, resultingClientId } = event;
  if (request.mode !== 'navigate') return respond(kit, event);
  kit.outcomes.passed(request);
  const trail = kit.trails.to(resultingClientId);
  if (request.method !== 'GET') {
    // After a 307, the same form goes on to another address.
    const form = trail?.form ?? kit.expectedForms.take(request);
    if (form || !mayOutrunAnnouncement(kit, event)) return respond(kit, event, form);
    return kit.loadedOrLate.then(async () => {
      // Now that the state is read, a page with no provider need not wait.
      const late = await kit.expectedForms.waitFor(
        request,
        mayOutrunAnnouncement(kit, event) ? SECOND / 2 : 0,
      );
      return (late && respond(kit, event, late)) || handBack(request);
    });
  }
  const response = respond(kit, event);
  return trail ? trail.hop(event, response, () => kit.tabs.get(resultingClientId)?.facts) : response;
}

function respond(
  kit: Kit,
  event: FetchEvent,
  form?: AnnouncedForm,
  waited = false,
): Promise<Response> | undefined {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const sender = form ? kit.tabs.get(form.client.id) : kit.tabs.sourceOf(event);
  const source = sender?.facts && !kit.looksAfter(sender.facts) ? undefined : sender;

  switch (choose(kit, event, source, waited)) {
    case 'wait':
      return kit.loadedOrLate.then(() => respond(kit, event, form, true) ?? passOn(request));
    case 'page': {
      const tab = navigation ? kit.tabs.open(event.resultingClientId) : source;
      return tab && answerPage(kit, event, tab);
    }
    case 'asset':
      return source && answerAsset(kit, event, source);
    case 'data':
      return source && answerData(kit, event, source);
    case 'refuse':
      return answerWrite(kit, event, form);
    case 'write':
      if (form?.passOn && !wasHandedBack(request)) return answerWrite(kit, event, form);
      event.waitUntil(observeWrite(kit, event, form));
      return undefined;
    case 'sign-out':
      event.waitUntil(observeSignOut(kit, event));
      return undefined;
    case 'leave':
      if (navigation && !kit.dormant) noteUnanswered(kit, event);
      return undefined;
  }
}

function noteUnanswered({ tabs, signOut }: Kit, event: FetchEvent): void {
  if (!signOut.underWay && !tabs.get(event.resultingClientId)) return;
  // What the worker saw of an earlier hop says nothing of the page that comes now.
  tabs.open(event.resultingClientId);
  if (signOut.underWay) event.waitUntil(signOut.follow(event));
}
