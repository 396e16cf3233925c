import { credentialIn, outcomeOf, type Answer, type Submission } from '../../core/outcome.js';
import { PROVIDER_TAG } from '../../core/protocol.js';
import type { Verdict } from '../drafts/draft.js';
import { parseInert } from '../platform/trusted-types.js';
import { identify } from '../saving/describe.js';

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
export function readMarkup(markup: string): Pick<Answer, 'user' | 'asks'> {
  const provider = markup.includes(`<${PROVIDER_TAG}`) && parseInert(markup).querySelector(PROVIDER_TAG);
  if (!provider) return /<title[\s>]/i.test(markup) ? { asks: credentialIn(markup) } : {};
  const { user, savable } = identify(provider);
  return { user: savable ? user : undefined, asks: credentialIn(markup) };
}
