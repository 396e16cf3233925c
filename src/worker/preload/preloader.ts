import { afterRun, kept } from '../../core/preload-schedule.js';
import { SECOND } from '../../core/time.js';
import type { Documents } from '../documents/documents.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import { worker } from '../platform/scope.js';
import type { Items } from './item.js';
import { itemsOf, type Plan, type Plans } from './plans.js';
import { runPreload } from './run.js';

/** How often pages look in on a run, so that one whose worker was stopped goes on. */
const WATCH_INTERVAL = 2 * SECOND;
/** A worker's timers may stop after this long, so later starts are left to the pages. */
const OWN_TIMER_LIMIT = 25 * SECOND;

const ATTRIBUTES = { listed: 'preload', template: 'templates', translations: 'translations' };

/** Decides when each tenant's list is fetched. One run goes on at a time. */
export class Preloader {
  #idle: Promise<void> = Promise.resolve();
  readonly #queued = new Map<string, { forced: boolean; finished: Promise<void> }>();
  #stop: AbortController | undefined;
  #timer: number | undefined;

  constructor(
    private readonly plans: Plans,
    private readonly items: Items,
    private readonly owner: Owner,
    private readonly incidents: Incidents,
    private readonly documents: Documents,
    private readonly changed: () => Promise<void>,
  ) {}

  /** Settles when the runs that have been started are over. */
  get idle(): Promise<void> {
    return this.#idle;
  }

  /** When a page should next wake the worker. A hidden one sees a due run through, but does not repeat it. */
  wakeAt(visible: boolean): number {
    const { plans } = this;
    const times = this.#wanted.map((plan) => {
      const { schedule } = plans.progressOf(plan.tenant);
      if (this.#queued.has(plan.tenant)) return Date.now() + WATCH_INTERVAL;
      return visible || !schedule || plans.isUnfinished(plan) ? (schedule?.startAt ?? 0) : Infinity;
    });
    return Math.min(...times);
  }

  /** Keeps the schedules, and starts the runs that are due. */
  wake(): void {
    const { plans } = this;
    const now = Date.now();
    for (const plan of this.#wanted) {
      const { tenant } = plan;
      const before = plans.progressOf(tenant).schedule;
      // A run stays due as of its last sign of life, so that it resumes at once after a short stop only.
      const schedule = this.#queued.has(tenant)
        ? { dueAt: now, startAt: now }
        : kept(before, now, plan, Math.random());
      if (schedule !== before) plans.advance(tenant, { schedule });
      if (schedule.startAt <= now && !this.#queued.has(tenant)) void this.#enqueue(tenant, false);
    }
    clearTimeout(this.#timer);
    // Data needs no tab, so a start that is near does not wait for one.
    const wait = this.wakeAt(false) - now;
    if (wait < OWN_TIMER_LIMIT) this.#timer = setTimeout(() => this.wake(), wait + 1);
  }

  /** Fetches a tenant's whole list now. Tabs that ask together share one run. */
  refresh(tenant: string): Promise<void> {
    const queued = this.#queued.get(tenant);
    return queued?.forced ? queued.finished : this.#enqueue(tenant, true);
  }

  /** Follows the incident and the owner. After an incident, every list is due again, with a fresh draw. */
  review(): void {
    const { plans, incidents } = this;
    if (!this.#allowed) this.stop();
    if (!incidents.down) return;
    for (const { tenant } of plans.all) {
      if (plans.progressOf(tenant).schedule)
        plans.advance(tenant, { schedule: undefined, roundAt: undefined });
    }
  }

  stop(): void {
    this.#stop?.abort();
  }

  get #allowed(): boolean {
    const { owner, incidents } = this;
    // A new release takes over once this worker is idle, and resumes the run.
    return owner.trusted && !incidents.down && !worker.registration.waiting;
  }

  /** The lists that are due or will be. One repeats while its tenant is the latest, or has a page open. */
  get #wanted(): Plan[] {
    const { plans, documents } = this;
    return (this.#allowed ? plans.all : []).filter((plan, place) => {
      const inUse = !place || documents.all.some(({ shown }) => shown?.tenant === plan.tenant);
      return (plan.repeats && inUse) || plans.isUnfinished(plan);
    });
  }

  #enqueue(tenant: string, forced: boolean): Promise<void> {
    const finished = this.#idle
      .then(() => this.#run(tenant, forced))
      .finally(() => {
        if (this.#queued.get(tenant)?.finished === finished) this.#queued.delete(tenant);
        return this.changed();
      });
    this.#queued.set(tenant, { forced, finished });
    this.#idle = finished.catch(() => undefined);
    return finished;
  }

  async #run(tenant: string, forced: boolean): Promise<void> {
    const { plans, incidents, documents } = this;
    const { channel } = documents;
    const plan = plans.of(tenant);
    const { user } = this.owner;
    if (!plan || user === undefined || !this.#allowed || !itemsOf(plan).length) return;
    const { signal } = (this.#stop = new AbortController());
    const now = Date.now();
    const { roundAt: earlier = -Infinity } = plans.progressOf(tenant);
    const roundAt = forced || earlier > now || now - earlier >= plan.preloadInterval ? now : earlier;
    plans.advance(tenant, { roundAt, schedule: { dueAt: now, startAt: now } });
    await this.changed();

    const audience = async (): Promise<Client[]> =>
      (await documents.present()).flatMap(([client, { shown }]) =>
        shown?.user === user && shown.tenant === tenant ? [client] : [],
      );
    const advanced = async (done: number, total: number): Promise<void> => {
      for (const client of await audience()) channel.tell(client, 'progress', { done, total });
    };
    const { whole, waiting } = await runPreload(
      this.items,
      { plan, user, signal, fetched: new Set() },
      roundAt,
      {
        advanced,
        proceed: async () => {
          // With no visible tab, nobody else would learn that an incident has been declared.
          await incidents.monitor.wake();
          this.review();
        },
        failed: async ({ url, role }, cause) => {
          if (incidents.down) return;
          const problem = {
            attribute: ATTRIBUTES[role],
            url,
            message: `${url} was not preloaded: ${cause}.`,
          };
          for (const client of await audience()) channel.tell(client, 'problem', problem);
        },
      },
    );
    if (signal.aborted) return;

    // A list that changed meanwhile is still due, and is fetched from where this run ended.
    const listOf = (given = plan): string => JSON.stringify(itemsOf(given));
    if (listOf(plans.of(tenant)) === listOf()) {
      const schedule = afterRun(Date.now(), plan, Math.random());
      plans.advance(tenant, { schedule, waiting, ...(whole && { preloadedAt: Date.now() }) });
    }
    await this.changed();
    await advanced(itemsOf(plan).length, itemsOf(plan).length);
  }
}
