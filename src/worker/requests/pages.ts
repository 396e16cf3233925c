import { SECOND, within } from '../../core/time.js';
import { recall } from '../copies/asset-notes.js';
import * as copies from '../copies/copies.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { carriesToken, linkMaySignIn } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { capture } from '../platform/capture.js';
import { hasFailed, isHtml } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import * as endings from '../session/endings.js';
import * as site from '../site/site.js';
import { noteSetback } from '../submissions/outcomes.js';
import { Exchange, seenIn } from './exchange.js';
import { copyFor, homeFor, lastResort, signedOutNotice } from './stand-ins.js';

/** Answers a navigation, or a framework's visit that replaces the whole page. */
export async function answerPage(event: FetchEvent, document: OpenDocument): Promise<Response> {
  if (event.request.url === site.signedOutUrl()) return signedOutNotice(document);
  const down = await incidents.stillDown();
  // The worker follows the status document with no page's help.
  if (site.isLoaded) event.waitUntil(incidents.monitor.wake().then(() => site.retirement));
  const first = down && ((await copyFor(event, document)) ?? (await homeFor(event)));
  if (first) return first;

  const patienceEnds = performance.now() + site.settings.timeout;
  const exchange = new Exchange(event.request, down);
  if (!down) event.waitUntil(recall(copies.store));
  let response = await incidents.watch(exchange.response);
  if (response && !hasFailed(response)) return giveLive(event, document, exchange, response);

  await within(site.settings.timeout, site.loaded);
  const outage = response && incidents.investigate();
  if (outage) event.waitUntil(outage);
  const from = event.request.mode === 'navigate' && document.state.redirectedFrom;
  if (from && carriesToken(from)) owner.hear({ is: 'sign', at: exchange.askedAt });
  // A working backend has just redirected here, and may have signed someone else in on the way.
  const copy = from && outage && !(await outage) ? undefined : await copyFor(event, document);
  if (!copy) {
    // With nothing to show in its place, the server gets every chance.
    if (!incidents.isDown()) response ??= await incidents.untilIncident(exchange.response);
    response ??= await within(patienceEnds - performance.now(), exchange.response);
    if (response && hasFailed(response)) await (outage ?? incidents.investigate());
    if (response && !(hasFailed(response) && incidents.isDown()))
      return giveLive(event, document, exchange, response);
  }
  exchange.abandon();
  return copy ?? ((!down && (await homeFor(event))) || lastResort(event, document));
}

async function giveLive(
  event: FetchEvent,
  document: OpenDocument,
  exchange: Exchange,
  response: Response,
): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const seen = seenIn(response, request.url);
  const failed = hasFailed(response);
  if (navigation) {
    // A network error makes no document, and has the status of a redirect.
    document.note({ is: 'answered', seen: response.type === 'error' ? { ...seen, status: 502 } : seen });
    if (!failed && linkMaySignIn(request.url, response))
      owner.hear({ is: 'sign', at: document.state.askedAt ?? exchange.askedAt, signIn: true });
    endings.follow(event, document, response);
  } else {
    document.note({ is: 'fetched markup', at: exchange.askedAt, seen });
    if (response.redirected) endings.noteDetour();
  }
  if (failed && !isPrefetch(request.headers)) noteSetback();
  if (isHtml(response.headers)) {
    const name = navigation ? OWN_MARKUP : site.keyOf(response.url);
    document.hold(name, capture(response, site.settings, request.signal));
    // What is held lives in this worker's memory, so a new release has to wait until it is saved.
    if (response.ok) event.waitUntil(within(3 * SECOND, document.saving));
  }
  if (response.ok && incidents.isFailing()) event.waitUntil(incidents.monitor.hint());
  const learnt = exchange.accept(response);
  event.waitUntil(learnt);
  if (!response.ok) await within(PATIENCE, learnt);
  return response;
}
