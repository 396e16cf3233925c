import { matchesUrl } from '../core/patterns.js';
import { fieldsSignOut } from '../core/sign-out.js';
import { MINUTE, SECOND, within } from '../core/time.js';
import { fieldsOf } from './form-fields.js';
import type { Kit } from './kit.js';
import { lands } from './landing.js';
import { worker } from './scope.js';
import { maySignIn } from './sign-in.js';
import type { Tab } from './tab.js';
import { tick } from './tick.js';

export function signsOut({ signOut }: Kit, { request }: FetchEvent, fields: URLSearchParams): boolean {
  return (request.mode === 'navigate' && signOut.announced) || fieldsSignOut(fields, new URL(request.url));
}

/** The worker does not see the answer to a form. If that is neither a redirect nor a good page, it looks for an outage. */
async function followForm(
  kit: Kit,
  event: FetchEvent,
  tab: Tab,
  form: string,
  resent: boolean,
): Promise<void> {
  // Its draft goes by the time of the first sending.
  const sentAt = resent ? kit.failedWriteAt : Date.now();
  if (resent) kit.noteFailedWrite(undefined);
  const answered = (): boolean => kit.tabs.get(event.resultingClientId) !== tab || !!tab.unsaved;
  const landed = lands(event);
  if (await within(kit.settings.timeout, landed)) await within(SECOND / 4, tab.announced);
  if (answered() || !(await kit.incidents.investigate())) return;
  kit.noteFailedWrite(sentAt);
  kit.owner.noteFailedForm(form);
  // A server that was only stalled may yet apply it.
  await within(MINUTE, landed);
  if (answered()) kit.noteFailedWrite(undefined);
}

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
  const form = JSON.stringify([request.url, ...fields.keys()]);
  // A reload of the error page sends the owner's form again, from a page that is nobody's.
  const resent = !source?.facts && form === owner.record.failedForm;
  if (maySignIn(request, fields, resent || (user !== undefined && user === owner.record.user))) {
    signOut.end();
    owner.doubt(askedAt);
  }
  if (result && (resent || source?.facts)) await followForm(kit, event, result, form, resent);
}

export async function observeSignOut(kit: Kit, event: FetchEvent): Promise<void> {
  const navigation = event.request.mode === 'navigate';
  // Asking for this URL again, to save the page that it gave, would sign out again.
  if (navigation) kit.tabs.open(event.resultingClientId).response = 'unrepeatable';
  const done = Promise.all([kit.signOut.begin(), navigation && kit.signOut.follow(event)]);
  await kit.loaded;
  // Turbo shows the answer in the same document, which may be sooner than the wipe ends.
  const source = !navigation && kit.tabs.get(event.clientId);
  if (source)
    Object.assign(source, { askedAt: tick(), swapStatus: undefined, signOutUrl: event.request.url });
  await done;
}
