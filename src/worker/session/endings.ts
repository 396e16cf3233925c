import { credentialIn } from '../../core/outcome.js';
import { SECOND, sleep, within } from '../../core/time.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import { endsSession, leadsToFile, placeOf } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { markupOf, providerIn } from '../platform/markup.js';
import { hasFailed, isPage } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { landingOf } from '../quirks/clients-get-does-not-wait.js';

/** A page that comes this soon after a write or a script's redirect is taken for its result. */
const AFTERMATH = 5 * SECOND;
/** How long a page that the worker cannot read has to speak, and a redirect to come back into sight. */
const SILENCE = 1.5 * SECOND;

/** The rule that needs no words: a redirect or a write that ends on a page without the provider is a doubt. */
export class Endings {
  #detourAt = -Infinity;
  /** Judges the latest navigation at once, by what is known so far. */
  #judgeNow: (() => Promise<unknown>) | undefined;

  constructor(
    private readonly owner: Owner,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** Something was written, or a script's request for a page was redirected. */
  noteDetour(): void {
    this.#detourAt = performance.now();
  }

  /** Whether a redirect or a write has led to what a document shows. */
  isIndirect({ state }: OpenDocument): boolean {
    return !!state.redirected || !!state.byWrite || performance.now() - this.#detourAt < AFTERMATH;
  }

  /** To be awaited before a copy is opened. */
  async settled(): Promise<void> {
    if (this.#judgeNow) await within(PATIENCE, this.#judgeNow());
  }

  /** Follows a navigation to its end. Without a `response`, the browser fetches it by itself. */
  follow(event: FetchEvent, document: OpenDocument, response?: Response): void {
    if (event.request.destination !== 'document' || this.owner.user === '') return;
    if (response?.type === 'opaqueredirect') return this.#followRedirect(event, document);
    if (!this.isIndirect(document)) return;
    if (!response) void this.#listen(event, document);
    else if (isPage(response) && !hasFailed(response)) this.#read(event, document, response);
  }

  /** A swap has taken the provider away. */
  left(document: OpenDocument): void {
    if (this.isIndirect(document)) this.#end(document, 'page');
    else document.note({ is: 'foreign' });
  }

  #read({ request }: FetchEvent, document: OpenDocument, response: Response): void {
    const judged = markupOf(response).then((markup) => {
      if (markup !== undefined && !providerIn(markup))
        this.#end(document, placeOf(request.url, credentialIn(markup), !!document.state.redirected));
    });
    this.#judgeNow = () => judged;
  }

  async #listen(event: FetchEvent, document: OpenDocument): Promise<void> {
    if (document.state.redirected && endsSession(event.request.url)) return this.#end(document, 'sign-in');
    const landed = await landingOf(event);
    if (landed) await within(SILENCE, document.announced);
    // The browser does not say whether it is a proxy's error page.
    if (landed && this.#isSilent(document)) await this.incidents.seemsToAnswer();
    if (landed && this.#isSilent(document)) this.#end(document, placeOf(landed.url, undefined, true));
  }

  /** A redirect that does not come back is a download if the page stays, and else a trip to another site. */
  #followRedirect(event: FetchEvent, document: OpenDocument): void {
    if (leadsToFile(event.request.url)) return;
    const source = this.documents.sourceOf(event);
    const judge = async (): Promise<void> => {
      if (!this.#isSilent(document)) return;
      const stays = (await this.documents.present()).some(([{ visibilityState }, open]) =>
        source ? open === source : visibilityState === 'visible',
      );
      if (!stays && this.#isSilent(document)) this.#end(document, 'elsewhere');
    };
    this.#judgeNow = judge;
    void sleep(SILENCE)
      .then(judge)
      .then(() => this.#judgeNow === judge && (this.#judgeNow = undefined));
  }

  #isSilent(document: OpenDocument): boolean {
    return this.documents.get(document.id) === document && document.state.content.kind === 'loading';
  }

  #end(document: OpenDocument, place: 'page' | 'sign-in' | 'elsewhere'): void {
    document.note({ is: 'foreign' });
    // In an incident, it is a maintenance page or a status site.
    if (place === 'sign-in' || !this.incidents.down)
      this.owner.hear({ is: 'ending', at: document.state.askedAt ?? tick(), place });
  }
}
