import { credentialIn, outcomeOf, type Answer, type Submission } from '../../core/outcome.js';
import { PROVIDER_TAG } from '../../core/protocol.js';
import { identify } from '../describe.js';
import type { Verdict } from '../drafts/draft.js';
import { parseInert } from '../trusted-types.js';

/** The verdict on a write whose answer the page's own script deals with, so that the page stays. */
export function verdictOf(submission: Submission, answer: Answer): Verdict {
  const { status = 0, redirected } = answer;
  const outcome = outcomeOf(submission, answer);
  // The application has read it and said no, in its own words.
  const declined =
    outcome === 'unconfirmed' && !redirected && status >= 400 && status < 500 && ![408, 429].includes(status);
  return declined ? 'declined' : (outcome ?? 'unseen');
}

/** What markup says of the session. Most is a fragment, and says nothing. */
export function readMarkup(
  markup: string,
  redirected: boolean,
  form: HTMLFormElement | null,
): Pick<Answer, 'user' | 'asks'> {
  const provider = markup.includes(`<${PROVIDER_TAG}`) && parseInert(markup).querySelector(PROVIDER_TAG);
  const asks = credentialIn(markup);
  if (provider) {
    const { user, savable } = identify(provider);
    return { user: savable ? user : undefined, asks };
  }
  const isNews = redirected && asks === 'password' && !form?.querySelector('[type=password i]');
  return { asks: isNews ? asks : undefined };
}
