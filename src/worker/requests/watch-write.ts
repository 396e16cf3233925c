import { MINUTE, SECOND, within } from '../../core/time.js';
import { untilAnswered } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { frameworkOf } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { maySignIn, maySwitchUser } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { LONGEST_PAUSE } from '../owner/ownership.js';
import { PATIENCE } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { landingOf } from '../quirks/clients-get-does-not-wait.js';
import * as endings from '../session/endings.js';
import * as signOuts from '../session/sign-outs.js';
import * as site from '../site/site.js';
import type { AnnouncedForm } from '../submissions/expected-forms.js';
import * as outcomes from '../submissions/outcomes.js';
import { followChange, tellOfWrite } from '../submissions/script-changes.js';
import { beginTrail, trailTo } from '../submissions/trails.js';

/** Tells a form from others that post to its URL. One that shows no fields, or may sign someone in, has no name. */
function nameForm({ url }: Request, fields: URLSearchParams): string | undefined {
  const names = [...fields.keys()].join();
  return names && !/passw|pwd/i.test(names) ? `${url} ${names}` : undefined;
}

/**
 * Notes what a write means for the session and the incident, whoever sends it on. Its redirect may be
 * quick, so it is noted at once. The rest follows when its fields have been read.
 */
export function watchWrite(
  event: FetchEvent,
  form?: AnnouncedForm,
): (fields: URLSearchParams) => Promise<void> {
  const { request, resultingClientId } = event;
  const at = tick();
  const sentAt = Date.now();
  const result = request.mode === 'navigate' ? documents.open(resultingClientId, at, true) : undefined;
  if (!request.keepalive || result) endings.noteDetour();
  if (form?.id) beginTrail(event, form).leave(request);
  return async (fields) => {
    if (site.isDormant()) return;
    if (result && !form?.passOn) endings.follow(event, result);
    if (!event.clientId && !form) await documents.present();
    const source = form ? documents.get(form.client.id) : documents.sourceOf(event);
    const name = nameForm(request, fields);
    const { failedForm, failedSubmission } = owner.state;
    // A reload of the error page sends the owner's form again, and no page announces it.
    const resent = !!result && !form && !!name && name === failedForm;
    if (resent && failedSubmission) beginTrail(event, failedSubmission);
    const user = form?.user ?? source?.shown?.user;
    const signsIn = maySignIn(request, fields, resent || (user !== undefined && user === owner.state.user));
    if (signsIn) {
      signOuts.end();
      outcomes.noteSetback();
    }
    const isOfSession = signsIn || (!result && maySwitchUser(request));
    if (isOfSession) doubt(event, source, at, signsIn);
    if (result) return watchLanding(event, result, name);
    source?.note({ is: 'wrote', at, byFramework: !!frameworkOf(request.headers) });
    if (!source || request.keepalive) return;
    const isPersons = tellOfWrite(source, request.url);
    void isPersons.then((is) => (is && !isOfSession ? followChange(event, source, sentAt) : undefined));
    // A question may hold the page up, and a new release need not wait for that.
    await within(PATIENCE, isPersons);
  };
}

/** Until the server has dealt with the write, it would still name the old user. */
function doubt(event: FetchEvent, source: OpenDocument | undefined, at: number, signIn: boolean): void {
  owner.hear({ is: 'sign', at, pause: LONGEST_PAUSE, signIn });
  const { epoch } = owner.state;
  if (event.request.mode === 'navigate') return;
  void untilAnswered(event).then((status) => {
    if (status === undefined || epoch !== owner.state.epoch) return;
    const answeredAt = tick();
    owner.hear({ is: 'sign', at: answeredAt });
    // Its own answer may be about to be swapped in, and does name the new one.
    if (source?.state.askedAt === at) source.note({ is: 'wrote', at: answeredAt });
  });
}

/** A form that gets neither a redirect nor a good page may have met an outage, and may be sent again by a reload. */
async function watchLanding(event: FetchEvent, result: OpenDocument, form?: string): Promise<void> {
  const trail = trailTo(result.id);
  if (!trail) return;
  const { submission } = trail;
  const landed = landingOf(event);
  if (await within(site.settings.timeout, landed)) await within(SECOND / 4, result.announced);
  const hasArrived = (): boolean => outcomes.byId()[submission.id] === 'arrived';
  if (documents.get(result.id) !== result || hasArrived()) return;
  const investigation = !trail.isAnswered && incidents.investigate();
  if ((await within(investigation ? MINUTE : 0, landed)) && !hasArrived())
    owner.hear({ is: 'form failed', form, submission });
  await investigation;
}
