import { answerAsset } from './answer-asset.js';
import { answerData } from './answer-data.js';
import { answerPage } from './answer-page.js';
import { handBack, wasHandedBack } from './hand-back.js';
import type { Kit } from './kit.js';
import { observeSignOut } from './observe-sign-out.js';
import { observeWrite } from './observe-write.js';
import { refuseWrite } from './refuse-write.js';
import { route, type Route } from './route.js';
import { endsSession } from './sign-in.js';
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

/** The response to a request, or `undefined` to leave it to the browser. */
export function answer(kit: Kit, event: FetchEvent, waited = false): Promise<Response> | undefined {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const sender = kit.tabs.sourceOf(event);
  const source = sender?.facts && !kit.looksAfter(sender.facts) ? undefined : sender;

  switch (choose(kit, event, source, waited)) {
    case 'wait':
      return kit.loadedOrLate.then(() => answer(kit, event, true) ?? passOn(request));
    case 'page': {
      const tab = navigation ? kit.tabs.open(event.resultingClientId) : source;
      return tab && answerPage(kit, event, tab);
    }
    case 'asset':
      return source && answerAsset(kit, event, source);
    case 'data':
      return source && answerData(kit, event, source);
    case 'refuse':
      return refuseWrite(kit, event);
    case 'write':
      event.waitUntil(observeWrite(kit, event));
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
