import type { Outcome } from '../../core/outcome.js';
import { HOUR } from '../../core/time.js';
import { afterTrouble, afterVerdict, isEmpty, mayHaveArrived, type Draft } from './draft.js';

export const DRAFT_LIFE = 7 * 24 * HOUR;

/** All that a page knows as it arrives. */
export interface Arrival {
  now: number;
  user: string | undefined;
  tenant: string;
  /** The key of its address. */
  url: string;
  /**
   * - `fresh`: the server has just rendered it for a tab, so it shows who is signed in.
   * - `history`: Back has brought it, and the person expects their text.
   * - `error`: it shows nothing of the site's health.
   * - `other`: a copy, a frame, a popup, or a part of a page.
   */
  page: 'fresh' | 'history' | 'error' | 'other';
  /** It is read-only. */
  troubled: boolean;
  signedOutAt: number | undefined;
  setbacks: number | undefined;
  outcomes: Record<string, Outcome | undefined>;
  /** The drafts that the banner's Reload has brought along, wherever it was redirected. */
  carried: string[];
}

/** `mention` says that it waits on another page. `offer` shows it, and leaves the form alone. */
export type Fate = 'end' | 'wait' | 'mention' | 'offer' | 'put back';

/** The draft with what has happened since it was written. */
export function updated(
  stored: Draft,
  { user, page, troubled, setbacks, outcomes, carried }: Arrival,
): Draft {
  const isBack = stored.away && page === 'fresh' && user === stored.user;
  const draft = isBack ? { ...stored, away: false } : stored;
  const setBack = draft.setbacks !== undefined && setbacks !== undefined && setbacks > draft.setbacks;
  const sessionEnded = draft.status === 'handed over' && !!draft.user && user === '';
  const met = troubled || setBack || sessionEnded || carried.includes(draft.id) ? afterTrouble(draft) : draft;
  const outcome = draft.submission && outcomes[draft.submission];
  return outcome ? afterVerdict(met, outcome) : met;
}

/** A draft that knew of the sign-out is newer than it, whatever the clock has done. */
export const endsBySignOut = (draft: Draft, signedOutAt: number | undefined): boolean =>
  !!signedOutAt && signedOutAt !== draft.signedOutAt && draft.editedAt <= signedOutAt;

export function fateOf(draft: Draft, arrival: Arrival): Fate {
  const { now, user, tenant, url, page, troubled, signedOutAt } = arrival;
  if (isEmpty(draft) || now - draft.editedAt > DRAFT_LIFE || endsBySignOut(draft, signedOutAt)) return 'end';
  const carried = arrival.carried.includes(draft.id);
  const abandoned = (draft.status === 'held' || draft.status === 'handed over') && !troubled && !carried;
  if (abandoned) return page === 'error' ? 'wait' : 'end';
  if (draft.user !== user) return page === 'fresh' && user && draft.user ? 'end' : 'wait';
  if (draft.tenant && tenant && draft.tenant !== tenant) return 'wait';
  if (!draft.urls.includes(url) && !carried) return draft.untold ? 'mention' : 'wait';
  return mayHaveArrived(draft) && page !== 'history' ? 'offer' : 'put back';
}
