import { credentialIn, isOutagePage } from '../../core/outcome.js';
import { SECOND, sleep, within } from '../../core/time.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { leadsToFile, placeOf } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import type { Place } from '../owner/ownership.js';
import { lookAt } from '../platform/markup.js';
import { hasFailed, isPage } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { landingOf } from '../quirks/clients-get-does-not-wait.js';

// The rule that needs no words: a redirect or a write that ends on a page without the provider is a doubt.

/** A page that comes this soon after a write or a script's redirect is taken for its result. */
const AFTERMATH = 5 * SECOND;
/** How long a page that the worker cannot read has to speak, and a redirect to come back into sight. */
const SILENCE = 1.5 * SECOND;

let detourAt = -Infinity;
/** Judges the latest navigation at once, by what is known so far. */
let judgeNow: (() => Promise<unknown>) | undefined;

/** Something was written, or a script's request for a page was redirected. */
export function noteDetour(): void {
  detourAt = performance.now();
}

/** Whether a redirect or a write has led to what a document shows. */
export const isIndirect = ({ state }: OpenDocument): boolean =>
  !!state.redirected || !!state.byWrite || performance.now() - detourAt < AFTERMATH;

/** To be awaited before a copy is opened. */
export const settled = (): Promise<unknown> | undefined => judgeNow?.();

/** Follows a navigation to its end. Without a `response`, the browser fetches it by itself. */
export function follow(event: FetchEvent, document: OpenDocument, response?: Response): void {
  const { destination, headers } = event.request;
  if (destination !== 'document' || isPrefetch(headers) || owner.state.user === '') return;
  if (response?.type === 'opaqueredirect') return followRedirect(event, document);
  if (!isIndirect(document)) return;
  if (!response) void listen(event, document);
  else if (isPage(response) && !hasFailed(response)) read(event, document, response);
}

/** A swap has taken the provider away. */
export function left(document: OpenDocument): void {
  if (isIndirect(document)) end(document, 'page');
  else document.note({ is: 'foreign' });
}

function read({ request }: FetchEvent, document: OpenDocument, response: Response): void {
  const wasDown = incidents.isDown() || isOutagePage(request.url);
  // A form may be the first to meet a proxy that answers 404 for everything.
  const mayBeProxys = request.method !== 'GET' && response.status === 404;
  const judged = lookAt(response).markup.then(async (markup) => {
    if (!markup || markup.provider) return;
    const down = wasDown || (mayBeProxys && (await incidents.investigate()));
    end(document, placeOf(request.url, credentialIn(markup.text), !!document.state.redirected), down);
  });
  judgeNow = () => within(PATIENCE, judged);
}

async function listen(event: FetchEvent, document: OpenDocument): Promise<void> {
  const landed = await landingOf(event);
  if (landed) await within(SILENCE, document.announced);
  // The browser does not say whether it is a proxy's error page.
  if (landed && isSilent(document)) await incidents.seemsToAnswer();
  if (landed && isSilent(document)) end(document, placeOf(landed.url, undefined, true));
}

/** A redirect that does not come back is a download if the page stays, and else a trip to another site. */
function followRedirect(event: FetchEvent, document: OpenDocument): void {
  if (leadsToFile(event.request.url)) return;
  const source = documents.sourceOf(event);
  const down = incidents.isDown();
  const judge = (judgeNow = async (): Promise<void> => {
    if (!isSilent(document)) return;
    const stays = (await documents.present()).some(([{ visibilityState }, open]) =>
      source ? open === source : visibilityState === 'visible',
    );
    if (!stays && isSilent(document)) end(document, 'elsewhere', down);
  });
  void sleep(SILENCE)
    .then(judge)
    .then(() => judgeNow === judge && (judgeNow = undefined));
}

const isSilent = (document: OpenDocument): boolean =>
  documents.get(document.id) === document && document.state.content.kind === 'loading';

/** If the site was `down` when it answered, the place is a maintenance page or a status site. */
function end(document: OpenDocument, place: Place, down = incidents.isDown()): void {
  document.note({ is: 'foreign' });
  if (place === 'sign-in' || !down) owner.hear({ is: 'ending', at: document.state.askedAt ?? tick(), place });
}
