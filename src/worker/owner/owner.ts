import { checksum } from '../../core/checksum.js';
import { isFirefox } from '../../core/engine.js';
import { SESSION_COOKIE } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import { wipeDrafts } from '../../core/wipe-storage.js';
import * as documents from '../documents/documents.js';
import { changed } from '../platform/changes.js';
import { worker } from '../platform/scope.js';
import { lasting } from '../platform/state.js';
import { tick } from '../platform/tick.js';
import * as plans from '../site/plans.js';
import { NO_OWNER, ownership, restored } from './ownership.js';
import type { Evidence, Moment, Naming, Ownership } from './ownership.js';

// Holds the ownership, and notices the browser closing.

export let state = NO_OWNER;
/** A page has shown the session cookie to this worker. */
let cookieShown = false;

const moment = (): Moment => ({ now: Date.now(), tick: tick(), epoch: randomId() });

const store = lasting<Ownership>('owner', (stored) => {
  state = stored ? restored(stored, moment()) : NO_OWNER;
  changed('owner');
});

/** The ticks mean nothing to the next worker, and are not worth a write. */
const withoutTicks = (given: Ownership): string => JSON.stringify({ ...given, doubtedAt: 0, confirmedAt: 0 });

async function readSession(): Promise<string | undefined> {
  const { cookieStore } = worker as Partial<ServiceWorkerGlobalScope>;
  return (await cookieStore?.get(SESSION_COOKIE).catch(() => undefined))?.value;
}

/** Whether a page that names this user may read and write copies. */
export const is = (user: string | undefined): boolean =>
  user !== undefined && user === state.user && !state.withheld;

/** Whether there are copies, and no doubt that they are the present visitor's. */
export const isTrusted = (): boolean => is(state.user);

export function hear(evidence: Evidence): void {
  const before = state;
  state = ownership(before, evidence, moment());
  if (withoutTicks(state) === withoutTicks(before)) return;
  store(state);
  if (state.signedOutAt !== before.signedOutAt) void wipeDrafts(worker.registration.scope);
  if (state.epoch !== before.epoch) plans.reset(state.user === before.user);
  changed('owner');
}

/** The same for a page. Gives whether its user had signed out with no server to hear it. */
export function hearPage(naming: Naming): boolean {
  const { user } = naming;
  const leftOpen = !!user && state.leftOpen === checksum(user);
  cookieShown = true;
  hear(naming);
  return leftOpen && is(user);
}

/** Finds out whether this worker can read the cookie that a page has shown. */
export async function tryCookie(session: string | undefined): Promise<void> {
  // Firefox's worker sees the cookie on some starts and not on others.
  if (session && !isFirefox())
    hear({ is: 'cookie tried', session, readable: session === (await readSession()) });
}

/** A page shows the session cookie as it is now. */
export function seeCookie(session: string | undefined): void {
  if (state.session && state.session !== session) hear({ is: 'owner gone' });
  else cookieShown = true;
}

/** Whether the browser has stayed open since the copies were saved, where that matters. Wipes them if not. */
export async function sessionLasts(): Promise<boolean> {
  const { session, sessionReadable } = state;
  if (!session) return true;
  const current = await readSession();
  if (sessionReadable && session === state.session) seeCookie(current);
  if (sessionReadable || session === current) return session === current;
  // One of the user's pages that is still open proves it too.
  return cookieShown || (await documents.present()).some(([, { shown }]) => shown?.user === state.user);
}
