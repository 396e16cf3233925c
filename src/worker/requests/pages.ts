import { SECOND, within } from '../../core/time.js';
import { recall } from '../copies/asset-notes.js';
import * as copies from '../copies/copies.js';
import { seenIn } from '../documents/document-state.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { takeInsistence } from '../incidents/insistence.js';
import { switched } from '../incidents/navigation-preload.js';
import { carriesToken, linkMaySignIn } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { readAlong } from '../platform/capture.js';
import { hasFailed, isHtml, isWhole } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import * as endings from '../session/endings.js';
import * as site from '../site/site.js';
import { noteSetback } from '../submissions/outcomes.js';
import { Exchange } from './exchange.js';
import { watchForStall } from './stalls.js';
import { copyFor, lastResort, otherFor, signedOutNotice, takePreference, wayBack } from './stand-ins.js';

/** One request for a page. */
interface Visit {
  event: FetchEvent;
  document: OpenDocument;
  exchange: Exchange;
  /** What comes of it is evidence, as that of a frame is not. A framework may show a prefetch with no further request. */
  isWitness: boolean;
  insisted: boolean;
}

/** Answers a navigation, or a framework's visit that replaces the whole page. */
export async function answerPage(event: FetchEvent, document: OpenDocument): Promise<Response> {
  const { url, mode, headers, destination } = event.request;
  if (url === site.signedOutUrl()) return signedOutNotice(document);
  const isWitness = !destination.endsWith('frame');
  const byPerson = isWitness && !isPrefetch(headers);
  const insisted = byPerson && (takeInsistence() || (mode === 'navigate' && !!document.state.insisted));
  if (insisted && mode === 'navigate') document.note({ is: 'insisted' });
  const down = !insisted && (await incidents.stillDown(byPerson));
  // The worker follows the status document with no page's help.
  if (site.isLoaded) event.waitUntil(incidents.monitor.wake().then(() => site.retirement));
  const first =
    (takePreference(url) || down) && ((await copyFor(event, document)) ?? (await otherFor(event, document)));
  if (first) return first;
  if (down && incidents.isKnownToHang()) return lastResort(event, document);

  const exchange = new Exchange(event, down);
  const visit = { event, document, exchange, isWitness, insisted };
  if (!down) event.waitUntil(recall(copies.store));
  const response = await (insisted
    ? exchange.response
    : incidents.watch(exchange.response, isWitness && url));
  if (response && !incidents.isTrouble(response)) return giveLive(visit, response);
  const given = await answerInTrouble(visit, response);
  // Or the next view would reach the server too.
  await within(PATIENCE, switched);
  return given;
}

/** For a page that has failed, or with no `response`, stays silent. */
async function answerInTrouble(visit: Visit, response: Response | undefined): Promise<Response> {
  const { event, document, exchange } = visit;
  await within(site.settings.timeout, site.loaded);
  const from = event.request.mode === 'navigate' ? document.state.redirectedFrom : undefined;
  if (from && carriesToken(from)) owner.hear({ is: 'sign', at: exchange.askedAt });
  const judged = response && judge(visit, response, from);
  // A 404 may be real. A backend that has just redirected here works, and may have signed someone else in on the way.
  const needsOutage = !!response && (response.status === 404 || !!from);
  if (needsOutage) await judged;
  const mayStandIn = !response || !needsOutage || incidents.explains(response);
  const copy = mayStandIn && ((await copyFor(event, document)) ?? (await wayBack(from)));
  if (!copy) {
    // With nothing to show in its place, the server gets every chance.
    if (!incidents.isDown()) response ??= await incidents.untilIncident(exchange.response);
    response ??= await within(incidents.monitor.patience - exchange.elapsed, exchange.response);
    if (!response) await incidents.noteFailure(event.request.url, 'silence');
    else await (judged ?? judge(visit, response, from));
    if (response && !incidents.explains(response)) return giveLive(visit, response);
  }
  exchange.abandon();
  return copy || ((await otherFor(event, document)) ?? lastResort(event, document));
}

async function judge(
  { event, isWitness }: Visit,
  response: Response,
  from: string | undefined,
): Promise<void> {
  if (isWitness) return incidents.judge(event, from ?? event.request.url, response);
  if (!hasFailed(response)) return;
  const outage = incidents.investigate();
  event.waitUntil(outage);
  await outage;
}

async function giveLive(visit: Visit, response: Response): Promise<Response> {
  const { event, document, exchange, isWitness, insisted } = visit;
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const seen = seenIn(response, request.url);
  const failed = hasFailed(response);
  if (navigation) {
    // A network error makes no document, and has the status of a redirect.
    const status = response.type === 'error' ? 502 : seen.status;
    document.note({ is: 'answered', seen: { ...seen, status, framed: !isWitness } });
    if (!failed && linkMaySignIn(request.url, response))
      owner.hear({ is: 'sign', at: document.state.askedAt ?? exchange.askedAt, signIn: true });
    endings.follow(event, document, response);
  } else {
    document.note({ is: 'fetched markup', at: exchange.askedAt, seen });
    if (response.redirected) endings.noteDetour();
  }
  if (failed && !isPrefetch(request.headers)) noteSetback();
  if (isWhole(response) && isHtml(response.headers)) {
    const reading = readAlong(response, site.settings, request.signal);
    document.hold(navigation ? OWN_MARKUP : site.keyOf(response.url), reading.whole);
    // What is held lives in this worker's memory, so a new release has to wait until it is saved.
    event.waitUntil(within(3 * SECOND, document.saving));
    if (isWitness) incidents.noteSuccess(request, response, exchange.elapsed, insisted);
    if (isWitness && event.resultingClientId && !insisted)
      event.waitUntil(watchForStall(request.url, document, reading));
  }
  const learnt = exchange.accept(response);
  event.waitUntil(learnt);
  if (!response.ok) await within(PATIENCE, learnt);
  return response;
}
