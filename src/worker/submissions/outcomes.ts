import { isSignInPath, outcomeOnReturn, type Outcome } from '../../core/outcome.js';
import { changed } from '../platform/changes.js';
import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';

// What became of the latest submissions, kept for pages that were not there to hear.

/** It names no user and no address, so it may outlast both. */
interface OutcomeRecord {
  id: string;
  outcome?: Outcome | undefined;
  /** Its answer was a redirect that has not come back into the worker's sight. */
  away?: { signedIn: boolean };
}

/** A draft whose outcome has dropped out is offered, and never lost. */
const MOST_RECORDS = 50;

let records: OutcomeRecord[] = [];
/** See `Snapshot`. */
export let setbacks = 0;

const store = lasting<OutcomeRecord[]>('submissions', (stored = []) => (records = [...stored, ...records]));
const storeSetbacks = lasting<number>('setbacks', (stored = 0) => (setbacks = stored));

export const byId = (): Record<string, Outcome | undefined> =>
  Object.fromEntries(records.map(({ id, outcome }) => [id, outcome]));

export const noteSetback = (): void => storeSetbacks(++setbacks);

export function note(record: OutcomeRecord): void {
  records = [...records.filter(({ id }) => id !== record.id), record].slice(-MOST_RECORDS);
  if (!site.isDormant()) store(records);
  changed('outcomes');
}

/** A navigation goes by. One that signs in carries a code, or is a form. */
export function passed({ url, method }: Request): void {
  if (method === 'GET' && !url.includes('?')) return;
  for (const { id, away } of records)
    if (away && !away.signedIn && isSignInPath(new URL(url))) note({ id, away: { signedIn: true } });
}

/** A live page names a user, so whoever was sent elsewhere is back. */
export function returned(referrer: string | undefined, direct: boolean): void {
  for (const { id, away } of records) {
    if (!away) continue;
    const signedIn = away.signedIn || (!!referrer && isSignInPath(new URL(referrer)));
    note({ id, outcome: outcomeOnReturn({ signedIn, direct }) });
  }
}
