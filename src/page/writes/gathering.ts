import { isSafari } from '../../core/engine.js';
import { spell, type Submission } from '../../core/outcome.js';
import type { ExpectedForm } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import { MEGABYTE } from '../../core/settings.js';
import { SECOND } from '../../core/time.js';
import { isMultipart, isSignInForm, passwordsOf, targetOf, type Intent } from '../controls/forms.js';
import { isA } from '../platform/selectors.js';

/** A larger upload may outlast the five minutes that a browser gives a worker. */
const LARGEST_UPLOAD = 5 * MEGABYTE;
/** A form's navigation begins within this time of gathering its fields. */
export const NAVIGATION_START = SECOND / 2;

/** A form whose fields have been gathered, by the browser or by a script. */
export interface Gathering {
  form: HTMLFormElement;
  button: Element | null;
  submission: Submission;
  /** The browser is sending it. */
  certain: boolean;
}

interface GatheringHost {
  user(): string | undefined;
  intent(form: HTMLFormElement, button: Element | null): Intent;
  announce(form: ExpectedForm): void;
  gathered(gathering: Gathering): void;
}

export const submissionOf = (
  form: HTMLFormElement | null,
  url: string,
  user: string | undefined,
): Submission => ({
  id: randomId(),
  url,
  from: location.href,
  user,
  password: !!form && passwordsOf(form).some(({ value }) => value),
});

/** Tells the worker of each form that may be about to leave, which is all that keeps its page if the server fails. */
export class Gatherings {
  readonly #host: GatheringHost;
  #submit: SubmitEvent | undefined;
  #latest: { form: HTMLFormElement; content: string; certain: boolean } | undefined;

  constructor(host: GatheringHost, signal: AbortSignal) {
    this.#host = host;
    const submitting = (event: SubmitEvent): void => {
      this.#submit = event;
      setTimeout(() => this.#submit === event && (this.#submit = undefined));
    };
    addEventListener('submit', submitting, { capture: true, signal });
    // Last in line, when the site has added its own fields. `form.submit()` fires nothing else.
    addEventListener('formdata', (event) => this.#gather(event), { signal });
  }

  /** The latest form has stayed, so the same again is a new sending. */
  forget(): void {
    this.#latest = undefined;
  }

  #gather({ target: form, formData }: FormDataEvent): void {
    if (!isA(form, 'Form')) return;
    const host = this.#host;
    const submit = this.#submit?.target === form && !this.#submit.defaultPrevented ? this.#submit : undefined;
    const button = submit?.submitter ?? null;
    // The browser gathers the fields as soon as the event has gone through uncancelled.
    const certain = submit?.eventPhase === Event.NONE;
    const url = targetOf(form, button);
    const fields = spell(formData);
    if (certain) this.#submit = undefined;
    if (this.#isRepeat(form, `${String(url)} ${fields}`, certain)) return;
    if (!url || host.intent(form, button) !== 'write') return;
    const submission = submissionOf(form, url.href, host.user());
    const upload = [...formData.values()].reduce(
      (sum, value) => sum + (value instanceof File ? value.size : 0),
      0,
    );
    const passOn =
      upload <= LARGEST_UPLOAD &&
      // Safari has sent such a form empty when a worker passed it on.
      !(isSafari() && isMultipart(form, button)) &&
      !(!submission.user && isSignInForm(form));
    host.announce({ ...submission, fields, passOn });
    host.gathered({ form, button, submission, certain });
  }

  /** Chromium gathers a form's fields once more as its navigation starts. */
  #isRepeat(form: HTMLFormElement, content: string, certain: boolean): boolean {
    const earlier = this.#latest;
    if (!certain && earlier?.form === form && (earlier.certain || earlier.content === content)) return true;
    const latest = (this.#latest = { form, content, certain });
    setTimeout(() => this.#latest === latest && this.forget(), NAVIGATION_START);
    return false;
  }
}
