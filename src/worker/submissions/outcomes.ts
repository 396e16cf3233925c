import { isSignInPath, outcomeOnReturn, type Outcome } from '../../core/outcome.js';

/** It names no user and no address, so it may outlast both. */
export interface OutcomeRecord {
  id: string;
  outcome?: Outcome | undefined;
  /** Its answer was a redirect that has not come back into the worker's sight. */
  away?: { signedIn: boolean };
}

/** A draft whose outcome has dropped out is offered, and never lost. */
const MOST_RECORDS = 50;

/** What became of the latest submissions, kept for pages that were not there to hear. */
export class Outcomes {
  #records: OutcomeRecord[] = [];
  #setbacks = 0;

  constructor(
    private readonly changed: (records: OutcomeRecord[]) => void,
    private readonly setBack: (count: number) => void,
  ) {}

  /** See `Snapshot`. */
  get setbacks(): number {
    return this.#setbacks;
  }

  get byId(): Record<string, Outcome | undefined> {
    return Object.fromEntries(this.#records.map(({ id, outcome }) => [id, outcome]));
  }

  restore(stored: OutcomeRecord[] = [], setbacks = 0): void {
    this.#records = [...stored, ...this.#records];
    this.#setbacks = setbacks;
  }

  noteSetback(): void {
    this.setBack(++this.#setbacks);
  }

  note(record: OutcomeRecord): void {
    this.#records = [...this.#records.filter(({ id }) => id !== record.id), record].slice(-MOST_RECORDS);
    this.changed(this.#records);
  }

  /** A navigation goes by. One that signs in carries a code, or is a form. */
  passed({ url, method }: Request): void {
    if (method === 'GET' && !url.includes('?')) return;
    for (const { id, away } of this.#records)
      if (away && !away.signedIn && isSignInPath(new URL(url))) this.note({ id, away: { signedIn: true } });
  }

  /** A live page names a user, so whoever was sent elsewhere is back. */
  returned(referrer: string | undefined, direct: boolean): void {
    for (const { id, away } of this.#records) {
      if (!away) continue;
      const signedIn = away.signedIn || (!!referrer && isSignInPath(new URL(referrer)));
      this.note({ id, outcome: outcomeOnReturn({ signedIn, direct }) });
    }
  }
}
