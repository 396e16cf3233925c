import { outcomeOf, type Answer } from '../../core/outcome.js';
import { REFUSED_HEADER } from '../../core/protocol.js';
import { isGatewayFailure } from '../../core/replies.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { isSignInForm, targetOf } from '../controls/forms.js';
import type { Answered, Page, Reply } from '../frameworks/framework.js';
import type { WriteHost } from './host.js';
import { expectSwap } from './landing.js';
import { readMarkup, verdictOf } from './script-answer.js';
import { weigh, type Press, type ScriptWrites } from './script-writes.js';

/** Follows the writes of frameworks, which show the page all of the answer. */
export class FrameworkWrites implements Pick<Page, 'sending' | 'submitting'> {
  #ledTo: string | undefined;

  constructor(
    private readonly host: WriteHost,
    private readonly scripts: ScriptWrites,
  ) {}

  readonly sending = (url: string): Answered | undefined => {
    const press = this.scripts.take();
    if (!press) return undefined;
    // This request is that button's own, which a script's need not be.
    press.sends ||= press.role === 'main';
    const { submission } = press.attempt;
    submission.url = resolveUrl(url, document.baseURI)?.href ?? submission.url;
    return this.#send(press);
  };

  readonly submitting = (form: HTMLFormElement, button: Element | null): Answered | undefined => {
    this.scripts.take();
    if (this.host.intent(form, button) !== 'write') return undefined;
    const attempt = this.host.submissions.prepare(form, targetOf(form, button)?.href ?? location.href);
    return this.#send({ attempt, sends: true });
  };

  /** Whether the latest write has been redirected to this address. It says so once. */
  hasLedTo(url: string): boolean {
    const ledTo = this.#ledTo;
    this.#ledTo = undefined;
    return ledTo === withoutFragment(url);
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
    const { status, markup } = reply;
    const url = withoutFragment((reply.url && resolveUrl(reply.url, location.href)?.href) || submission.url);
    const redirected = reply.redirected ?? url !== withoutFragment(submission.url);
    const draft = letter.sheet?.draft;
    const lost = !status || isGatewayFailure(status);
    this.#ledTo = redirected && !lost ? url : undefined;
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
      if (verdict === 'arrived' && lost) host.submissions.tell(attempt.subject, verdict);
      const outcome = verdict === 'unseen' || verdict === 'declined' ? undefined : verdict;
      return { id: submission.id, redirected, draft, outcome };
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
