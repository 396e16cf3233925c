import { isWebKit } from '../../core/engine.js';
import { noteAsked } from '../copies/asset-notes.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import { monitor } from '../incidents/incidents.js';
import { insistsOnWrites } from '../incidents/insistence.js';
import { mayBeSent, preloaded } from '../incidents/navigation-preload.js';
import { tick } from '../platform/tick.js';
import { decline, handBack, takeReturn } from '../quirks/no-late-decline.js';
import * as endings from '../session/endings.js';
import * as signOuts from '../session/sign-outs.js';
import { findLaterPart } from '../site/later-parts.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { takeForm, type AnnouncedForm } from '../submissions/expected-forms.js';
import * as outcomes from '../submissions/outcomes.js';
import { trailTo } from '../submissions/trails.js';
import { answerAsset } from './assets.js';
import { answerData } from './data.js';
import { answerPage } from './pages.js';
import { route, type Route, type Situation } from './route.js';
import { answerSignOut } from './sign-outs.js';
import { answerWrite } from './writes.js';

/** A response, or `undefined` to leave the request to the browser. */
type Answer = Promise<Response> | undefined;

/** What has been found out about a request since it came. */
interface Known {
  handedBack: boolean;
  form?: AnnouncedForm | undefined;
  /** Storage has had its time. */
  waited?: boolean;
  /** It only looks like signing out. */
  harmless?: boolean;
}

const READS = { page: answerPage, data: answerData, asset: answerAsset };

/** Where every request starts. */
export function answer(event: FetchEvent): Answer {
  const { request } = event;
  const returned = takeReturn(request);
  returned?.resume?.(event);
  if (returned?.resume) return undefined;
  const known = { handedBack: !!returned };
  if (request.mode !== 'navigate') return respond(event, known);
  const trail = trailTo(event.resultingClientId);
  if (!trail) void outcomes.passed(request);
  // After a 307, the same form goes on to another address.
  if (request.method !== 'GET') return respond(event, { ...known, form: trail?.form ?? takeForm(request) });
  const response = respond(event, known);
  return trail ? trail.hop(event, response) : response;
}

/** Hands the request to the one that answers. */
function respond(event: FetchEvent, known: Known): Answer {
  const { request } = event;
  const { form, handedBack } = known;
  const sender = form ? documents.get(form.client.id) : documents.sourceOf(event);
  const source = sender?.shown && !plans.looksAfter(sender.shown) ? undefined : sender;
  const again = (more: Partial<Known>): Promise<Response> =>
    respond(event, { ...known, ...more }) ?? decline(request);

  if (!request.destination) source?.fetches.note(request);
  else if (request.mode !== 'navigate') noteAsked(request.url);
  const way = wayOf(event, source, known);
  switch (way) {
    case 'wait':
      return site.loadedOrLate.then(() => again({ waited: true }));
    case 'page':
    case 'data':
    case 'asset': {
      const document = request.mode === 'navigate' ? open(event) : source;
      return document && READS[way](event, document);
    }
    case 'later':
      return findLaterPart(request.url).then((kept) => kept ?? decline(request));
    case 'write':
    case 'refuse':
      return answerWrite(event, { form, source, handedBack, readonly: way === 'refuse' });
    case 'sign-out':
      return signOuts
        .begins(event)
        .then((begun) => (begun ? answerSignOut(event) : again({ harmless: true })));
    case 'watch sign-out':
      event.waitUntil(
        signOuts.begins(event).then((begun) => begun && !site.isDormant() && signOuts.watch(event)),
      );
      return leave(event, known);
    case 'leave':
      return leave(event, known);
  }
}

/** Lets the browser have its way. A navigation is still followed, for what it may say of the session. */
function leave(event: FetchEvent, { handedBack, waited, harmless }: Known): Answer {
  if (event.request.mode !== 'navigate') return undefined;
  const askedAt = tick();
  const follow = (): void => {
    const document = !site.isDormant() && open(event, askedAt);
    if (document && !signOuts.isUnderWay()) endings.follow(event, document);
  };
  const mustAnswer = waited ?? harmless ?? (mayBeSent(event.request) && !handedBack);
  if (!mustAnswer) {
    follow();
    return undefined;
  }
  return preloaded(event).then((response) => {
    // One that is handed back comes again, and is followed then.
    if (response) follow();
    return response ?? handBack(event.request);
  });
}

function sourceKind(source: OpenDocument | undefined, method: string): Situation['source'] {
  if (source?.isCopy || (source?.state.expectsCopy && method === 'GET')) return 'copy';
  return source && (source.shown && !source.shown.silent ? 'live' : 'loading');
}

/** Gathers what `route` needs. */
function wayOf(
  { request, resultingClientId }: FetchEvent,
  source: OpenDocument | undefined,
  known: Known,
): Route {
  const signsOut = !known.harmless && !site.retirement && signOuts.looksLikeOne(request);
  if (site.isDormant()) return signsOut ? 'watch sign-out' : 'leave';
  const { phase } = monitor.incident;
  const way = route(request, {
    settings: site.settings,
    phase: site.isLoaded || known.waited ? (insistsOnWrites(source?.id) ? 'normal' : phase) : undefined,
    source: sourceKind(source, request.method),
    redirected: !!documents.get(resultingClientId),
    signsOut,
    handedBack: known.handedBack,
  });
  // WebKit tells nobody of an abort, so requests that pile up on one path are left to it.
  const pilesUp =
    way === 'data' &&
    phase === 'normal' &&
    !source?.isCopy &&
    isWebKit() &&
    (source?.fetches.countLike(request.url) ?? 0) > 1;
  return pilesUp ? 'leave' : way;
}

/** Begins the document that a navigation makes. What the worker saw of an earlier hop says nothing of the page that comes now. */
function open(event: FetchEvent, askedAt = tick()): OpenDocument {
  const document = documents.openFor(event, askedAt);
  const { destination, headers } = event.request;
  const isOwnHop = (destination === 'document' && !isPrefetch(headers)) || document.state.redirected;
  if (signOuts.isUnderWay() && isOwnHop) signOuts.watch(event, document);
  return document;
}
