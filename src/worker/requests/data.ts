import { WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import { discard } from '../../core/read-body.js';
import { MINUTE, SECOND, sleep, within } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import { saveData } from '../copies/save-data.js';
import { acceptOf, isExpectedType, takesWholePage } from '../copies/variants.js';
import { seenIn } from '../documents/document-state.js';
import type { OpenDocument } from '../documents/open-document.js';
import { frameworkOf, isPageData, isPrefetch, visitOf } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { publish } from '../messages/snapshots.js';
import { capture, readAlong } from '../platform/capture.js';
import { hasFailed, isHtml, isWhole } from '../platform/responses.js';
import { watchReader } from '../quirks/chromium-hides-aborts.js';
import { noteDetour } from '../session/endings.js';
import * as site from '../site/site.js';
import { Exchange } from './exchange.js';

type Keeper = (response: Response, gaveUp: AbortSignal) => Promise<void>;

const followsLink = ({ headers }: Request): boolean => visitOf(headers) === 'link';

/** In an outage, a 404 may be the proxy's. */
const isAmiss = (response: Response): boolean => hasFailed(response) || incidents.explains(response);

/** Answers a GET by `fetch` or XHR. */
export async function answerData(event: FetchEvent, document: OpenDocument): Promise<Response> {
  const { request } = event;
  const keep = keeperFor(request, document);
  const page = followsLink(request) && request.url;
  const down = await incidents.stillDown(!!page && !isPrefetch(request.headers));
  const first = down && (await find(request, document));
  if (first) return giveCopy(event, document, first);
  if (down && page && incidents.isKnownToHang()) return withoutCopy(request, document);

  const { signal, end } = document.fetches.take(request);
  const unwanted = request.keepalive ? [signal] : [signal, document.closed.signal];
  const exchange = new Exchange(event, down, unwanted);
  void exchange.response.then(end);
  const giveLive = (response: Response): Response => {
    const gaveUp = new AbortController();
    const isDrawn = isPageData(response.headers);
    if (isHtml(response.headers) || isDrawn) {
      // The markup may replace the provider, which then speaks for this request.
      document.note({ is: 'fetched markup', at: exchange.askedAt, seen: seenIn(response, request.url) });
      if (response.redirected) noteDetour();
      if ((page || isDrawn) && isWhole(response)) {
        document.hold(site.keyOf(response.url), readAlong(response, site.settings, gaveUp.signal).whole);
        if (page) incidents.noteSuccess(request, response, exchange.elapsed);
      }
    }
    // A link's data is saved within its page.
    if (!(page && isDrawn)) event.waitUntil(within(5 * SECOND, keep(response, gaveUp.signal)));
    event.waitUntil(exchange.accept(response));
    return isWhole(response) ? watchReader(response, gaveUp) : response;
  };

  let response = await incidents.watch(exchange.response, page);
  const { isCopy } = document;
  if (!response && !isCopy && !page) response = await incidents.untilIncident(exchange.response);
  const isUnwanted = (exchange.signal ?? request.signal).aborted;
  if (response && (isUnwanted || !(page ? incidents.isTrouble : isAmiss)(response)))
    return giveLive(response);

  const outage =
    page && response
      ? incidents.judge(event, page, response).then(incidents.isDown)
      : incidents.investigate();
  event.waitUntil(outage);
  if (response?.status === 404 && !((await outage) && isAmiss(response))) return giveLive(response);
  if (!document.shown && (await outage)) await within(SECOND, document.announced);
  const copy = await find(request, document);
  // A page says that it is a copy, so it may stand in for one that fails alone. Data would pass for live.
  const asPage = page && copy?.record.kind === 'page';
  if (copy && (isCopy || asPage || (await outage))) {
    if (asPage && !incidents.isDown()) document.note({ is: 'fetched copy' });
    exchange.abandon();
    return giveCopy(event, document, copy);
  }
  if (!frameworkOf(request.headers) || !(await outage))
    return giveLive(response ?? (await exchange.response));

  response ??= await (page ? within(site.settings.timeout, exchange.response) : exchange.response);
  if (response && !isAmiss(response)) return giveLive(response);
  exchange.abandon();
  return withoutCopy(request, document);
}

/** A link to where the page is may be a poll, which must not load it over and over. */
function leadsAway(request: Request, { shown }: OpenDocument): boolean {
  const { url, referrer } = request;
  // A script may have changed the address since the page spoke. A bare origin may be a referrer policy's doing.
  const isAtReferrer = url === referrer && url !== `${location.origin}/`;
  return followsLink(request) && !isAtReferrer && (!shown || site.keyOf(shown.url) !== site.keyOf(url));
}

/**
 * A framework would show the proxy's error, or nothing. A full load has the template and the fallback
 * page behind it, and on a network error every framework leaves the page as it is.
 */
const withoutCopy = (request: Request, document: OpenDocument): Response =>
  (leadsAway(request, document) && frameworkOf(request.headers)?.loadInFull(request.url)) || Response.error();

async function find(request: Request, document: OpenDocument): Promise<copies.Copy | undefined> {
  const { shown } = document;
  if (!shown) return undefined;
  const data = await copies.findData(request, shown.user, shown.tenant);
  const takesNoMarkup = !!frameworkOf(request.headers)?.drawsFrom;
  // A full load or a preload renews the page, but not what a framework once got at its address.
  if (!(data ? visitOf : takesWholePage)(request.headers)) return data;
  if (takesNoMarkup && !leadsAway(request, document)) return data;
  const page = await copies.findPage(request.url, shown.user);
  if (!page || (data && data.record.savedAt > page.record.savedAt)) return data;
  if (!followsLink(request)) return !shown.tenant || page.record.tenant === shown.tenant ? page : data;
  if (takesNoMarkup) {
    discard(page.response);
    return { ...page, response: withoutCopy(request, document) };
  }
  const headers = new Headers([...page.response.headers, [WHOLE_PAGE_HEADER, '1']]);
  return { ...page, response: new Response(page.response.body, { headers }) };
}

async function giveCopy(event: FetchEvent, document: OpenDocument, copy: copies.Copy): Promise<Response> {
  const { record, response } = copy;
  const { shown } = document;
  if (incidents.isDown() || document.isCopy) document.note({ is: 'given data', savedAt: record.savedAt });
  if (document.shown !== shown) await publish();
  if (document.isSpinningOn(record.id)) await sleep(SECOND);
  else event.waitUntil(copies.store.touch(record));
  return response;
}

/** Data is for whoever the page named when it asked. One that was still loading may yet change the owner. */
function keeperFor(request: Request, document: OpenDocument): Keeper {
  const asker = document.shown;
  const storeThen = copies.of(asker?.user);
  return async (response, gaveUp) => {
    if (asker && !storeThen) return;
    if (
      response.redirected ||
      !isWhole(response) ||
      !isExpectedType(acceptOf(request.headers), response.headers)
    )
      return;
    const captured = await capture(response, site.settings, gaveUp);
    if (!captured) return;
    await within(MINUTE / 2, document.announced);
    const { user, tenant = '' } = asker ?? document.shown ?? {};
    const store = storeThen ?? copies.of(user);
    if (store) await saveData(request, captured, tenant, { user, store });
  };
}
