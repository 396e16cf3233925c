import { SECOND, within } from '../../core/time.js';
import * as notes from '../copies/asset-notes.js';
import * as copies from '../copies/copies.js';
import { findOtherSize } from '../copies/other-sizes.js';
import { assetId } from '../copies/schema.js';
import type { CopyStore } from '../copies/store.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import { capture } from '../platform/capture.js';
import { forbidsHttpCache, hasFailed, isPrivate } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import { handBack } from '../quirks/no-late-decline.js';
import * as site from '../site/site.js';
import { Exchange } from './exchange.js';

const mayBePersonal = ({ destination }: Request, { headers }: Response): boolean =>
  destination === 'image' || isPrivate(headers) || /cookie|authorization/i.test(headers.get('vary') ?? '');

/** Answers a request for a script, style, font or image, or leaves it to the browser. */
export function answerAsset(event: FetchEvent, document: OpenDocument): Promise<Response> | undefined {
  const { shown, isCopy, state } = document;
  const url = site.keyOf(event.request.url);
  if (incidents.isDown() || state.expectsCopy || isCopy) return copyFirst(event, document, url);
  const wanted = !shown || shown.user === owner.state.user;
  return wanted && !notes.isHttpCached(url) ? watchLive(event, document, url) : undefined;
}

async function watchLive(event: FetchEvent, document: OpenDocument, url: string): Promise<Response> {
  const { request } = event;
  const exchange = new Exchange(event, false);
  const response = await exchange.response;
  // It may have been redirected to another host.
  if (response.type === 'error' && !request.signal.aborted) return handBack(request);
  if (response.type === 'opaque' || (response.ok && !forbidsHttpCache(response.headers)))
    notes.setHttpCached(url, true);
  return giveLive(event, document, exchange, response);
}

async function copyFirst(event: FetchEvent, document: OpenDocument, url: string): Promise<Response> {
  const { request } = event;
  const copy = await find(request, document, url);
  if (copy) return copy;
  const { shown } = document;
  const preloaded = shown && (await copies.findData(request, shown.user, shown.tenant));
  // A lightbox shows what a link leads to.
  if (preloaded?.record.kind === 'data' && (preloaded.record.preloadedAt ?? preloaded.record.linked))
    return preloaded.response;
  // Browsers ask for this one on their own, with every page.
  if (url === `${location.origin}/favicon.ico` && incidents.isDown()) return Response.error();
  if (!isOwn(url)) return handBack(request);

  const exchange = new Exchange(event, true);
  // One missing script on a hung server must not keep the whole page from showing.
  const hopeless = incidents.monitor.incident.phase === 'incident';
  const response = await (hopeless ? within(site.settings.timeout, exchange.response) : exchange.response);
  if (response && !hasFailed(response)) return giveLive(event, document, exchange, response);
  if (!response) exchange.abandon();
  if (!document.shown && request.destination === 'image') await within(SECOND, document.announced);
  return (await find(request, document, url)) ?? response ?? Response.error();
}

function giveLive(
  event: FetchEvent,
  document: OpenDocument,
  exchange: Exchange,
  response: Response,
): Response {
  const { url, signal } = event.request;
  document.hold(assetId(site.keyOf(url)), capture(response, site.settings, signal));
  event.waitUntil(exchange.accept(response));
  return response;
}

async function find(request: Request, { shown }: OpenDocument, url: string): Promise<Response | undefined> {
  const storeOf = (): CopyStore | undefined =>
    shown?.kind === 'fallback' ? copies.shared : copies.of((shown ?? owner.state).user);
  const store = storeOf();
  const lookUp = async (own: CopyStore): Promise<Response | undefined> =>
    (await own.cached('asset', url)) ??
    (request.destination === 'image'
      ? findOtherSize(url, [request.referrer, shown?.url ?? ''], own)
      : undefined);
  const copy = store && (await within(site.settings.timeout + SECOND, lookUp(store)));
  if (!copy || store !== storeOf() || (copy.type === 'opaque' && request.mode !== 'no-cors'))
    return undefined;
  // A page that has not said whose it is gets only what anyone could.
  return shown || !mayBePersonal(request, copy) ? copy : undefined;
}
