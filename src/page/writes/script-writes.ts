import { isGatewayFailure } from '../../core/replies.js';
import { MINUTE, SECOND } from '../../core/time.js';
import { submitButtonsOf } from '../controls/forms.js';
import type { Verdict } from '../drafts/draft.js';
import { isA, isHtml, matches } from '../platform/selectors.js';
import { AFTER_PRESS, BUTTONS } from './acts.js';
import type { WriteHost } from './host.js';
import { verdictOf } from './script-answer.js';
import type { Attempt } from './submissions.js';

/** A button or a form that the person has just used, and that a script may answer with a write. */
export interface Press {
  attempt: Attempt;
  /** `main` is a form's first submit button, and `only` a button for text that has no submit button. */
  role?: 'main' | 'only' | undefined;
  /** It is what sends this text. Any other button may only preview it, so its success ends nothing. */
  sends: boolean;
}

interface Watch extends Press {
  /** The URLs of its writes that have no answer yet, and the answers that came before word of their write. */
  awaited: string[];
  answers: PerformanceResourceTiming[];
  observer: PerformanceObserver;
  /** Scripts disable these while they wait, and not all expect a failure. */
  enabled: Element[];
  timer?: number;
  /** What its answers have shown so far. */
  verdict?: Verdict;
  /** The status that a framework has reported, for timings that have none. */
  reported?: number;
  /** Its submit event, which a script may take, until the worker tells of a write. */
  unexplained?: SubmitEvent | undefined;
  /** A request that begins after this is none of its own. */
  closedAt?: number;
}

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
    for (const type of ['click', 'submit'])
      addEventListener(type, (event) => this.hear(event, event.composedPath()), first);
    signal.addEventListener('abort', () => this.leave());
  }

  /** The event may be over, if it came before the later part. */
  hear(event: Event, path: EventTarget[]): void {
    if (event.type === 'submit') this.#submitted(event as SubmitEvent);
    else this.#clicked(event, path);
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
    watch.unexplained = undefined;
    submissions.send(
      watch.attempt,
      () => watch.sends && !watch.verdict && submissions.isInForm(watch.attempt),
    );
    this.#endAfter(watch, LONGEST_WAIT);
    this.#match(watch);
  }

  /** The worker has refused one. `mattered` says that it may have been the person's, though they pressed nothing. */
  refused(url: string, mattered: boolean): void {
    if (this.#latest) enable(this.#latest);
    const press = this.take();
    if (press) this.#host.submissions.refuse(press.attempt);
    else if (mattered) this.#host.submissions.tell(url, 'not sent');
  }

  /** A framework has seen a gateway fail a write. That word may come before the write's timing, or after it. */
  failed(status: number): void {
    for (const watch of this.#watches) {
      watch.reported = status;
      if (watch.verdict === 'unseen') this.#note(watch, 'unconfirmed');
    }
    this.#host.failed();
  }

  /** The page is being hidden or swapped, which scripts also do when all has gone well. */
  leave(): void {
    for (const watch of this.#watches) {
      if (watch.verdict === 'arrived' && !watch.awaited.length)
        this.#host.submissions.settle(watch.attempt, 'arrived', false);
      else this.#conclude(watch, true);
      this.#end(watch);
    }
  }

  /** A guard has stopped a control. */
  refuseControl(control: EventTarget): void {
    this.take();
    const { submissions } = this.#host;
    submissions.refuse(submissions.prepare(formOf(control as Element), location.href, control));
  }

  #clicked(event: Event, path: EventTarget[]): void {
    const control = path.find((node): node is Element => isHtml(node) && matches(node, BUTTONS));
    if (!control || (event.target as Element | null)?.localName === 'incident-banner' || this.#host.hushed())
      return;
    const form = formOf(control);
    const [main] = form ? submitButtonsOf(form) : [];
    const { submissions } = this.#host;
    const attempt = submissions.prepare(form, location.href, control);
    const again = !main && !!submissions.notices.of(attempt.subject);
    this.#begin(
      event,
      { attempt, sends: again, role: control === main ? 'main' : main ? undefined : 'only' },
      [control],
    );
    if (again && !this.#host.readonly() && !this.#host.watched()) submissions.withdraw(attempt.subject);
  }

  #submitted(event: SubmitEvent): void {
    const { target: form, submitter } = event;
    if (!isA(form, 'Form')) return;
    // A sign-in page is its success, so the press of its button has no outcome either.
    if (this.#host.intent(form, submitter) === 'sign-out') return void this.take();
    const { submissions } = this.#host;
    const attempt = submissions.prepare(form, location.href);
    const watch = this.#begin(event, { attempt, sends: true }, submitButtonsOf(form));
    if (!attempt.letter.sheet?.draft.query) watch.unexplained = event;
    setTimeout(() => {
      if (!this.#watches.has(watch)) return;
      // The browser is sending it.
      if (!event.defaultPrevented) return this.#end(watch);
      if (!watch.unexplained || this.#host.watched() || this.#host.readonly()) return;
      // Nobody can say whether a script has.
      watch.unexplained = undefined;
      submissions.send(attempt);
      submissions.settle(attempt, 'unseen', true);
    });
  }

  #begin({ timeStamp, eventPhase }: Event, press: Press, buttons: Element[]): Watch {
    if (this.#latest && !this.#latest.awaited.length && !this.#latest.unexplained) this.#end(this.#latest);
    const isOver = eventPhase === Event.NONE;
    const since = isOver ? timeStamp : performance.now();
    const observer = new PerformanceObserver((list) => {
      watch.answers.push(
        ...(list.getEntries() as PerformanceResourceTiming[]).filter(
          ({ startTime }) => startTime >= since - 1 && startTime <= (watch.closedAt ?? Infinity),
        ),
      );
      this.#match(watch);
      // A slow request shows only as it ends.
      if (watch.closedAt) this.#doubtIf(watch, watch.answers.some(isScripts));
    });
    const watch: Watch = {
      ...press,
      awaited: [],
      answers: [],
      observer,
      enabled: buttons.filter((button) => button.matches(':enabled')),
    };
    observer.observe({ type: 'resource', buffered: isOver });
    this.#watches.add(watch);
    // Counted from the end of this task, which a question may hold up.
    setTimeout(() => this.#watches.has(watch) && !watch.awaited.length && this.#endAfter(watch, AFTER_PRESS));
    return (this.#latest = watch);
  }

  #match(watch: Watch): void {
    const { attempt, awaited, answers } = watch;
    const { submissions } = this.#host;
    for (const answer of answers.filter(({ name }) => awaited.includes(name))) {
      answers.splice(answers.indexOf(answer), 1);
      awaited.splice(awaited.indexOf(answer.name), 1);
      const status = (answer as Partial<PerformanceResourceTiming>).responseStatus ?? watch.reported;
      // Its timing does not say where a redirect has led.
      const shown = answer.redirectEnd
        ? 'unseen'
        : verdictOf(attempt.submission, { url: answer.name, redirected: false, status });
      const verdict = weigh(watch, shown, status);
      this.#note(watch, verdict);
      if (awaited.length) continue;
      this.#endAfter(watch, AFTER_PRESS);
      // The script gets a moment to empty the form, and an aborted request to turn out an outage.
      const waits = status === 0 || (verdict === 'arrived' && submissions.isStillOwed(attempt));
      if (!waits) this.#conclude(watch);
    }
  }

  #note(watch: Watch, verdict: Verdict): void {
    if (isFailure(verdict)) {
      this.#host.submissions.fail(watch.attempt, verdict);
      enable(watch);
    }
    if (!isFailure(watch.verdict)) watch.verdict = verdict;
  }

  /** No worker tells of a beacon, a socket or another host, and its word may find the page gone. */
  #doubtIf(watch: Watch, hasSign: boolean): void {
    if (!hasSign || !watch.unexplained?.defaultPrevented) return;
    watch.unexplained = undefined;
    this.#host.submissions.doubt(watch.attempt);
  }

  #conclude(watch: Watch, leaves = false): void {
    const { attempt, awaited, answers, verdict, unexplained, closedAt } = watch;
    const { submissions } = this.#host;
    if (unexplained && !closedAt)
      this.#doubtIf(watch, leaves || answers.some(isScripts) || submissions.isTakenOut(attempt));
    if (!submissions.isAwaited(attempt) || isFailure(verdict)) return;
    // A script's 200 may say anything. With the text still in its form, nothing shows that it was taken.
    const unsure = awaited.length || (verdict === 'arrived' && submissions.isStillOwed(attempt));
    submissions.settle(attempt, unsure ? 'unseen' : (verdict ?? 'unseen'), true);
  }

  #endAfter(watch: Watch, ms: number): void {
    clearTimeout(watch.timer);
    watch.timer = setTimeout(() => {
      this.#conclude(watch);
      if (this.#latest === watch) this.#latest = undefined;
      watch.closedAt ??= performance.now();
      // A gateway may take a minute or two to give up.
      if (watch.awaited.length || watch.unexplained)
        watch.timer = setTimeout(() => this.#end(watch), 5 * MINUTE);
      else this.#end(watch);
    }, ms);
  }

  #end(watch: Watch): void {
    clearTimeout(watch.timer);
    watch.observer.disconnect();
    this.#watches.delete(watch);
    if (this.#latest === watch) this.#latest = undefined;
  }
}

/** Only Chromium calls a beacon one. */
const isScripts = ({ initiatorType }: PerformanceResourceTiming): boolean =>
  /^(fetch|xmlhttprequest|beacon|other)$/.test(initiatorType);

const isFailure = (verdict: Verdict | undefined): verdict is 'not sent' | 'unconfirmed' =>
  verdict === 'not sent' || verdict === 'unconfirmed';

const enable = ({ enabled }: Watch): void => enabled.forEach((button) => button.removeAttribute('disabled'));

const formOf = (control: Element): HTMLFormElement | null =>
  (control as Partial<HTMLButtonElement>).form ?? control.closest('form');

/** Of a write that may not have been about the text, only an outage is worth telling. */
export function weigh(
  { sends, role, attempt }: Press,
  verdict: Verdict,
  status: number | undefined,
): Verdict {
  if (sends || isGatewayFailure(status ?? 0)) return verdict;
  if (verdict === 'arrived' && role === 'only' && !attempt.letter.sheet?.draft.lasting) return verdict;
  // With no answer at all, it may only have been aborted.
  return status === 0 || verdict === 'arrived' || verdict === 'unseen' ? 'unseen' : 'declined';
}
