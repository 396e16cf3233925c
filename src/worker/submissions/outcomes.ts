import { endsSignIn, type Outcome } from '../../core/outcome.js';
import { changed } from '../platform/changes.js';
import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';

// What became of the latest submissions, kept for pages that were not there to hear.

/** It names no user and no address, so it may outlast both. */
interface OutcomeRecord {
  id: string;
  outcome?: Outcome | undefined;
  /** Its answer was a redirect that has not come back into the worker's sight. */
  away?: boolean;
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

/**
 * A navigation goes by, and may be what has woken the worker. Only the first tells how the person came back: a
 * sign-in after it has a cause of its own. No way back shows an arrival, for a proxy's sign-in leaves no trace.
 */
export async function passed(request: Request): Promise<void> {
  if (request.destination !== 'document') return;
  await site.loaded;
  for (const { id, away } of records)
    if (away) note({ id, outcome: endsSignIn(request) ? 'not sent' : undefined });
}
