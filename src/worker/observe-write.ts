import { matchesUrl } from '../core/patterns.js';
import { followFailedForm, followForm, nameForm } from './follow-form.js';
import { fieldsOf } from './form-fields.js';
import type { Kit } from './kit.js';
import { observeSignOut, signsOut } from './observe-sign-out.js';
import { worker } from './scope.js';
import { maySignIn } from './sign-in.js';
import { tick } from './tick.js';

/** Notes what a write means for the session and the incident. The write itself is left to the browser. */
export async function observeWrite(
  kit: Kit,
  event: FetchEvent,
  read = fieldsOf(event.request),
): Promise<void> {
  const { request, resultingClientId } = event;
  const { tabs, owner, signOut } = kit;
  const askedAt = tick();
  const result =
    request.mode === 'navigate' &&
    Object.assign(tabs.open(resultingClientId), { askedAt, response: 'unrepeatable' });
  const fields = await read;
  if (signsOut(kit, event, fields)) return observeSignOut(kit, event);

  await kit.loaded;
  if (kit.dormant) return;
  // A worker that had just woken did not yet know the site's own patterns.
  if (matchesUrl(kit.settings.logout, new URL(request.url))) return observeSignOut(kit, event);
  if (!event.clientId) await tabs.present();
  const source = tabs.sourceOf(event);
  if (source && !result) {
    Object.assign(source, { askedAt, swapStatus: undefined });
    void worker.clients
      .get(event.clientId)
      .then((client) => client && kit.channel.tell(client, 'passed', request.url));
  }
  const user = source?.facts?.user;
  const form = nameForm(request, fields);
  // A reload of the error page sends the owner's form again, from a page that is nobody's.
  const resent = !!result && !!form && !source?.facts && form === owner.record.failedForm;
  if (maySignIn(request, fields, resent || (user !== undefined && user === owner.record.user))) {
    signOut.end();
    owner.doubt(askedAt);
  }
  if (resent) await followFailedForm(kit, event, result);
  else if (result && source?.facts) await followForm(kit, event, result, form);
}
