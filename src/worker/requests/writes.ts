import { isSafari } from '../../core/engine.js';
import { matchesUrl } from '../../core/patterns.js';
import { REFUSED_HEADER } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import { fieldsOf } from '../platform/form-fields.js';
import { isOwn, PATIENCE } from '../platform/scope.js';
import { decline, handBack } from '../quirks/no-late-decline.js';
import type { SignOuts } from '../session/sign-outs.js';
import type { Site } from '../site/site.js';
import { isAuthentic, type AnnouncedForm, type ExpectedForms } from '../submissions/expected-forms.js';
import { keepPage, passOn } from '../submissions/pass-on.js';
import type { Trails } from '../submissions/trails.js';
import type { SignOutRequests } from './sign-outs.js';
import type { WriteWatcher } from './write-watcher.js';

export interface Write {
  /** What its page has said of it. */
  form: AnnouncedForm | undefined;
  /** Its page, if the kit looks after that. */
  source: OpenDocument | undefined;
  readonly: boolean;
  handedBack: boolean;
}

function refusal(wait: number): Response {
  const detail = 'This page is read-only. The change was not sent.';
  const headers = {
    'content-type': 'application/problem+json',
    'retry-after': String(Math.ceil(wait / SECOND)),
    [REFUSED_HEADER]: '1',
  };
  return Response.json({ title: 'Service Unavailable', status: 503, detail }, { status: 503, headers });
}

/** Takes an announced form, a sign-out, and a write from a read-only page. Any other is only watched. */
export class WriteRequests {
  constructor(
    private readonly site: Site,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly expected: ExpectedForms,
    private readonly trails: Trails,
    private readonly signOuts: SignOuts,
    private readonly signOutRequests: SignOutRequests,
    private readonly watcher: WriteWatcher,
  ) {}

  answer(event: FetchEvent, write: Write): Promise<Response> | undefined {
    const { request } = event;
    const { form, readonly } = write;
    const open = request.mode === 'navigate' && !write.handedBack;
    const isOurs = form
      ? form.passOn
      : this.signOuts.looksLikeOne(request) || this.#mayBeAnnounced(event, write);
    if (readonly || (open && isOurs)) return this.#take(event, write);
    event.waitUntil(this.#watch(event, form));
    return undefined;
  }

  /** A page announces its form before sending it, but the two take different ways here, most of all to a sleeping worker. */
  #mayBeAnnounced({ request, clientId }: FetchEvent, { source }: Pick<Write, 'source'>): boolean {
    const { isLoaded, settings } = this.site;
    if (request.mode !== 'navigate' || !(clientId || isOwn(request.referrer)) || isSafari()) return false;
    return !isLoaded || (!!source?.shown && !matchesUrl(settings.bypass, new URL(request.url)));
  }

  async #watch(event: FetchEvent, form: AnnouncedForm | undefined): Promise<void> {
    const finish = this.watcher.begin(event, form);
    const result = this.documents.get(event.resultingClientId);
    const fields = await fieldsOf(event.request);
    await this.site.loaded;
    if (!form && (await this.signOuts.begins(event, fields))) this.signOutRequests.watch(event, result);
    else await finish(fields);
  }

  async #take(event: FetchEvent, { form: early, readonly }: Write): Promise<Response> {
    const { site, documents, incidents, signOuts } = this;
    const { request } = event;
    const fields = await fieldsOf(request);
    if (!early && (await signOuts.begins(event, fields))) return this.signOutRequests.answer(event);
    await site.loadedOrLate;
    const waits = !readonly && this.#mayBeAnnounced(event, { source: documents.sourceOf(event) });
    const form = early ?? (await this.expected.waitFor(request, waits ? PATIENCE : 0));
    if (site.dormant || (form?.passOn && !(await isAuthentic(form, request)))) return decline(request);

    const source = form ? documents.get(form.client.id) : documents.sourceOf(event);
    // A hidden tab asks for no checks, so its incident may be long over.
    if ((form || readonly) && (source?.isCopy || (await incidents.stillDown())))
      return this.#refuse(event, source, form);
    if (request.mode === 'navigate' && !form?.passOn) {
      // It comes again, and is watched then.
      if (form) this.expected.add(form, form.client);
      return handBack(request);
    }
    event.waitUntil(this.watcher.begin(event, form)(fields));
    if (!form) return fetch(request);
    const response = await passOn(event, this.trails.begin(event, form), () => incidents.investigate());
    this.watcher.answered(event, response);
    return response;
  }

  async #refuse(
    event: FetchEvent,
    source: OpenDocument | undefined,
    form?: AnnouncedForm,
  ): Promise<Response> {
    const { url, mode } = event.request;
    // A page of 0.1 gives its form no id.
    if (form?.id) return keepPage(this.trails.begin(event, form), 'not sent');
    const [client] = (await this.documents.present()).find(([, document]) => document === source) ?? [];
    if (client) this.documents.channel.tell(client, 'blocked', { byScript: mode !== 'navigate', url });
    if (mode === 'navigate') return keepPage(undefined, 'not sent');
    const { until, eta } = this.incidents.monitor.incident;
    const wait = (until ?? eta ?? 0) - Date.now();
    return refusal(wait > 0 ? wait : this.site.settings.pollInterval);
  }
}
