import { MINUTE, SECOND, within } from '../../core/time.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import { maySignIn, maySwitchUser } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { LONGEST_PAUSE } from '../owner/ownership.js';
import { worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { landingOf } from '../quirks/clients-get-does-not-wait.js';
import type { Endings } from '../session/endings.js';
import type { SignOuts } from '../session/sign-outs.js';
import type { Site } from '../site/site.js';
import type { AnnouncedForm } from '../submissions/expected-forms.js';
import type { Trail, Trails } from '../submissions/trails.js';

/** Tells a form from others that post to its URL. One that shows no fields, or may sign someone in, has no name. */
function nameForm({ url }: Request, fields: URLSearchParams): string | undefined {
  const names = [...fields.keys()].join();
  return names && !/passw|pwd/i.test(names) ? `${url} ${names}` : undefined;
}

/** Notes what a write means for the session and the incident, whoever sends it on. */
export class WriteWatcher {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly trails: Trails,
    private readonly endings: Endings,
    private readonly signOuts: SignOuts,
  ) {}

  /** Its redirect may be quick, so it is noted at once. The rest follows when its fields have been read. */
  begin(event: FetchEvent, form: AnnouncedForm | undefined): (fields: URLSearchParams) => Promise<void> {
    const { request, resultingClientId } = event;
    const at = tick();
    const result = request.mode === 'navigate' ? this.documents.open(resultingClientId, at, true) : undefined;
    if (!request.keepalive || result) this.endings.noteDetour();
    if (form?.id) this.trails.begin(event, form).leave(request);
    return async (fields) => {
      if (this.site.dormant) return;
      if (result && !form?.passOn) this.endings.follow(event, result);
      if (!event.clientId && !form) await this.documents.present();
      const source = form ? this.documents.get(form.client.id) : this.documents.sourceOf(event);
      const name = nameForm(request, fields);
      const { failedForm, failedSubmission, user: owner } = this.owner.state;
      // A reload of the error page sends the owner's form again, and no page announces it.
      const resent = !!result && !form && !!name && name === failedForm;
      if (resent && failedSubmission) this.trails.begin(event, failedSubmission);
      const user = form?.user ?? source?.shown?.user;
      const signsIn = maySignIn(request, fields, resent || (user !== undefined && user === owner));
      if (signsIn) this.#noteSignIn();
      if (signsIn || (!result && maySwitchUser(request))) this.#doubt(event, at, signsIn);
      const trail = this.trails.to(resultingClientId);
      if (result && trail) await this.#watchLanding(event, result, trail, name);
      if (source && !result) await this.#tellPage(request, source, at);
    };
  }

  /** The worker has sent a form on, and this is what came back. */
  answered(event: FetchEvent, response: Response): void {
    const result = this.documents.get(event.resultingClientId);
    if (result && response.status !== 307) this.endings.follow(event, result, response);
  }

  #noteSignIn(): void {
    this.signOuts.end();
    this.trails.outcomes.noteSetback();
  }

  /** Until the server has dealt with the write, it would still name the old user. */
  #doubt(event: FetchEvent, at: number, signIn: boolean): void {
    this.owner.hear({ is: 'sign', at, pause: LONGEST_PAUSE, signIn });
    const { epoch } = this.owner.state;
    if (event.request.mode === 'navigate') return;
    void this.documents.untilAnswered(event).then((status) => {
      if (status !== undefined && epoch === this.owner.state.epoch)
        this.owner.hear({ is: 'sign', at: tick() });
    });
  }

  async #tellPage({ url, keepalive }: Request, source: OpenDocument, at: number): Promise<void> {
    source.note({ is: 'wrote', at });
    const client = keepalive ? undefined : await worker.clients.get(source.id);
    if (client) this.documents.channel.tell(client, 'passed', url);
  }

  /** A form that gets neither a redirect nor a good page may have met an outage, and may be sent again by a reload. */
  async #watchLanding(event: FetchEvent, result: OpenDocument, trail: Trail, form?: string): Promise<void> {
    const { submission } = trail;
    const landed = landingOf(event);
    if (await within(this.site.settings.timeout, landed)) await within(SECOND / 4, result.announced);
    const hasArrived = (): boolean => this.trails.outcomes.byId[submission.id] === 'arrived';
    if (this.documents.get(result.id) !== result || hasArrived()) return;
    const investigation = !trail.isAnswered && this.incidents.investigate();
    if ((await within(investigation ? MINUTE : 0, landed)) && !hasArrived())
      this.owner.hear({ is: 'form failed', form, submission });
    await investigation;
  }
}
