import { kept } from '../../core/preload-schedule.js';
import { SECOND } from '../../core/time.js';
import type { AskedAssets } from '../copies/obtain-asset.js';
import * as documents from '../documents/documents.js';
import * as incidents from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import { changed } from '../platform/changes.js';
import { worker } from '../platform/scope.js';
import * as plans from '../site/plans.js';
import { runPreload } from './run.js';

// Decides when each tenant's list is fetched. One run goes on at a time.

/** How often pages look in on a run, so that one whose worker was stopped goes on. */
const WATCH_INTERVAL = 2 * SECOND;
/** A worker's timers may stop after this long, so later starts are left to the pages. */
const OWN_TIMER_LIMIT = 25 * SECOND;

/** Settles when the runs that have been started are over. */
export let idle: Promise<void> = Promise.resolve();
const queued = new Map<string, { forced: boolean; finished: Promise<void> }>();
let current: { epoch: string; abort: AbortController } | undefined;
let timer: number | undefined;
/** The assets fetched in the latest round, which new links may add many runs to. */
let round: { name: string; preloaded: AskedAssets } | undefined;

/** A new release takes over once this worker is idle, and resumes the run. */
const isAllowed = (): boolean => owner.isTrusted() && !incidents.isDown() && !worker.registration.waiting;

/** The lists that are due or will be. One repeats while its tenant is the latest, or has a page open. */
const wanted = (): plans.Plan[] =>
  (isAllowed() ? plans.all : []).filter((plan, place) => {
    const inUse = !place || documents.all().some(({ shown }) => shown?.tenant === plan.tenant);
    return (plan.repeats && inUse) || plans.isUnfinished(plan);
  });

/** When a page should next wake the worker. A hidden one sees a due run through, but does not repeat it. */
export function wakeAt(visible: boolean): number {
  const times = wanted().map((plan) => {
    const { schedule } = plans.progressOf(plan.tenant);
    if (queued.has(plan.tenant)) return Date.now() + WATCH_INTERVAL;
    return visible || !schedule || plans.isUnfinished(plan) ? (schedule?.startAt ?? 0) : Infinity;
  });
  return Math.min(...times);
}

/** Keeps the schedules, and starts the runs that are due. */
export function wake(): void {
  const now = Date.now();
  for (const plan of wanted()) {
    const { tenant } = plan;
    const before = plans.progressOf(tenant).schedule;
    // A run stays due as of its last sign of life, so that it resumes at once after a short stop only.
    const schedule = queued.has(tenant)
      ? { dueAt: now, startAt: now }
      : kept(before, now, plan, Math.random());
    if (schedule !== before) plans.advance(tenant, { schedule });
    if (schedule.startAt <= now && !queued.has(tenant)) void enqueue(tenant, false);
  }
  clearTimeout(timer);
  // Data needs no tab, so a start that is near does not wait for one.
  const wait = wakeAt(false) - now;
  if (wait < OWN_TIMER_LIMIT) timer = setTimeout(wake, wait + 1);
}

/** Fetches a tenant's whole list now. Tabs that ask together share one run. */
export function refresh(tenant: string): Promise<void> {
  const ahead = queued.get(tenant);
  return ahead?.forced ? ahead.finished : enqueue(tenant, true);
}

/** Follows the incident and the owner. After an incident, every list is due again, with a fresh draw. */
export function review(): void {
  if (!isAllowed() || current?.epoch !== owner.state.epoch) stop();
  for (const { tenant } of incidents.isDown() ? plans.all : [])
    if (plans.progressOf(tenant).schedule) plans.advance(tenant, { schedule: undefined, roundAt: undefined });
}

export const stop = (): void => current?.abort.abort();

function enqueue(tenant: string, forced: boolean): Promise<void> {
  const finished = idle
    .then(() => run(tenant, forced))
    .finally(() => {
      if (queued.get(tenant)?.finished === finished) queued.delete(tenant);
      changed('preload');
    });
  queued.set(tenant, { forced, finished });
  idle = finished.catch(() => undefined);
  return finished;
}

async function run(tenant: string, forced: boolean): Promise<void> {
  const plan = plans.of(tenant);
  const { user, epoch } = owner.state;
  if (!plan || user === undefined || !isAllowed() || !plans.asksForAny(plan)) return;
  current = { epoch, abort: new AbortController() };
  const now = Date.now();
  const { roundAt: earlier = -Infinity } = plans.progressOf(tenant);
  const roundAt = forced || earlier > now || now - earlier >= plan.preloadInterval ? now : earlier;
  plans.advance(tenant, { roundAt, schedule: { dueAt: now, startAt: now } });
  changed('preload');
  const name = [epoch, tenant, roundAt].join();
  if (round?.name !== name) round = { name, preloaded: new Map() };
  await runPreload({ plan, user, signal: current.abort.signal, preloaded: round.preloaded }, roundAt, review);
}
