import { answerAsset } from './answer-asset.js';
import { answerData } from './answer-data.js';
import { answerPage } from './answer-page.js';
import { observeSignOut, observeWrite, refuseWrite } from './answer-write.js';
import { handBack, wasHandedBack } from './hand-back.js';
import type { Kit } from './kit.js';
import { route } from './route.js';

/** Does what the browser would have done. An image may redirect to another host. */
const passOn = (request: Request): Promise<Response> =>
  request.mode === 'no-cors'
    ? fetch(request).catch(() => handBack(request))
    : fetch(request).catch(() => Response.error());

/** The response to a request, or `undefined` to leave it to the browser. */
export function answer(kit: Kit, event: FetchEvent, waited = false): Promise<Response> | undefined {
  if (kit.dormant) return undefined;
  const { request } = event;
  const navigation = request.mode === 'navigate';
  if (request.method === 'GET' && !navigation && wasHandedBack(request)) return undefined;
  const sender = kit.tabs.sourceOf(event);
  const source = sender?.facts && !kit.looksAfter(sender.facts) ? undefined : sender;
  const way = route(request, {
    settings: kit.settings,
    phase: kit.isLoaded || waited ? kit.incidents.monitor.incident.phase : undefined,
    source: source?.expectsCopy && request.method === 'GET' ? 'copy' : source?.source,
    signingOut: kit.signOut.underWay,
  });

  switch (way) {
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
      if (navigation && kit.signOut.underWay) {
        kit.tabs.open(event.resultingClientId);
        event.waitUntil(kit.signOut.follow(event));
      }
      return undefined;
  }
}
