import { outcomeOf, type Outcome, type Submission } from '../../core/outcome.js';
import type { Announcement } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Draft } from '../drafts/draft.js';
import type { Answered } from '../drafts/returns.js';
import { navigationTiming } from '../platform/readiness.js';
import { readTab, writeTab } from '../platform/tab-storage.js';

// Links a page to the submission that it answers, where no worker has followed that.

export interface Landing extends Answered {
  outcome: Outcome | undefined;
}

interface Departure {
  submission: Submission;
  hiddenAt: number;
}

/** The answer that a framework is about to swap in. It outlives the provider that sent the form. */
let swapping: Promise<Landing> | undefined;

/** The page is giving way to the answer to this submission. */
export function noteDeparture(submission: Submission): void {
  writeTab('departure', { submission, hiddenAt: Date.now() } satisfies Departure);
}

export function expectSwap(landing: Promise<Landing & { draft: Draft | undefined }> | undefined): void {
  swapping = landing;
}

/** What this page is the answer to, given what the worker says. */
export async function landingOf(
  page: Announcement,
  {
    answers,
    outcomes,
  }: { answers?: string | undefined; outcomes?: Record<string, Outcome | undefined> | undefined },
): Promise<Landing | undefined> {
  const departure = page.window === 'frame' ? undefined : readTab<Departure>('departure').get('');
  if (departure) writeTab('departure', undefined);
  const swapped = swapping;
  swapping = undefined;
  if (page.arrival === 'swap') return swapped;
  if (page.arrival !== 'load') return undefined;
  const timing = navigationTiming();
  const isRedirected = (from?: string): boolean =>
    !!timing?.redirectCount || (!!from && withoutFragment(from) !== withoutFragment(page.url));
  if (answers) return { id: answers, outcome: outcomes?.[answers], redirected: isRedirected() };
  // Only the page that replaced the form was asked for before the form was hidden.
  if (!departure || timing?.type !== 'navigate' || performance.timeOrigin > departure.hiddenAt)
    return undefined;
  const { submission } = departure;
  const redirected = isRedirected(submission.url);
  const { url, asks, savable, copy } = page;
  const answer = {
    url,
    redirected,
    status: copy ? 0 : page.status,
    user: savable ? page.user : undefined,
    asks,
  };
  return { id: submission.id, outcome: outcomeOf(submission, answer), redirected };
}
