import type { SubmissionNews } from '../../core/protocol.js';
import { opensElsewhere } from '../controls/forms.js';
import { isA, isHtml } from '../platform/selectors.js';
import { NAVIGATION_START, type Gathering } from './gathering.js';
import type { WriteHost } from './host.js';
import { noteDeparture } from './landing.js';
import { noteArmed } from './rearm.js';
import { Rescue } from './rescue.js';
import type { Attempt } from './submissions.js';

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

const buttonAt = (target: EventTarget | null | undefined): HTMLButtonElement | null =>
  isHtml(target) ? target.closest('button, input[type=submit i], input[type=button i]') : null;

/** The forms that the browser itself sends, by loading the next page. */
export class PageForms {
  readonly #host: WriteHost;
  readonly #signal: AbortSignal;
  /** A script may gather a form's fields for any reason, so the latest to do so may not be the one that left. */
  #gathered: Gathered[] = [];
  #armed: { form: HTMLFormElement; undo: () => void; fresh: boolean } | undefined;
  #watching: AbortController | undefined;

  constructor(host: WriteHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    addEventListener(
      'submit',
      ({ target, submitter }) => isA(target, 'Form') && this.#noteArmed(target, submitter),
      { capture: true, signal },
    );
    addEventListener(
      'click',
      ({ target }) => {
        const button = buttonAt(target);
        if (button?.form) this.#noteArmed(button.form, button);
      },
      { capture: true, signal },
    );
  }

  /** The site's handlers have run since, and all that is known is that its button was enabled. */
  pressedEarlier(event: Event, [target]: EventTarget[]): void {
    const button = buttonAt((event as Partial<SubmitEvent>).submitter ?? target);
    if (button?.form)
      this.#armed = { form: button.form, undo: () => button.removeAttribute('disabled'), fresh: false };
  }

  gathered({ form, button, submission, certain }: Gathering): void {
    const { submissions } = this.#host;
    const attempt: Gathered = {
      ...submissions.prepare(form, submission.url),
      submission,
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
    if (certain) this.#send(attempt);
    this.#watch(attempt, certain);
  }

  /** What the worker has seen of a form. */
  hear({ id, outcome, stays = false, url, away }: SubmissionNews): void {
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
    if (away) submissions.goAway(attempt);
    if (outcome) attempt.rescue?.end();
    if (outcome && !attempt.elsewhere) submissions.settle(attempt, outcome, stays);
    else if (outcome && outcome !== 'arrived') submissions.fail(attempt, outcome);
    if (stays) {
      attempt.rearm?.();
      this.#watching?.abort();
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

  /** A click's handlers have run by the time of its submit event, so the earlier look counts. */
  #noteArmed(form: HTMLFormElement, button: Element | null): void {
    if (this.#armed?.form === form && this.#armed.fresh) return;
    const armed = { form, undo: noteArmed(form, button), fresh: true };
    this.#armed = armed;
    setTimeout(() => (armed.fresh = false));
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
