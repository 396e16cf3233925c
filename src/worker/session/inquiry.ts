import { maintenanceBehind } from '../../core/knock.js';
import { discard } from '../../core/read-body.js';
import { isGatewayFailure, replyOf } from '../../core/replies.js';
import { MINUTE, SECOND, sleep } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import type { PageRecord } from '../copies/schema.js';
import { witnessesAmong } from '../copies/witnesses.js';
import { describe } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import * as incidents from '../incidents/incidents.js';
import { findingIn, findingOf } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { LONGEST_PAUSE, type Finding } from '../owner/ownership.js';
import { BACKGROUND_HEADERS, PAGE_TYPES, read } from '../platform/capture.js';
import { isHtml, isShared, isWhole } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';

// Settles a doubt by asking the server for a page that is known to name its user.

/** A worker's timers may stop, so a later question is left to the pages' wake-ups. */
const OWN_TIMER_LIMIT = LONGEST_PAUSE + SECOND;
/** In an outage there is no answer to wait for, but the request must still have its moment to leave. */
const OUTAGE_HASTE = LONGEST_PAUSE - 0.75 * SECOND;
const LEAST_PATIENCE = 3 * SECOND;
/** Laravel takes it for a script's request only if anything is its first choice. */
const AS_SCRIPT = { accept: '*/*', 'x-requested-with': 'XMLHttpRequest' };

let running: Promise<void> | undefined;

/** When a page should next wake the worker, in case it is stopped. */
export const wakeAt = (): number => (running ? Date.now() + OWN_TIMER_LIMIT : dueAt());

/** Asks what is due. Resolves when no question is near. */
export async function review(): Promise<void> {
  if (isNear()) running ??= run().finally(() => (running = undefined));
  await running;
}

/** Asks now, and tells the owner what came of it. */
export async function ask(): Promise<void> {
  const { user, epoch } = owner.state;
  const at = tick();
  owner.hear({ is: 'asking' });
  const found = incidents.isFailing() ? 'silence' : user ? await find(user) : 'unclear';
  if (owner.state.epoch === epoch) owner.hear({ is: 'reply', at, found });
  if (found === 'silence') await incidents.investigate();
}

/** A sign-out cannot wait for the end of an incident. */
function dueAt(): number {
  const { askAt: planned, suspicion } = owner.state;
  if (planned === undefined || site.isDormant()) return Infinity;
  // None is planned that far ahead, unless the clock has been set back.
  const askAt = planned > Date.now() + 2 * MINUTE ? 0 : planned;
  if (suspicion === 'sign-out') return askAt - (incidents.isFailing() ? OUTAGE_HASTE : 0);
  return incidents.isDown() ? Infinity : askAt;
}

const isNear = (): boolean => dueAt() - Date.now() < OWN_TIMER_LIMIT;

async function run(): Promise<void> {
  do {
    await sleep(25);
    // A page on its way may settle it, and is owed any flash message.
    if (dueAt() <= Date.now() && (incidents.isFailing() || !documents.anyArriving())) await ask();
  } while (isNear());
}

/** One page may redirect or be gone for reasons of its own, so a second has the last word. */
async function find(user: string): Promise<Finding> {
  const witnesses = witnessesAmong(await copies.store.pages(), site.settings).filter(
    ({ url }) => !url.includes('?'),
  );
  let found: Finding = 'unclear';
  for (const witness of witnesses.length ? witnesses.slice(0, 2) : [undefined]) {
    // Frameworks note where to return to after signing in, but not for a script's request.
    let status;
    [found, status] = await question(witness, user, AS_SCRIPT);
    // Some give a script no layout. A plain request is safe now, as this one was not sent to sign in.
    if (found === 'unclear' && (status === 200 || status === 406))
      [found, status] = await question(witness, user, { accept: PAGE_TYPES });
    if (status === 401 || (found !== 'unclear' && found !== 'refused')) break;
  }
  return found;
}

async function question(
  witness: PageRecord | undefined,
  user: string,
  as: object,
): Promise<[Finding, number?]> {
  const url = witness?.href ?? site.settings.scope;
  const signal = AbortSignal.timeout(Math.max(incidents.monitor.patience, LEAST_PATIENCE));
  try {
    const response = await fetch(url, {
      headers: { ...BACKGROUND_HEADERS, ...as },
      redirect: witness ? 'manual' : 'follow',
      cache: 'no-store',
      signal,
    });
    const { status, type, headers } = response;
    if (!isWhole(response) || !isHtml(headers) || isShared(headers)) {
      discard(response);
      const redirected = type === 'opaqueredirect';
      if (isGatewayFailure(replyOf(response)) || (redirected && (await maintenanceBehind(url))))
        return ['silence'];
      return [redirected || status === 401 ? 'refused' : 'unclear', status];
    }
    const captured = await read(response, site.settings);
    const page = await describe(url, captured);
    if (page) return [findingOf(page.user, user), status];
    const saved = witness && (await copies.store.cached('page', witness.url));
    return [findingIn(await captured.body.text(), (await saved?.text()) ?? '', user), status];
  } catch {
    return ['silence'];
  }
}
