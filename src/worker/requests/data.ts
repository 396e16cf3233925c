import { WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import { MINUTE, SECOND, sleep, within } from '../../core/time.js';
import type { Copies, Copy } from '../copies/copies.js';
import type { Saver } from '../copies/saver.js';
import { acceptOf, isExpectedType, takesWholePage } from '../copies/variants.js';
import type { OpenDocument } from '../documents/open-document.js';
import { frameworkOf, visitOf } from '../frameworks/index.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Snapshots } from '../messages/snapshots.js';
import { capture } from '../platform/capture.js';
import { hasFailed, isHtml, isWhole } from '../platform/responses.js';
import { watchReader } from '../quirks/chromium-hides-aborts.js';
import type { Endings } from '../session/endings.js';
import type { Site } from '../site/site.js';
import { seenIn, type Exchanges } from './exchange.js';

const followsLink = ({ headers }: Request): boolean => visitOf(headers) === 'link';

function markedAsWhole({ record, response }: Copy): Copy {
  const headers = new Headers([...response.headers, [WHOLE_PAGE_HEADER, '1']]);
  return { record, response: new Response(response.body, { headers }) };
}

/** Answers a GET by `fetch` or XHR. */
export class DataRequests {
  constructor(
    private readonly site: Site,
    private readonly copies: Copies,
    private readonly saver: Saver,
    private readonly incidents: Incidents,
    private readonly exchanges: Exchanges,
    private readonly endings: Endings,
    private readonly snapshots: Snapshots,
  ) {}

  async answer(event: FetchEvent, document: OpenDocument): Promise<Response> {
    const { site, incidents } = this;
    const { request } = event;
    const keep = this.#keeperFor(request, document);
    const down = await incidents.stillDown();
    const first = down && (await this.#find(request, document));
    if (first) return this.#giveCopy(event, document, first);

    const exchange = this.exchanges.begin(
      event,
      down,
      request.keepalive ? undefined : document.closed.signal,
    );
    const giveLive = (response: Response): Response => {
      const gaveUp = new AbortController();
      if (isHtml(response.headers)) {
        // The markup may replace the provider, which then speaks for this request.
        document.note({ is: 'fetched markup', at: exchange.askedAt, seen: seenIn(response, request.url) });
        if (response.redirected) this.endings.noteDetour();
        if (followsLink(request))
          document.hold(site.keyOf(response.url), capture(response, site.settings, gaveUp.signal));
      }
      event.waitUntil(within(5 * SECOND, keep(response, gaveUp.signal)));
      void exchange.accept(response);
      return isWhole(response) ? watchReader(response, gaveUp) : response;
    };

    let response = await incidents.watch(exchange.response);
    const { isCopy } = document;
    if (!response && !isCopy) response = await incidents.untilIncident(exchange.response);
    if (response && (!hasFailed(response) || request.signal.aborted || document.closed.signal.aborted))
      return giveLive(response);

    const outage = incidents.investigate();
    event.waitUntil(outage);
    if (!document.shown && (await outage)) await within(SECOND, document.announced);
    const copy = await this.#find(request, document);
    // A page says that it is a copy, so it may stand in for one that fails alone. Data would pass for live.
    const asPage = followsLink(request) && copy?.record.kind === 'page';
    if (copy && (isCopy || asPage || (await outage))) {
      if (asPage && !incidents.down) document.note({ is: 'fetched copy' });
      exchange.abandon();
      return this.#giveCopy(event, document, copy);
    }
    const framework = followsLink(request) && (await outage) && frameworkOf(request.headers);
    if (!framework) return giveLive(response ?? (await exchange.response));

    // It would show nothing for an error. A full load has the template and the fallback page behind it.
    response ??= await within(site.settings.timeout, exchange.response);
    if (response && !hasFailed(response)) return giveLive(response);
    exchange.abandon();
    return framework.loadInFull(request.url);
  }

  async #find(request: Request, { shown }: OpenDocument): Promise<Copy | undefined> {
    if (!shown) return undefined;
    const data = await this.copies.findData(request, shown);
    // A full load or a preload renews the page, but not what a framework once got at its address.
    if (!(data ? visitOf : takesWholePage)(request.headers)) return data;
    const page = await this.copies.findPage(request.url, shown.user);
    if (!page || (data && data.record.savedAt > page.record.savedAt)) return data;
    if (followsLink(request)) return markedAsWhole(page);
    return !shown.tenant || page.record.tenant === shown.tenant ? page : data;
  }

  async #giveCopy(event: FetchEvent, document: OpenDocument, { record, response }: Copy): Promise<Response> {
    const { shown } = document;
    if (this.incidents.down || document.isCopy) document.note({ is: 'given data', savedAt: record.savedAt });
    if (document.shown !== shown) await this.snapshots.publish();
    if (document.isSpinningOn(record.id)) await sleep(SECOND);
    else event.waitUntil(this.copies.store.touch(record));
    return response;
  }

  /** Data is for whoever the page named when it asked. One that was still loading may yet change the owner. */
  #keeperFor(
    request: Request,
    document: OpenDocument,
  ): (response: Response, gaveUp: AbortSignal) => Promise<void> {
    const asker = document.shown;
    const storeThen = this.copies.of(asker?.user);
    return async (response, gaveUp) => {
      if (asker && !storeThen) return;
      if (response.redirected || !isExpectedType(acceptOf(request.headers), response.headers)) return;
      const captured = await capture(response, this.site.settings, gaveUp);
      if (!captured) return;
      await within(MINUTE / 2, document.announced);
      const { user, tenant = '' } = asker ?? document.shown ?? {};
      const store = storeThen ?? this.copies.of(user);
      if (store) await this.saver.data(request, captured, { user, store }, tenant);
    };
  }
}
