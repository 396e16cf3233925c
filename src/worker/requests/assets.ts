import { SECOND, within } from '../../core/time.js';
import type { Copies } from '../copies/copies.js';
import { assetId } from '../copies/schema.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import { capture } from '../platform/capture.js';
import { forbidsHttpCache, hasFailed, isPrivate } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import { handBack } from '../quirks/no-late-decline.js';
import type { Site } from '../site/site.js';
import type { Exchange, Exchanges } from './exchange.js';

const mayBePersonal = ({ destination }: Request, { headers }: Response): boolean =>
  destination === 'image' || isPrivate(headers) || /cookie|authorization/i.test(headers.get('vary') ?? '');

/** Answers a request for a script, style, font or image, or leaves it to the browser. */
export class AssetRequests {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly incidents: Incidents,
    private readonly exchanges: Exchanges,
  ) {}

  answer(event: FetchEvent, document: OpenDocument): Promise<Response> | undefined {
    const { shown, isCopy, state } = document;
    const url = this.site.keyOf(event.request.url);
    if (this.incidents.down || state.expectsCopy || isCopy) return this.#copyFirst(event, document, url);
    const wanted = !shown || shown.user === this.owner.user;
    return wanted && !this.copies.notes.isHttpCached(url) ? this.#watchLive(event, document, url) : undefined;
  }

  async #watchLive(event: FetchEvent, document: OpenDocument, url: string): Promise<Response> {
    const { request } = event;
    const exchange = this.exchanges.begin(event, false);
    const response = await exchange.response;
    // It may have been redirected to another host.
    if (response.type === 'error' && !request.signal.aborted) return handBack(request);
    if (response.type === 'opaque' || (response.ok && !forbidsHttpCache(response.headers)))
      this.copies.notes.setHttpCached(url, true);
    return this.#giveLive(request, document, exchange, response);
  }

  async #copyFirst(event: FetchEvent, document: OpenDocument, url: string): Promise<Response> {
    const { request } = event;
    const copy = await this.#find(request, document, url);
    if (copy) return copy;
    const preloaded = document.shown && (await this.copies.findData(request, document.shown));
    if (preloaded?.record.preloadedAt) return preloaded.response;
    // Browsers ask for this one on their own, with every page.
    if (url === `${location.origin}/favicon.ico` && this.incidents.down) return Response.error();
    if (!isOwn(url)) return handBack(request);

    const exchange = this.exchanges.begin(event, true);
    // One missing script on a hung server must not keep the whole page from showing.
    const hopeless = this.incidents.monitor.incident.phase === 'incident';
    const response = await (hopeless
      ? within(this.site.settings.timeout, exchange.response)
      : exchange.response);
    if (response && !hasFailed(response)) return this.#giveLive(request, document, exchange, response);
    if (!response) exchange.abandon();
    if (!document.shown && request.destination === 'image') await within(SECOND, document.announced);
    return (await this.#find(request, document, url)) ?? response ?? Response.error();
  }

  #giveLive(
    { url, signal }: Request,
    document: OpenDocument,
    exchange: Exchange,
    response: Response,
  ): Response {
    document.hold(assetId(this.site.keyOf(url)), capture(response, this.site.settings, signal));
    void exchange.accept(response);
    return response;
  }

  async #find(request: Request, { shown }: OpenDocument, url: string): Promise<Response | undefined> {
    const { copies } = this;
    const storeOf = (): typeof copies.shared | undefined =>
      shown?.kind === 'fallback' ? copies.shared : copies.of(shown ? shown.user : this.owner.user);
    const store = storeOf();
    const copy = store && (await within(this.site.settings.timeout + SECOND, store.cached('asset', url)));
    if (!copy || store !== storeOf() || (copy.type === 'opaque' && request.mode !== 'no-cors'))
      return undefined;
    // A page that has not said whose it is gets only what anyone could.
    return shown || !mayBePersonal(request, copy) ? copy : undefined;
  }
}
