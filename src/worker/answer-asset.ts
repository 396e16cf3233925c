import { SECOND, within } from '../core/time.js';
import { capture } from './capture.js';
import { findData } from './find-copy.js';
import { handBack } from './hand-back.js';
import { heedAnswer } from './heed-answer.js';
import type { Kit } from './kit.js';
import { forbidsHttpCache, hasFailed, isPrivate } from './response-kinds.js';
import { assetId } from './schema.js';
import { isOwn } from './scope.js';
import { send } from './send.js';
import type { Tab } from './tab.js';
import { tick } from './tick.js';

/** Answers a request for a script, style, font or image, or leaves it to the browser. */
export function answerAsset(kit: Kit, event: FetchEvent, tab: Tab): Promise<Response> | undefined {
  const url = kit.keyOf(event.request.url);
  if (kit.incidents.down || tab.expectsCopy || tab.source === 'copy') return copyFirst(kit, event, tab, url);
  const wanted = !tab.facts || kit.owner.is(tab.facts.user);
  return wanted && !kit.httpCached.has(url) ? watchLive(kit, event, tab, url) : undefined;
}

function giveLive(kit: Kit, event: FetchEvent, tab: Tab, url: string, response: Response): Response {
  tab.hold(assetId(url), capture(response, kit.settings, event.request.signal));
  event.waitUntil(heedAnswer(kit, url, response, tick()));
  return response;
}

async function watchLive(kit: Kit, event: FetchEvent, tab: Tab, url: string): Promise<Response> {
  const { request } = event;
  const response = await send(request, false).response;
  // It may have been redirected to another host.
  if (response.type === 'error' && !request.signal.aborted) return handBack(request);
  if (response.type === 'opaque' || (response.ok && !forbidsHttpCache(response.headers)))
    kit.httpCached.set(url, true);
  return giveLive(kit, event, tab, url, response);
}

async function findAsset(
  kit: Kit,
  request: Request,
  { facts }: Tab,
  url: string,
): Promise<Response | undefined> {
  const store = facts?.fallback ? kit.commons : kit.copies;
  const copy = await within(kit.settings.timeout + SECOND, store.cached('asset', url));
  if (!copy || (copy.type === 'opaque' && request.mode !== 'no-cors')) return undefined;
  if (facts) return facts.fallback || kit.owner.is(facts.user) ? copy : undefined;
  // A page that has not said whose it is gets only what anyone could.
  const personal =
    request.destination === 'image' ||
    isPrivate(copy.headers) ||
    /cookie|authorization/i.test(copy.headers.get('vary') ?? '');
  return personal || !kit.owner.trusted ? undefined : copy;
}

async function copyFirst(kit: Kit, event: FetchEvent, tab: Tab, url: string): Promise<Response> {
  const { request } = event;
  const copy = await findAsset(kit, request, tab, url);
  if (copy) return copy;
  const preloaded = tab.facts && (await findData(kit, request, tab.facts.user, tab.facts.tenant));
  if (preloaded?.record.preloadedAt) return preloaded.response;
  // Browsers ask for this one on their own, with every page.
  if (url === `${location.origin}/favicon.ico` && kit.incidents.down) return Response.error();

  if (!isOwn(url)) return handBack(request);

  const attempt = send(request, true);
  // One missing script on a hung server must not keep the whole page from showing.
  const hopeless = kit.incidents.monitor.incident.phase === 'incident';
  const response = await (hopeless ? within(kit.settings.timeout, attempt.response) : attempt.response);
  if (response && !hasFailed(response)) return giveLive(kit, event, tab, url, response);
  if (!response) attempt.abandon();
  if (!tab.facts && request.destination === 'image') await within(SECOND, tab.announced);
  return (await findAsset(kit, request, tab, url)) ?? response ?? Response.error();
}
