import { matchesUrl } from '../core/patterns.js';
import { MINUTE, SECOND, within } from '../core/time.js';
import { fieldsOf } from './form-fields.js';
import type { Kit } from './kit.js';
import { lands } from './landing.js';
import { observeSignOut, signsOut } from './observe-sign-out.js';
import { worker } from './scope.js';
import { maySignIn } from './sign-in.js';
import type { AnnouncedForm } from './submissions/expected-forms.js';
import type { Trail } from './submissions/trails.js';
import type { Tab } from './tab.js';
import { tick } from './tick.js';

/** Tells a form from others that post to its URL. One that shows no fields, or may sign someone in, has no name. */
function nameForm({ url }: Request, fields: URLSearchParams): string | undefined {
  const names = [...fields.keys()].join();
  return names && !/passw|pwd/i.test(names) ? `${url} ${names}` : undefined;
}

/** A form that gets neither a redirect nor a good page may have met an outage, and may be sent again by a reload. */
async function watchLanding(
  kit: Kit,
  event: FetchEvent,
  tab: Tab,
  trail: Trail,
  name?: string,
): Promise<void> {
  const landed = lands(event);
  if (await within(kit.settings.timeout, landed)) await within(SECOND / 4, tab.announced);
  const outcome = (): unknown => kit.outcomes.byId[trail.submission.id];
  if (kit.tabs.get(event.resultingClientId) !== tab || outcome() === 'arrived') return;
  const investigation = !trail.isAnswered && kit.incidents.investigate();
  if ((await within(investigation ? MINUTE : 0, landed)) && outcome() !== 'arrived')
    kit.owner.noteFailedForm(name, trail.submission);
  await investigation;
}

/** Notes what a write means for the session and the incident, whoever sends it on. */
export async function observeWrite(
  kit: Kit,
  event: FetchEvent,
  form?: AnnouncedForm,
  read = fieldsOf(event.request),
): Promise<void> {
  const { request, resultingClientId } = event;
  const { tabs, owner, signOut, trails } = kit;
  const askedAt = tick();
  const result =
    request.mode === 'navigate' &&
    Object.assign(tabs.open(resultingClientId), { askedAt, response: 'unrepeatable' });
  if (form?.id) trails.begin(event, form).leave(request);
  const fields = await read;
  if (signsOut(kit, event, fields)) return observeSignOut(kit, event);

  await kit.loaded;
  if (kit.dormant) return;
  // A worker that had just woken did not yet know the site's own patterns.
  if (matchesUrl(kit.settings.logout, new URL(request.url))) return observeSignOut(kit, event);
  if (!event.clientId && !form) await tabs.present();
  const source = form ? tabs.get(form.client.id) : tabs.sourceOf(event);
  if (source && !result) {
    Object.assign(source, { askedAt, swapStatus: undefined });
    const client = request.keepalive ? undefined : await worker.clients.get(event.clientId);
    if (client) kit.channel.tell(client, 'passed', request.url);
  }
  const user = form?.user ?? source?.facts?.user;
  const name = nameForm(request, fields);
  const { failedForm, failedSubmission } = owner.record;
  // A reload of the error page sends the owner's form again, and no page announces it.
  const resent = !!result && !form && !!name && name === failedForm;
  if (resent && failedSubmission) trails.begin(event, failedSubmission);
  if (maySignIn(request, fields, resent || (user !== undefined && user === owner.record.user))) {
    signOut.end();
    owner.doubt(askedAt);
    kit.noteSetback();
  }
  const trail = trails.to(resultingClientId);
  if (result && trail) await watchLanding(kit, event, result, trail, name);
}
