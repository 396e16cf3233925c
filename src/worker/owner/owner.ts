import { checksum } from '../../core/checksum.js';
import { isFirefox } from '../../core/engine.js';
import { SESSION_COOKIE } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import { worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import {
  NO_OWNER,
  ownership,
  restored,
  type Evidence,
  type Moment,
  type Naming,
  type Ownership,
} from './ownership.js';

async function readSession(): Promise<string | undefined> {
  const { cookieStore } = worker as Partial<ServiceWorkerGlobalScope>;
  return (await cookieStore?.get(SESSION_COOKIE).catch(() => undefined))?.value;
}

const moment = (): Moment => ({ now: Date.now(), tick: tick(), epoch: randomId() });

/** The ticks mean nothing to the next worker, and are not worth a write. */
const lasting = (state: Ownership): string => JSON.stringify({ ...state, doubtedAt: 0, confirmedAt: 0 });

/** Holds the ownership, and notices the browser closing. */
export class Owner {
  #state = NO_OWNER;
  /** A page has shown the session cookie to this worker. */
  #cookieShown = false;

  constructor(
    private readonly changed: (state: Ownership, before: Ownership) => void,
    /** Whether one of the user's pages is still open, which proves that the browser has not closed. */
    private readonly hasOpenPage: (user: string | undefined) => Promise<boolean>,
  ) {}

  restore(stored: Partial<Ownership> | undefined): void {
    if (stored) this.#state = restored(stored, moment());
  }

  get state(): Ownership {
    return this.#state;
  }

  get user(): string | undefined {
    return this.#state.user;
  }

  /** Whether there are copies, and no doubt that they are the present visitor's. */
  get trusted(): boolean {
    return this.is(this.user);
  }

  /** Whether someone is known to be signed in. */
  get hasUser(): boolean {
    return !!this.user && this.trusted;
  }

  /** Whether a page that names this user may read and write copies. */
  is(user: string | undefined): boolean {
    return user !== undefined && user === this.user && !this.#state.withheld;
  }

  hear(evidence: Evidence): void {
    const before = this.#state;
    this.#state = ownership(before, evidence, moment());
    if (lasting(this.#state) !== lasting(before)) this.changed(this.#state, before);
  }

  /** The same for a page. Resolves to whether its user had signed out with no server to hear it. */
  async hearPage(naming: Naming): Promise<boolean> {
    const { user, session } = naming;
    // Firefox's worker sees the cookie on some starts and not on others.
    const sessionReadable = session !== undefined && !isFirefox() && session === (await readSession());
    const leftOpen = !!user && this.#state.leftOpen === checksum(user);
    this.#cookieShown = true;
    this.hear({ ...naming, sessionReadable });
    return leftOpen && this.is(user);
  }

  /** A page shows the session cookie as it is now. */
  seeCookie(session: string | undefined): void {
    if (this.#state.session && this.#state.session !== session) this.hear({ is: 'owner gone' });
    else this.#cookieShown = true;
  }

  /** Whether the browser has stayed open since the copies were saved, where that matters. Wipes them if not. */
  async sessionLasts(): Promise<boolean> {
    const { session, sessionReadable } = this.#state;
    if (!session) return true;
    const current = await readSession();
    if (!sessionReadable) return session === current || this.#cookieShown || this.hasOpenPage(this.user);
    if (session === this.#state.session) this.seeCookie(current);
    return session === current;
  }
}
