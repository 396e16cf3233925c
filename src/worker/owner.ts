import { isFirefox } from '../core/engine.js';
import type { Submission } from '../core/outcome.js';
import { SESSION_COOKIE } from '../core/protocol.js';
import { worker } from './scope.js';
import { tick } from './tick.js';

export interface OwnerRecord {
  /** Whose copies are stored. Empty for a signed-out visitor; absent when there are none. */
  user?: string | undefined;
  /** The session may have changed, so nothing is served or saved until a live page names the user. */
  withheld?: boolean;
  /** The cookie that the copies end with, and whether this browser's workers can always read it. */
  session?: string | undefined;
  sessionReadable?: boolean;
  /** Someone signed out, and no live page has shown what came of it. */
  signedOut?: boolean;
  signedOutAt?: number | undefined;
  /** The URL and field names of the owner's form that ended on an error page. A live page ends it. */
  failedForm?: string | undefined;
  failedSubmission?: Submission | undefined;
  /** A wipe has begun. If the worker dies first, the next one finishes it. */
  wiping?: boolean | undefined;
}

interface OwnerHost {
  changed(record: OwnerRecord): void;
  wipe(sameOwner: boolean): Promise<boolean>;
  /** Whether one of the user's pages is still open, which proves that the browser has not closed. */
  hasOpenTab(user: string | undefined): Promise<boolean>;
}

async function readSession(): Promise<string | undefined> {
  const { cookieStore } = worker as Partial<ServiceWorkerGlobalScope>;
  return (await cookieStore?.get(SESSION_COOKIE).catch(() => undefined))?.value;
}

/** The one user whose copies are kept, and every reason to stop trusting that it is still they. */
export class Owner {
  record: OwnerRecord = {};
  readonly #host: OwnerHost;
  /** A page requested before `#doubtedAt` says nothing about the present session. */
  #doubtedAt = 0;
  #confirmedAt = 0;
  #vouched = false;

  constructor(host: OwnerHost) {
    this.#host = host;
  }

  restore(record: OwnerRecord): void {
    this.record = record;
    if (record.wiping) void this.wipe();
  }

  /** Whether someone is known to be signed in. */
  get hasUser(): boolean {
    return !!this.record.user && !this.record.withheld;
  }

  /** Whether there are copies, and no doubt that they are the present visitor's. */
  get trusted(): boolean {
    return this.is(this.record.user);
  }

  /** Whether a page that names this user may read and write copies. */
  is(user: string | undefined): boolean {
    return user !== undefined && user === this.record.user && !this.record.withheld;
  }

  /** A freshly loaded page, requested at `askedAt`, names its user. */
  async claim(user: string, session: string | undefined, askedAt = tick()): Promise<void> {
    // Firefox's worker sees the cookie on some starts and not on others.
    const sessionReadable = session !== undefined && !isFirefox() && session === (await readSession());
    if (askedAt < this.#doubtedAt) return;
    this.#confirmedAt = Math.max(this.#confirmedAt, askedAt);
    this.#vouched = true;
    const { signedOutAt, wiping } = this.record;
    const record = { user, session, sessionReadable, signedOutAt, wiping };
    if (user === this.record.user) return this.#write(record);
    this.#doubtedAt = askedAt;
    await this.wipe(record);
  }

  /** A request made at `askedAt` gave a sign that the session may have changed. */
  doubt(askedAt: number): void {
    this.#doubtedAt = Math.max(this.#doubtedAt, askedAt);
    if (this.#confirmedAt < askedAt && this.trusted) this.#write({ ...this.record, withheld: true });
  }

  noteFailedForm(failedForm: string | undefined, failedSubmission: Submission): void {
    if (this.trusted) this.#write({ ...this.record, failedForm, failedSubmission });
  }

  signOut(): Promise<void> {
    this.#doubtedAt = tick();
    return this.wipe({ signedOut: true, signedOutAt: Date.now() });
  }

  /** Wipes the copies and forgets their owner, though nobody has signed out. */
  dismiss(): Promise<void> {
    return this.wipe({ signedOutAt: this.record.signedOutAt });
  }

  /** A page shows the session cookie as it is now. */
  async vouch(session: string | undefined): Promise<void> {
    if (this.record.session && this.record.session !== session) await this.dismiss();
    else this.#vouched = true;
  }

  /** Whether the browser has stayed open since the copies were saved, where that matters. Wipes them if not. */
  async sessionLasts(): Promise<boolean> {
    const { session, sessionReadable } = this.record;
    if (!session) return true;
    const current = await readSession();
    if (!sessionReadable)
      return session === current || this.#vouched || this.#host.hasOpenTab(this.record.user);
    if (session === this.record.session) await this.vouch(current);
    return session === current;
  }

  /** Wipes the copies, and goes on as `record`. */
  async wipe(record = this.record): Promise<void> {
    const sameOwner = record === this.record;
    this.#write({ ...record, wiping: true });
    if (await this.#host.wipe(sameOwner)) this.#write({ ...this.record, wiping: false });
  }

  #write(record: OwnerRecord): void {
    this.record = record;
    this.#host.changed(record);
  }
}
