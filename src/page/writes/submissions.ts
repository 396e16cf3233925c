import type { Outcome, Submission } from '../../core/outcome.js';
import { SECOND } from '../../core/time.js';
import type { Verdict } from '../drafts/draft.js';
import type { Drafts, Letter } from '../drafts/drafts.js';
import { submissionOf } from './gathering.js';
import { Notices, type Subject } from './notices.js';

/** A write that the person has asked for, with its text as it was then. */
export interface Attempt {
  submission: Submission;
  letter: Letter;
  subject: Subject;
}

interface SubmissionHost {
  user(): string | undefined;
  changed(): void;
}

/** After this long, its text is stored to outlive the tab. */
const SLOW = 2 * SECOND;

/** This page's submissions: each gets an id and one outcome, and the person is told which. */
export class Submissions {
  readonly notices = new Notices();
  readonly #drafts: Drafts;
  readonly #host: SubmissionHost;
  /** Those that have left, with whether an earlier sending of the same may have arrived. */
  readonly #left = new Map<Attempt, { doubted: boolean; timer: number | undefined }>();

  constructor(drafts: Drafts, host: SubmissionHost, signal: AbortSignal) {
    this.#drafts = drafts;
    this.#host = host;
    signal.addEventListener('abort', () => this.forget());
  }

  /** Nothing has left yet, and perhaps nothing will. */
  prepare(form: HTMLFormElement | null, url: string, control?: EventTarget): Attempt {
    const letter = this.#drafts.gather(form);
    return {
      submission: submissionOf(form, url, this.#host.user()),
      letter,
      subject: form ? letter.form : (control ?? url),
    };
  }

  hasLeft(attempt: Attempt): boolean {
    return this.#left.has(attempt);
  }

  isAwaited(attempt: Attempt): boolean {
    return this.#left.get(attempt)?.timer !== undefined;
  }

  /** `isSlow` says whether silence means a slow server, and not an answer that went unseen. */
  send(attempt: Attempt, isSlow = (): boolean => true): void {
    if (this.hasLeft(attempt)) return;
    const { submission, letter, subject } = attempt;
    const earlier = [...this.#left].find(([other]) => other.subject === subject);
    const doubted = this.notices.of(subject) === 'unconfirmed' || earlier?.[1].timer !== undefined;
    if (earlier) this.#drop(earlier[0]);
    this.#left.set(attempt, {
      doubted,
      timer: setTimeout(() => isSlow() && this.#drafts.keep(submission.id, 'lasting'), SLOW),
    });
    this.notices.remove(subject);
    this.#drafts.send(letter, submission.id);
    this.#host.changed();
  }

  /** Its answer leads to another site. */
  goAway({ submission }: Attempt): void {
    this.#drafts.keep(submission.id, 'away');
  }

  /** `stays` says that the page will stay to tell it. */
  settle(attempt: Attempt, verdict: Verdict, stays: boolean): void {
    const left = this.#left.get(attempt);
    clearTimeout(left?.timer);
    if (left) left.timer = undefined;
    const sheet = this.#drafts.settle(attempt.submission.id, verdict, stays);
    if (verdict === 'arrived') {
      this.notices.remove(attempt.subject);
      this.notices.clear();
    } else if (stays && left && (verdict === 'not sent' || verdict === 'unconfirmed')) {
      this.notices.add(attempt.subject, left.doubted || sheet?.draft.doubted ? 'unconfirmed' : verdict);
    }
    this.#host.changed();
  }

  refuse(attempt: Attempt): void {
    const { sheet } = attempt.letter;
    const returned = sheet?.returned;
    this.send(attempt);
    if (returned) sheet.noteReturn();
    this.settle(attempt, 'not sent', true);
  }

  /** An outage has begun, so what is still on its way may never be answered. */
  doubtAll(): void {
    for (const [{ subject }, { timer }] of this.#left)
      if (timer !== undefined && !this.notices.of(subject)) this.notices.add(subject, 'unconfirmed');
  }

  /** It has failed, though it had passed for arrived or been given up on. */
  fail(attempt: Attempt, outcome: 'not sent' | 'unconfirmed'): void {
    const { letter, submission } = attempt;
    if (letter.sheet?.draft.submission !== submission.id) this.#drafts.send(letter, submission.id);
    this.settle(attempt, outcome, true);
  }

  /** Its success would not show that the text is saved, so no page may end the draft by it. */
  sendForShow(attempt: Attempt): void {
    if (this.hasLeft(attempt)) return;
    this.send(attempt);
    this.settle(attempt, 'unseen', true);
    attempt.letter.sheet?.update({ submission: undefined });
    this.#drafts.commit();
  }

  /** It may have left unseen. Its text stays as it is now, and is no longer called unsent. */
  doubt({ letter: { sheet, lastSent }, subject }: Attempt): void {
    if (sheet && (sheet.awaiting || sheet.draft.submission !== lastSent)) return;
    sheet?.settle('unseen');
    if (this.notices.of(subject) === 'not sent') this.notices.remove(subject);
    this.#drafts.commit();
  }

  /** It has not left after all. */
  recall(attempt: Attempt): void {
    this.settle(attempt, 'declined', true);
    this.#drop(attempt);
  }

  /** Whether its form still shows its text. */
  isInForm({ letter: { sheet } }: Attempt): boolean {
    this.#drafts.read();
    return !!sheet?.inForm;
  }

  /** Whether some of its text has gone from its form. */
  isTakenOut({ letter: { sheet, entries } }: Attempt): boolean {
    this.#drafts.read();
    const present = new Set(sheet?.present.map(([{ address }]) => address));
    return entries.some(({ address }) => !present.has(address));
  }

  /** Whether its form still shows text that has met trouble. */
  isStillOwed(attempt: Attempt): boolean {
    return !!attempt.letter.sheet?.draft.lasting && this.isInForm(attempt);
  }

  withdraw(subject: Subject): void {
    if (this.notices.remove(subject)) this.#host.changed();
  }

  tell(subject: Subject, outcome: Outcome): void {
    this.notices.add(subject, outcome);
    this.#host.changed();
  }

  forget(): void {
    for (const attempt of this.#left.keys()) this.#drop(attempt);
    this.notices.clear(true);
  }

  #drop(attempt: Attempt): void {
    clearTimeout(this.#left.get(attempt)?.timer);
    this.#left.delete(attempt);
  }
}
