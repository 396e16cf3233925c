import { endsSignIn, outcomeOnReturn, type Outcome, type Return } from '../../core/outcome.js';
import { changed } from '../platform/changes.js';
import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';

// What became of the latest submissions, kept for pages that were not there to hear.

/** It names no user and no address, so it may outlast both. */
interface OutcomeRecord {
  id: string;
  outcome?: Outcome | undefined;
  /** Its answer was a redirect that has not come back into the worker's sight. */
  away?: Pick<Return, 'signedIn'>;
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

/** A navigation goes by. Only the first tells how they came back: a sign-in after it has a cause of its own. */
export function passed(request: Request): void {
  if (request.destination !== 'document') return;
  for (const { id, away } of records)
    if (away && away.signedIn === undefined) note({ id, away: { signedIn: endsSignIn(request) } });
}

/** A live page names a user, so whoever was sent elsewhere is back. */
export function returned(direct: boolean): void {
  for (const { id, away } of records) if (away) note({ id, outcome: outcomeOnReturn({ ...away, direct }) });
}
