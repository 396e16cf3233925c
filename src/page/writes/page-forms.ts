import { isSafari } from '../../core/engine.js';
import { spell } from '../../core/outcome.js';
import type { SubmissionNews } from '../../core/protocol.js';
import { MEGABYTE } from '../../core/settings.js';
import { SECOND } from '../../core/time.js';
import { isMultipart, isSignInForm, opensElsewhere, targetOf } from '../controls/forms.js';
import type { WriteHost } from './host.js';
import { noteDeparture } from './landing.js';
import { noteArmed } from './rearm.js';
import { Rescue } from './rescue.js';
import type { Attempt } from './submissions.js';

/** A larger upload may outlast the five minutes that a browser gives a worker. */
const LARGEST_UPLOAD = 5 * MEGABYTE;
/** A form's navigation begins within this time of gathering its fields. */
const NAVIGATION_START = SECOND / 2;

interface Gathered extends Attempt {
  /** The worker knows of it. */
  followed?: boolean;
  /** How many navigations have begun since. Only the first is its own. */
  navigations: number;
  /** Its answer opens in another frame or window, as a preview's does. */
  elsewhere: boolean;
  rearm: (() => void) | undefined;
  rescue?: Rescue;
  /** Where its redirects have led. */
  reached?: string | undefined;
}

const asks = (event: BeforeUnloadEvent): boolean =>
  event.defaultPrevented || Reflect.get(event, 'returnValue') !== '';

/** The forms that the browser itself sends, by loading the next page. */
export class PageForms {
  readonly #host: WriteHost;
  readonly #signal: AbortSignal;
  #submit: SubmitEvent | undefined;
  /** A script may gather a form's fields for any reason, so the latest to do so may not be the one that left. */
  #gathered: Gathered[] = [];
  #latest: { form: HTMLFormElement; content: string; certain: boolean } | undefined;
  #armed: { form: HTMLFormElement; undo: () => void; fresh: boolean } | undefined;
  #watching: AbortController | undefined;

  constructor(host: WriteHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    // First in line, so that the site's own handlers do not clear the form or show a spinner.
    addEventListener('submit', (event) => this.#submitting(event), { capture: true, signal });
    addEventListener(
      'click',
      ({ target }) => {
        const button =
          target instanceof HTMLElement
            ? target.closest<HTMLButtonElement>('button, input[type=submit i], input[type=button i]')
            : null;
        if (button?.form) this.#noteArmed(button.form, button);
      },
      { capture: true, signal },
    );
    // Last in line, when the site has added its own fields. `form.submit()` fires nothing else.
    addEventListener('formdata', (event) => this.#gather(event), { signal });
  }

  /** What the worker has seen of a form. */
  hear({ id, outcome, stays = false, url }: SubmissionNews): void {
    const attempt = this.#gathered.find(({ submission }) => submission.id === id);
    if (!attempt) return;
    const { submissions } = this.#host;
    attempt.rescue?.watch(() => {
      submissions.settle(attempt, 'arrived', false);
      return attempt.reached ?? location.href;
    });
    attempt.followed = true;
    attempt.reached = url ?? attempt.reached;
    this.#send(attempt);
    if (outcome) attempt.rescue?.end();
    if (outcome && !attempt.elsewhere) submissions.settle(attempt, outcome, stays);
    else if (outcome && outcome !== 'arrived') submissions.fail(attempt, outcome);
    if (stays) {
      attempt.rearm?.();
      this.#watching?.abort();
      this.#latest = undefined;
    }
    if (stays && outcome === 'not sent') this.#host.blocked();
  }

  /** The page is being hidden. */
  leave(): void {
    const attempt = this.#gathered.findLast((each) => this.#host.submissions.hasLeft(each));
    if (attempt && !attempt.followed && !attempt.elsewhere && attempt.navigations < 2)
      noteDeparture(attempt.submission);
    this.#gathered = [];
    this.#watching?.abort();
  }

  #send(attempt: Gathered): void {
    if (attempt.elsewhere) this.#host.submissions.sendForShow(attempt);
    else this.#host.submissions.send(attempt);
  }

  #submitting(event: SubmitEvent): void {
    const { target: form, submitter } = event;
    if (!(form instanceof HTMLFormElement)) return;
    this.#submit = event;
    this.#noteArmed(form, submitter);
    setTimeout(() => this.#submit === event && (this.#submit = undefined));
    const refused = this.#host.readonly() && this.#host.intent(form, submitter) === 'write';
    if (!refused && !this.#host.hushed()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (this.#host.hushed()) return;
    const { submissions } = this.#host;
    submissions.refuse(submissions.prepare(form, location.href));
    this.#host.blocked();
  }

  /** A click's handlers have run by the time of its submit event, so the earlier look counts. */
  #noteArmed(form: HTMLFormElement, button: Element | null): void {
    if (this.#armed?.form === form && this.#armed.fresh) return;
    const armed = { form, undo: noteArmed(form, button), fresh: true };
    this.#armed = armed;
    setTimeout(() => (armed.fresh = false));
  }

  #gather({ target: form, formData }: FormDataEvent): void {
    if (!(form instanceof HTMLFormElement)) return;
    const submit = this.#submit?.target === form && !this.#submit.defaultPrevented ? this.#submit : undefined;
    const button = submit?.submitter ?? null;
    // The browser gathers the fields as soon as the event has gone through uncancelled.
    const certain = submit?.eventPhase === Event.NONE;
    const url = targetOf(form, button);
    const fields = spell(formData);
    if (certain) this.#submit = undefined;
    if (this.#isRepeat(form, `${String(url)} ${fields}`, certain)) return;
    if (!url || this.#host.intent(form, button) !== 'write') return;
    const { submissions } = this.#host;
    const attempt: Gathered = {
      ...submissions.prepare(form, url.href),
      navigations: 0,
      elsewhere: opensElsewhere(form, button),
      rearm: this.#armed?.form === form ? this.#armed.undo : undefined,
    };
    this.#gathered = [
      ...this.#gathered.filter(
        (each, index, { length }) => submissions.hasLeft(each) || index === length - 1,
      ),
      attempt,
    ];
    const upload = [...formData.values()].reduce(
      (sum, value) => sum + (value instanceof File ? value.size : 0),
      0,
    );
    const passOn =
      upload <= LARGEST_UPLOAD &&
      // Safari has sent such a form empty when a worker passed it on.
      !(isSafari() && isMultipart(form, button)) &&
      !(!this.#host.user() && isSignInForm(form));
    this.#host.announce({ ...attempt.submission, fields, passOn });
    if (certain) this.#send(attempt);
    this.#watch(attempt, certain);
  }

  /** Chromium gathers a form's fields once more as its navigation starts. */
  #isRepeat(form: HTMLFormElement, content: string, certain: boolean): boolean {
    const earlier = this.#latest;
    if (!certain && earlier?.form === form && (earlier.certain || earlier.content === content)) return true;
    const latest = (this.#latest = { form, content, certain });
    setTimeout(() => this.#latest === latest && (this.#latest = undefined), NAVIGATION_START);
    return false;
  }

  #watch(attempt: Gathered, certain: boolean): void {
    this.#watching?.abort();
    const watching = (this.#watching = new AbortController());
    const signal = AbortSignal.any([watching.signal, this.#signal]);
    if (!attempt.elsewhere) attempt.rescue = new Rescue(signal);
    const { submissions } = this.#host;
    // With no worker to say so, only a navigation right away shows that `form.submit()` was called.
    const mayShow =
      !certain &&
      !this.#host.watched() &&
      !document.querySelector('a[href]:not([href^=javascript i], [href="#"]):is(:hover, :focus)');
    const recall = (): void => {
      if (attempt.followed || signal.aborted || !submissions.hasLeft(attempt)) return;
      submissions.recall(attempt);
      attempt.rearm?.();
    };
    const leaving = (event: BeforeUnloadEvent): void => {
      attempt.navigations++;
      if (mayShow) this.#send(attempt);
      // The site may ask "Leave this page?". If the worker then sees no request, the person has stayed.
      setTimeout(() => asks(event) && this.#host.watched() && setTimeout(recall, 3 * NAVIGATION_START));
    };
    addEventListener('beforeunload', leaving, { signal });
    if (!certain) setTimeout(() => !submissions.hasLeft(attempt) && watching.abort(), NAVIGATION_START);
  }
}
