import { isGatewayFailure } from '../../core/checks.js';
import { SECOND } from '../../core/time.js';
import type { Verdict } from '../drafts/draft.js';
import { submitButtonsOf } from '../forms.js';
import type { WriteHost } from './host.js';
import { verdictOf } from './script-answer.js';
import type { Attempt } from './submissions.js';

/** A button or a form that the person has just used, and that a script may answer with a write. */
export interface Press {
  attempt: Attempt;
  form: HTMLFormElement | null;
  /** It is what sends this text. Any other button may only preview it, so its success ends nothing. */
  sends: boolean;
}

interface Watch extends Press {
  /** The URLs of its writes that have no answer yet, and the answers that came before word of their write. */
  awaited: string[];
  answers: PerformanceResourceTiming[];
  observer: PerformanceObserver;
  timer?: number;
  failed?: boolean;
}

const BUTTONS = 'button, [type=button i], [type=submit i], [role=button], [data-write]';
/** A write that begins later than this is not the press's. */
const WINDOW = 1.5 * SECOND;
/** A browser reports a request only once its body has been read, which may be never. */
const LONGEST_WAIT = 10 * SECOND;

/** Follows writes by `fetch` and XHR without touching them: the worker says that one has left, and its timing how it ended. */
export class ScriptWrites {
  readonly #host: WriteHost;
  #latest: Watch | undefined;
  readonly #watches = new Set<Watch>();

  constructor(host: WriteHost, signal: AbortSignal) {
    this.#host = host;
    const first = { capture: true, signal };
    addEventListener('click', (event) => this.#clicked(event), first);
    addEventListener('submit', (event) => this.#submitted(event), first);
    signal.addEventListener('abort', () => this.#watches.forEach((watch) => this.#end(watch)));
  }

  /** A framework is sending it, and will say more of the answer than its timing does. */
  take(): Press | undefined {
    const watch = this.#latest;
    if (watch) this.#end(watch);
    return watch;
  }

  /** The worker has let a write go by. */
  passed(url: string): void {
    const watch = this.#latest;
    const { submissions } = this.#host;
    if (!watch) return submissions.withdraw(url);
    watch.awaited.push(url);
    submissions.send(watch.attempt);
    this.#endAfter(watch, LONGEST_WAIT);
    this.#match(watch);
  }

  /** The worker has refused one. `mattered` says that it may have been the person's, though they pressed nothing. */
  refused(url: string, mattered: boolean): void {
    const press = this.take();
    if (press) this.#host.submissions.refuse(press.attempt);
    else if (mattered) this.#host.submissions.tell(url, 'not sent');
  }

  /** A guard has stopped a control. */
  refuseControl(control: EventTarget): void {
    this.take();
    const { submissions } = this.#host;
    submissions.refuse(submissions.prepare(formOf(control as Element), location.href, control));
  }

  #clicked(event: Event): void {
    const control = event
      .composedPath()
      .find(
        (node): node is Element =>
          node instanceof HTMLElement && Element.prototype.matches.call(node, BUTTONS),
      );
    if (!control || (event.target as Element).localName === 'incident-banner' || this.#host.hushed()) return;
    const form = formOf(control);
    const [main] = form ? submitButtonsOf(form) : [];
    const { submissions } = this.#host;
    const attempt = submissions.prepare(form, location.href, control);
    const again = !main && !!submissions.notices.of(attempt.subject);
    this.#begin({ attempt, form, sends: control === main || again });
    if (again && !this.#host.readonly() && !this.#host.watched()) submissions.withdraw(attempt.subject);
  }

  #submitted(event: SubmitEvent): void {
    const { target: form, submitter } = event;
    if (!(form instanceof HTMLFormElement) || this.#host.intent(form, submitter) === 'sign-out') return;
    const { submissions } = this.#host;
    const attempt = submissions.prepare(form, location.href);
    const watch = this.#begin({ attempt, form, sends: true });
    setTimeout(() => {
      if (this.#latest !== watch) return;
      // The browser is sending it.
      if (!event.defaultPrevented) return this.#end(watch);
      if (this.#host.watched() || this.#host.readonly() || attempt.letter.sheet?.draft.query) return;
      // Nobody can say whether a script has.
      submissions.send(attempt);
      submissions.settle(attempt, 'unseen', true);
    });
  }

  #begin(press: Press): Watch {
    if (this.#latest && !this.#latest.awaited.length) this.#end(this.#latest);
    const since = performance.now();
    const observer = new PerformanceObserver((list) => {
      watch.answers.push(
        ...(list.getEntries() as PerformanceResourceTiming[]).filter(
          ({ startTime }) => startTime >= since - 1,
        ),
      );
      this.#match(watch);
    });
    const watch: Watch = { ...press, awaited: [], answers: [], observer };
    observer.observe({ type: 'resource' });
    this.#watches.add(watch);
    // Counted from the end of this task, which a question may hold up.
    setTimeout(() => this.#watches.has(watch) && !watch.awaited.length && this.#endAfter(watch, WINDOW));
    return (this.#latest = watch);
  }

  #match(watch: Watch): void {
    const { attempt, awaited, answers } = watch;
    for (const answer of answers.filter(({ name }) => awaited.includes(name))) {
      answers.splice(answers.indexOf(answer), 1);
      awaited.splice(awaited.indexOf(answer.name), 1);
      const status = (answer as Partial<PerformanceResourceTiming>).responseStatus;
      // Its timing does not say where a redirect has led.
      const shown = answer.redirectEnd
        ? 'unseen'
        : verdictOf(attempt.submission, { url: answer.name, redirected: false, status });
      const verdict = weigh(watch, shown, status);
      const bad = verdict === 'unconfirmed' || verdict === 'not sent';
      if (bad) this.#host.submissions.resend(attempt);
      if (bad || (!awaited.length && !watch.failed)) this.#host.submissions.settle(attempt, verdict, true);
      watch.failed ||= bad;
      if (!awaited.length) this.#endAfter(watch, WINDOW);
    }
  }

  #endAfter(watch: Watch, ms: number): void {
    clearTimeout(watch.timer);
    watch.timer = setTimeout(() => {
      if (watch.awaited.length && !watch.failed) this.#host.submissions.settle(watch.attempt, 'unseen', true);
      this.#end(watch);
    }, ms);
  }

  #end(watch: Watch): void {
    clearTimeout(watch.timer);
    watch.observer.disconnect();
    this.#watches.delete(watch);
    if (this.#latest === watch) this.#latest = undefined;
  }
}

const formOf = (control: Element): HTMLFormElement | null =>
  (control as Partial<HTMLButtonElement>).form ?? control.closest('form');

/** Of a write that may not have been about the text, only an outage is worth telling. */
export function weigh({ sends }: Press, verdict: Verdict, status: number | undefined): Verdict {
  if (sends || status === 0 || isGatewayFailure(status ?? 0)) return verdict;
  return verdict === 'arrived' || verdict === 'unseen' ? 'unseen' : 'declined';
}
