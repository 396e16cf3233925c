import { spell } from '../../core/outcome.js';
import type { ExpectedForm } from '../../core/protocol.js';
import { MINUTE, sleep } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

export interface AnnouncedForm extends ExpectedForm {
  client: Client;
}

/** The question "Leave this page?" may stand between the announcement and the request. */
const LIFETIME = MINUTE / 2;

/** The forms that the site's own pages are about to send. No other POST is ever passed on. */
let forms: AnnouncedForm[] = [];

function forget(form: AnnouncedForm | undefined): void {
  forms = forms.filter((other) => other !== form);
}

export function expectForm(form: ExpectedForm, client: Client): void {
  const announced = { ...form, client };
  forms = [announced, ...forms.filter((other) => other.client.id !== client.id)];
  setTimeout(() => forget(announced), LIFETIME);
}

/** The form that a navigation sends. Each is given out once. A referrer policy may leave only the origin, or nothing. */
export function takeForm({ url, referrer }: Request): AnnouncedForm | undefined {
  const form = forms.find(
    (each) =>
      withoutFragment(each.url) === withoutFragment(url) &&
      [withoutFragment(each.from), `${location.origin}/`, ''].includes(referrer),
  );
  forget(form);
  return form;
}

/** The same, for an announcement that may be a moment late. */
export async function waitForForm(request: Request, patience: number): Promise<AnnouncedForm | undefined> {
  const pause = 20;
  for (let waited = 0; ; waited += pause) {
    const form = takeForm(request);
    if (form || waited >= patience) return form;
    await sleep(pause);
  }
}

/** Another site can send no referrer too, and passing its form on would give it this site's cookies. */
export async function isAuthentic(form: AnnouncedForm, request: Request): Promise<boolean> {
  if (request.referrer) return true;
  const fields = await request.clone().formData().then(spell, String);
  return fields === form.fields;
}
