import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import { endsSession } from '../owner/evidence.js';
import { tick } from '../platform/tick.js';
import type { Plans } from '../preload/plans.js';
import { decline, takeReturn } from '../quirks/no-late-decline.js';
import type { Endings } from '../session/endings.js';
import type { SignOuts } from '../session/sign-outs.js';
import type { Site } from '../site/site.js';
import type { AnnouncedForm, ExpectedForms } from '../submissions/expected-forms.js';
import type { Trails } from '../submissions/trails.js';
import { route, type Route, type Situation } from './route.js';
import type { SignOutRequests } from './sign-outs.js';
import type { Write } from './writes.js';

/** A response, or `undefined` to leave the request to the browser. */
type Answer = Promise<Response> | undefined;

interface Answerers extends Record<
  'page' | 'data' | 'asset',
  { answer(event: FetchEvent, document: OpenDocument): Answer }
> {
  write: { answer(event: FetchEvent, write: Write): Answer };
  signOut: SignOutRequests;
}

/** What has been found out about a request since it came. */
interface Known {
  handedBack: boolean;
  form?: AnnouncedForm | undefined;
  /** Storage has had its time. */
  waited?: boolean;
  /** It only looks like signing out. */
  harmless?: boolean;
}

function sourceKind(source: OpenDocument | undefined, method: string): Situation['source'] {
  if (source?.isCopy || (source?.state.expectsCopy && method === 'GET')) return 'copy';
  return source && (source.shown ? 'live' : 'loading');
}

/** Where every request starts. It gathers what `route` needs, and hands the request to the one that answers. */
export class Requests {
  constructor(
    private readonly site: Site,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly plans: Plans,
    private readonly expected: ExpectedForms,
    private readonly trails: Trails,
    private readonly signOuts: SignOuts,
    private readonly endings: Endings,
    private readonly answerers: Answerers,
  ) {}

  answer(event: FetchEvent): Answer {
    const { request, resultingClientId: id } = event;
    const returned = takeReturn(request);
    returned?.resume?.(event);
    if (returned?.resume) return undefined;
    const known = { handedBack: !!returned };
    if (request.mode !== 'navigate') return this.#respond(event, known);
    this.trails.outcomes.passed(request);
    const trail = this.trails.to(id);
    // After a 307, the same form goes on to another address.
    if (request.method !== 'GET')
      return this.#respond(event, { ...known, form: trail?.form ?? this.expected.take(request) });
    const response = this.#respond(event, known);
    return trail ? trail.hop(event, response, () => this.documents.get(id)?.shown) : response;
  }

  #respond(event: FetchEvent, known: Known): Answer {
    const { site, documents, answerers } = this;
    const { request } = event;
    const { form, handedBack } = known;
    const sender = form ? documents.get(form.client.id) : documents.sourceOf(event);
    const source = sender?.shown && !this.plans.looksAfter(sender.shown) ? undefined : sender;
    const again = (more: Partial<Known>): Promise<Response> =>
      this.#respond(event, { ...known, ...more }) ?? decline(request);

    const way = this.#route(event, source, known);
    switch (way) {
      case 'wait':
        return site.loadedOrLate.then(() => again({ waited: true }));
      case 'page':
      case 'data':
      case 'asset': {
        const document =
          request.mode === 'navigate' ? documents.open(event.resultingClientId, tick()) : source;
        return document && answerers[way].answer(event, document);
      }
      case 'write':
      case 'refuse':
        return answerers.write.answer(event, { form, source, handedBack, readonly: way === 'refuse' });
      case 'sign-out':
        return this.signOuts
          .begins(event)
          .then((begun) => (begun ? answerers.signOut.answer(event) : again({ harmless: true })));
      case 'watch sign-out':
        event.waitUntil(
          this.signOuts
            .begins(event)
            .then((begun) => begun && !site.dormant && answerers.signOut.watch(event)),
        );
        return undefined;
      case 'leave':
        // One that the worker has taken is about to be handed back, and is followed then.
        if (request.mode === 'navigate' && !site.dormant && !known.waited && !known.harmless)
          this.#followUnanswered(event);
        return undefined;
    }
  }

  #route({ request, resultingClientId }: FetchEvent, source: OpenDocument | undefined, known: Known): Route {
    const { site, signOuts } = this;
    const signsOut = !known.harmless && !site.retirement && signOuts.looksLikeOne(request);
    if (site.dormant) return signsOut ? 'watch sign-out' : 'leave';
    const redirected = this.documents.get(resultingClientId)?.state.answer?.status === 0;
    return route(request, {
      settings: site.settings,
      phase: site.isLoaded || known.waited ? this.incidents.monitor.incident.phase : undefined,
      source: sourceKind(source, request.method),
      sessionEnding: signOuts.underWay || (redirected && endsSession(request.url)),
      signsOut,
      handedBack: known.handedBack,
    });
  }

  /** What the worker saw of an earlier hop says nothing of the page that comes now. */
  #followUnanswered(event: FetchEvent): void {
    const document = this.documents.open(event.resultingClientId, tick());
    const isOwnHop = event.request.destination === 'document' || document.state.redirected;
    if (this.signOuts.underWay && isOwnHop) this.answerers.signOut.watch(event, document);
    else this.endings.follow(event, document);
  }
}
