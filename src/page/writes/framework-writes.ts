import { outcomeOf, type Answer } from '../../core/outcome.js';
import { REFUSED_HEADER, type Visit } from '../../core/protocol.js';
import { isGatewayFailure } from '../../core/replies.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { isSignInForm, targetOf } from '../controls/forms.js';
import type { Answered, Page, Reply } from '../frameworks/framework.js';
import type { WriteHost } from './host.js';
import { expectSwap } from './landing.js';
import { readMarkup, verdictOf } from './script-answer.js';
import { weigh, type Press, type ScriptWrites } from './script-writes.js';
import type { Attempt } from './submissions.js';

/** Where a write has ended. */
function endOf(reply: Reply, sentTo: string): { url: string; redirected: boolean; lost: boolean } {
  const { status } = reply;
  const url = withoutFragment((reply.url && resolveUrl(reply.url, location.href)?.href) || sentTo);
  const redirected = reply.redirected ?? url !== withoutFragment(sentTo);
  return { url, redirected, lost: !status || isGatewayFailure(status) };
}

/** Follows the writes of frameworks, which show the page all of the answer. */
export class FrameworkWrites implements Pick<Page, 'sending' | 'submitting' | 'failed'> {
  /** Where the latest write has been redirected, and whom the page there names. */
  #ledTo: { url: string; named: string | undefined } | undefined;
  /** The latest write, if it has passed for arrived on a page that is drawn from data, and so names nobody. */
  #presumed: Attempt | undefined;

  constructor(
    private readonly host: WriteHost,
    private readonly scripts: ScriptWrites,
  ) {}

  readonly sending = (written: string): Answered => {
    const url = resolveUrl(written, document.baseURI) ?? new URL(location.href);
    const press = this.scripts.take();
    if (!press || this.host.signsOut(url)) return (reply) => this.#noteWay(reply, url.href);
    // This request is that button's own, which a script's need not be.
    press.sends ||= press.role === 'main';
    press.attempt.submission.url = url.href;
    return this.#send(press);
  };

  readonly submitting = (form: HTMLFormElement, button: Element | null): Answered | undefined => {
    this.scripts.take();
    if (this.host.intent(form, button) !== 'write') return undefined;
    const attempt = this.host.submissions.prepare(form, targetOf(form, button)?.href ?? location.href);
    return this.#send({ attempt, sends: true });
  };

  readonly failed = (status: number): void => this.scripts.failed(status);

  /** Whether the latest write has been redirected to this address. It says so once. */
  wayTo(url: string): Pick<Visit, 'afterForm' | 'named'> {
    const ledTo = this.#ledTo?.url === withoutFragment(url) ? this.#ledTo : undefined;
    this.#ledTo = undefined;
    return { afterForm: !!ledTo, named: ledTo?.named };
  }

  /** The server names nobody after the latest write, so an ended session may have turned its text away. */
  foundNobody(): void {
    const attempt = this.#presumed;
    this.#presumed = undefined;
    if (!attempt?.submission.user || !attempt.letter.entries.length) return;
    expectSwap(undefined);
    this.host.submissions.fail(attempt, 'unconfirmed');
    this.host.moved();
  }

  /** Any write may change the user, whether or not the person has pressed something. */
  #noteWay(reply: Reply, sentTo: string): void {
    const { url, redirected, lost } = endOf(reply, sentTo);
    const named = typeof reply.markup === 'string' && redirected ? readMarkup(reply.markup).user : undefined;
    this.#ledTo = redirected && !lost ? { url, named } : undefined;
    this.#presumed = undefined;
    // With no status, it may only have been aborted.
    if (reply.status && lost) this.host.failed();
  }

  #send(press: Press): Answered {
    this.host.submissions.send(press.attempt);
    return (reply) => void this.#hear(press, reply);
  }

  async #hear(press: Press, reply: Reply): Promise<void> {
    const { host } = this;
    const { attempt } = press;
    const { submission, letter } = attempt;
    if (reply.header?.(REFUSED_HEADER)) return host.submissions.settle(attempt, 'not sent', true);
    this.#noteWay(reply, submission.url);
    const { status, markup } = reply;
    const { url, redirected, lost } = endOf(reply, submission.url);
    const draft = letter.sheet?.draft;
    const settled = (async () => {
      const text = markup instanceof Promise ? await markup.catch(() => '') : markup;
      const shown = text === undefined ? drawnAt(url, submission.from) : readMarkup(text);
      const answer = { status, url, redirected, ...(!lost && shown) };
      const replaced = reply.replaces && !lost && !!text;
      const verdict = replaced
        ? (outcomeOf(submission, answer) ?? 'unseen')
        : weigh(press, verdictOf(submission, answer), status);
      if (verdict === 'arrived' && lost) host.outdated(letter.sheet);
      host.submissions.settle(attempt, verdict, !replaced);
      if (verdict === 'arrived' && text === undefined) this.#presumed = attempt;
      if (verdict === 'arrived' && lost) host.submissions.tell(attempt.subject, verdict);
      const outcome = verdict === 'unseen' || verdict === 'declined' ? undefined : verdict;
      return { id: submission.id, redirected, draft, outcome, declined: verdict === 'declined' };
    })();
    expectSwap(lost ? undefined : settled);
    await settled;
  }
}

/** A page that is drawn from data names nobody, so another one with a form like a sign-in's is only a hint. */
const drawnAt = (url: string, from: string): Pick<Answer, 'asks'> =>
  url === withoutFragment(location.href) &&
  url !== withoutFragment(from) &&
  [...document.forms].some(isSignInForm)
    ? { asks: 'account' }
    : {};
