import { isDetected } from '../../core/incident.js';
import { SECOND, within } from '../../core/time.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import type { Incidents } from '../incidents/incidents.js';
import { carriesToken, linkMaySignIn } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { capture } from '../platform/capture.js';
import { hasFailed, isHtml } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import type { Endings } from '../session/endings.js';
import type { Site } from '../site/site.js';
import type { Outcomes } from '../submissions/outcomes.js';
import { seenIn, type Exchange, type Exchanges } from './exchange.js';
import type { StandIns } from './stand-ins.js';

/** Answers a navigation, or a framework's visit that replaces the whole page. */
export class PageRequests {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly incidents: Incidents,
    private readonly exchanges: Exchanges,
    private readonly standIns: StandIns,
    private readonly endings: Endings,
    private readonly outcomes: Outcomes,
  ) {}

  async answer(event: FetchEvent, document: OpenDocument): Promise<Response> {
    const { site, incidents } = this;
    const standIn = this.standIns.for(event, document);
    const notice = standIn.notice();
    if (notice) return notice;
    const down = await incidents.stillDown();
    // The worker follows the status document with no page's help.
    if (site.isLoaded) event.waitUntil(incidents.monitor.wake().then(() => site.retirement));
    const first = down && ((await standIn.copy()) ?? (await standIn.home()));
    if (first) return first;

    const patienceEnds = performance.now() + site.settings.timeout;
    const exchange = this.exchanges.begin(event, down);
    if (!down) event.waitUntil(this.exchanges.recall());
    let response = await incidents.watch(exchange.response);
    if (response && !hasFailed(response)) return this.#giveLive(event, document, exchange, response);

    await within(site.settings.timeout, site.loaded);
    const outage = response && incidents.investigate();
    if (outage) event.waitUntil(outage);
    const from = event.request.mode === 'navigate' && document.state.redirectedFrom;
    if (from && carriesToken(from)) this.owner.hear({ is: 'sign', at: exchange.askedAt });
    // A working backend has just redirected here, and may have signed someone else in on the way.
    const copy = from && outage && !(await outage) ? undefined : await standIn.copy();
    if (!copy) {
      // With nothing to show in its place, the server gets every chance.
      if (!incidents.down) response ??= await incidents.untilIncident(exchange.response);
      response ??= await within(patienceEnds - performance.now(), exchange.response);
      if (response && hasFailed(response)) await (outage ?? incidents.investigate());
      if (response && !(hasFailed(response) && incidents.down))
        return this.#giveLive(event, document, exchange, response);
    }
    exchange.abandon();
    return copy ?? ((!down && (await standIn.home())) || standIn.lastResort());
  }

  async #giveLive(
    event: FetchEvent,
    document: OpenDocument,
    exchange: Exchange,
    response: Response,
  ): Promise<Response> {
    const { site, incidents } = this;
    const { request } = event;
    const navigation = request.mode === 'navigate';
    const seen = seenIn(response, request.url);
    const failed = hasFailed(response);
    if (navigation) {
      // A network error makes no document, and has the status of a redirect.
      document.note({ is: 'answered', seen: response.type === 'error' ? { ...seen, status: 502 } : seen });
      if (!failed && linkMaySignIn(request.url, response))
        this.owner.hear({ is: 'sign', at: document.state.askedAt ?? tick(), signIn: true });
      this.endings.follow(event, document, response);
    } else {
      document.note({ is: 'fetched markup', at: exchange.askedAt, seen });
      if (response.redirected) this.endings.noteDetour();
    }
    if (failed && !isPrefetch(request.headers)) this.outcomes.noteSetback();
    if (isHtml(response.headers)) {
      document.hold(
        navigation ? OWN_MARKUP : site.keyOf(response.url),
        capture(response, site.settings, request.signal),
      );
      // What is held lives in this worker's memory, so a new release has to wait until it is saved.
      if (response.ok) event.waitUntil(within(3 * SECOND, document.saving));
    }
    if (response.ok && isDetected(incidents.monitor.incident)) event.waitUntil(incidents.monitor.hint());
    const learnt = exchange.accept(response);
    if (!response.ok) await within(PATIENCE, learnt);
    return response;
  }
}
