import {
  credentialIn,
  isSignInPath,
  outcomeOf,
  type Answer,
  type Outcome,
  type Submission,
} from '../../core/outcome.js';
import type { Announcement, SubmissionNews } from '../../core/protocol.js';
import { MINUTE, SECOND, sleep, within } from '../../core/time.js';
import { channel } from '../documents/channel.js';
import type { DocumentState } from '../documents/document-state.js';
import * as documents from '../documents/documents.js';
import { lookAt, userIn, type Markup } from '../platform/markup.js';
import { isPage } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import type { AnnouncedForm } from './expected-forms.js';
import { noteChange } from './last-change.js';
import * as outcomes from './outcomes.js';

/** How long a page that the worker cannot judge has to say whose it is. */
const LANDING_PATIENCE = 2 * SECOND;
/** How long an answer that has not shown the provider is held back. */
const LONGEST_LOOK = SECOND / 10;
/** A redirect within the site is back at the worker by then, and another site has hardly answered. */
const LONGEST_HOP = SECOND / 20;

/** One submission's way from its request, through any redirects, to its answer. */
export class Trail {
  readonly submission: Submission;
  /** Absent if the browser sent it again by itself. */
  readonly form: AnnouncedForm | undefined;
  /** What is known of the answer. It is replaced by each new piece of evidence. */
  #answer: Answer;
  readonly #sentAt = Date.now();

  constructor(submission: Submission | AnnouncedForm) {
    const { id, url, from, user, password } = submission;
    this.submission = { id, url, from, user, password };
    this.form = 'client' in submission ? submission : undefined;
    this.#answer = { url, redirected: false, status: undefined };
  }

  get status(): number | undefined {
    return this.#answer.status;
  }

  /** Whether anything has been heard of its answer. */
  get isAnswered(): boolean {
    return this.#answer.redirected || this.#answer.status !== undefined;
  }

  /** Tells the form's page, and waits briefly for it to store its text. */
  async report(news: Omit<SubmissionNews, 'id'> = {}): Promise<void> {
    const { id } = this.submission;
    const told =
      this.form &&
      channel.ask(this.form.client, 'submission', { id, ...news }, PATIENCE).catch(() => undefined);
    if (news.stays) this.#answer = { ...this.#answer, status: 0 };
    this.#note(news.outcome);
    await told;
  }

  /** It is on its way: for the first time, or to another address after a 307. */
  leave({ url }: Request): void {
    this.#answer = { url, redirected: false, status: undefined };
    void this.report();
  }

  /** A redirect has led to a GET. */
  hop(event: FetchEvent, response: Promise<Response> | undefined): Promise<Response> | undefined {
    const answer = (this.#answer = { url: event.request.url, redirected: true, status: undefined });
    outcomes.note({ id: this.submission.id });
    void this.report({ url: answer.url });
    if (!response) event.waitUntil(this.#judgeSoon(answer));
    return response?.then(async (given) => {
      const copy = documents.get(event.resultingClientId)?.shown;
      if (copy) await this.#judge({ ...answer, status: 0, user: copy.user });
      else await this.read(event, given);
      return given;
    });
  }

  /** The server has answered. Resolves when the response may go on to the browser. */
  async read(event: FetchEvent, response: Response): Promise<void> {
    if (response.type === 'opaqueredirect') return event.waitUntil(this.#followRedirect());
    const answer = (this.#answer = { ...this.#answer, status: response.status });
    if (!isPage(response) || this.#outcomeOf(answer) !== 'arrived') await this.#judge(answer);
    // Only its markup tells a page of thanks from a sign-in page.
    if (!isPage(response)) return;
    const { markup, lacksProvider } = lookAt(response);
    const judged = markup.then((whole) => this.#readMarkup(answer, whole));
    event.waitUntil(judged);
    // Without the provider, only the form's own page can store its text to outlive the tab.
    if (await within(LONGEST_LOOK, lacksProvider)) await judged;
  }

  /** The answer has a provider, which knows best whose page it is. */
  landed({ url, user, savable, asks, status }: Announcement, { redirected, byWrite }: DocumentState): void {
    // A form that is sent again is known only by its fields, and its redirect may be quicker than reading them.
    const missed = redirected && !byWrite && !this.#answer.redirected;
    const answer = missed ? { ...this.#answer, url, redirected } : this.#answer;
    this.#record({ ...answer, status: answer.status ?? status, user: savable ? user : undefined, asks });
  }

  /** A worker cannot read where a redirect leads. One that does not come by at once has left the site, perhaps to sign in. */
  async #followRedirect(): Promise<void> {
    const answer = (this.#answer = { ...this.#answer, redirected: true });
    outcomes.note({ id: this.submission.id, away: true });
    await sleep(LONGEST_HOP);
    if (this.#answer === answer) await this.report({ away: true });
  }

  async #readMarkup(answer: Answer, markup: Markup | undefined): Promise<void> {
    if (!markup) return;
    const { text, provider } = markup;
    const { user } = this.submission;
    const same = !!provider && user !== undefined && userIn(provider) === user;
    // Any other name takes the page's own parser to read.
    if (provider && !same) await sleep(LANDING_PATIENCE);
    if (this.#answer !== answer) return;
    const read = { ...answer, user: same ? user : undefined, asks: credentialIn(text) };
    if (provider || this.#outcomeOf(read) === this.#outcomeOf(answer)) this.#record(read);
    else await this.#judge(read);
  }

  /** The address is all there is to go by. A bad sign is passed on while the form's page can still hear it. */
  async #judgeSoon(answer: Answer): Promise<void> {
    if (this.#outcomeOf(answer) === 'arrived') await sleep(LANDING_PATIENCE);
    if (this.#answer === answer) await this.report({ outcome: this.#outcomeOf(answer) });
  }

  #outcomeOf(answer: Answer): Outcome | undefined {
    return outcomeOf(this.submission, answer);
  }

  /** The form's page is on its way out, and is not told: the next one needs its text, to know it if it is shown again. */
  #record(answer: Answer): void {
    this.#answer = answer;
    this.#note(this.#outcomeOf(answer));
  }

  #note(outcome: Outcome | undefined): void {
    const { id, password, url } = this.submission;
    if (outcome === 'arrived' && !password && !isSignInPath(new URL(url))) noteChange(this.#sentAt);
    if (outcome) outcomes.note({ id, outcome });
  }

  #judge(answer: Answer): Promise<void> {
    this.#answer = answer;
    return this.report({ outcome: this.#outcomeOf(answer) });
  }
}

/** The trails by the document that each would make, whose id lasts through redirects. */
const trails = new Map<string, Trail>();

export const trailTo = (clientId: string): Trail | undefined => trails.get(clientId);

export function beginTrail(
  { resultingClientId: id }: FetchEvent,
  submission: Submission | AnnouncedForm,
): Trail {
  const trail = trails.get(id) ?? new Trail(submission);
  trails.set(id, trail);
  setTimeout(() => trails.delete(id), 10 * MINUTE);
  return trail;
}
