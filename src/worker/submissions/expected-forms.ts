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
export class ExpectedForms {
  #forms: AnnouncedForm[] = [];

  add(form: ExpectedForm, client: Client): void {
    const announced = { ...form, client };
    this.#forms = [announced, ...this.#forms.filter((other) => other.client.id !== client.id)];
    setTimeout(() => this.#remove(announced), LIFETIME);
  }

  /** The form that a navigation sends. Each is given out once. A referrer policy may leave only the origin, or nothing. */
  take({ url, referrer }: Request): AnnouncedForm | undefined {
    const form = this.#forms.find(
      (each) =>
        withoutFragment(each.url) === withoutFragment(url) &&
        [withoutFragment(each.from), `${location.origin}/`, ''].includes(referrer),
    );
    this.#remove(form);
    return form;
  }

  /** The same, for an announcement that may be a moment late. */
  async waitFor(request: Request, patience: number): Promise<AnnouncedForm | undefined> {
    const pause = 20;
    for (let waited = 0; ; waited += pause) {
      const form = this.take(request);
      if (form || waited >= patience) return form;
      await sleep(pause);
    }
  }

  #remove(form: AnnouncedForm | undefined): void {
    this.#forms = this.#forms.filter((other) => other !== form);
  }
}

/** Another site can send no referrer too, and passing its form on would give it this site's cookies. */
export async function isAuthentic(form: AnnouncedForm, request: Request): Promise<boolean> {
  if (request.referrer) return true;
  const fields = await request.clone().formData().then(spell, String);
  return fields === form.fields;
}
