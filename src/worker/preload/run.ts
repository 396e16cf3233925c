import type { Body } from '../../core/channel.js';
import { afterRun } from '../../core/preload-schedule.js';
import { causeOf } from '../../core/problem.js';
import type { PageCalls } from '../../core/protocol.js';
import { NO_ROOM } from '../copies/save-page.js';
import { channel } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import * as incidents from '../incidents/incidents.js';
import { changed } from '../platform/changes.js';
import * as plans from '../site/plans.js';
import { isIn, preload, ServerTrouble, type Run } from './item.js';
import { firstLevel, secondLevel, wantedOf, type Link, type Target } from './link-list.js';
import { linksOf } from './links.js';

const REQUESTS_AT_A_TIME = 2;
/** One link may be broken, or too large. After this many, the rest would be fetched for nothing. */
const MOST_SETBACKS = 3;
const ATTRIBUTES = {
  listed: 'preload',
  link: 'preload-links',
  template: 'templates',
  translations: 'translations',
};

const asItems = (targets: Target[]): plans.Item[] => targets.map((target) => ({ ...target, role: 'link' }));

/**
 * Saves whatever of a list is older than `roundAt`, and then the links that have no fresh copy. `review` is
 * called before each request, and may abort the run.
 */
export async function runPreload(run: Run, roundAt: number, review: () => void): Promise<void> {
  const { plan, user, signal } = run;
  const { tenant } = plan;
  const listed = plans.itemsOf(plan);
  const items = plan.onlyLinks && !plans.progressOf(tenant).listIsNew ? [] : listed;
  const links = await linksOf(tenant);
  const { additions } = links;
  const startedAt = Date.now();
  const freshSince = startedAt - plan.preloadInterval;
  const wanted = (): Link[] => wantedOf(links.list, plan.preloadLinks, startedAt);
  const state = { done: 0, total: 0, waiting: false, withoutRoom: 0, troubles: 0 };

  async function tell<Name extends keyof PageCalls>(type: Name, body: Body<PageCalls[Name]>): Promise<void> {
    for (const [client, { shown }] of await documents.present())
      if (shown?.user === user && shown.tenant === tenant) channel.tell(client, type, body);
  }
  const report = (): Promise<void> => tell('progress', { done: state.done, total: state.total });

  async function isWanted(item: plans.Item): Promise<boolean> {
    if (item.role !== 'link') return !(await isIn(item, tenant, roundAt));
    const hasFailed = (links.list.failedAt[item.url] ?? -Infinity) >= freshSince;
    const isOver = Math.max(state.troubles, state.withoutRoom) >= MOST_SETBACKS;
    return !hasFailed && !isOver && !(await isIn(item, tenant, freshSince));
  }

  async function fail({ url, role }: plans.Item, error: unknown): Promise<void> {
    if (incidents.isDown() || signal.aborted) return;
    const cause = causeOf(error);
    if (role === 'link') links.noteFailure(url);
    if (role === 'link' && error instanceof ServerTrouble) state.troubles++;
    if (cause === NO_ROOM) state.withoutRoom++;
    await tell('problem', {
      attribute: ATTRIBUTES[role],
      url,
      message: `${url} was not preloaded: ${cause}.`,
    });
  }

  async function work(queue: Iterable<plans.Item>): Promise<void> {
    for (const item of queue) {
      if (await isWanted(item)) {
        // With no visible tab, nobody else would learn that an incident has been declared.
        await incidents.monitor.wake();
        review();
        if (signal.aborted) return;
        try {
          if (!(await preload(item, run))) state.waiting = true;
        } catch (error) {
          await fail(item, error);
        }
      }
      // The last step is reported once the state says how it ended.
      if (++state.done < state.total && !signal.aborted) await report();
    }
  }

  async function save(batch: plans.Item[]): Promise<void> {
    state.total += batch.length;
    const queue = batch.values();
    await Promise.all(Array.from({ length: REQUESTS_AT_A_TIME }, () => work(queue)));
  }

  await save([...items, ...asItems(firstLevel(wanted()))]);
  const hasHeardOfLinks = links.list.servedAt !== undefined;
  if (hasHeardOfLinks) {
    const first = wanted();
    if (!(await links.lookFurther(first, signal))) state.waiting = true;
    await save(asItems(secondLevel(first)));
  }
  // The next view makes it due again.
  const waiting = state.waiting || state.troubles >= MOST_SETBACKS;
  const isThrough = !waiting && !signal.aborted;
  if (hasHeardOfLinks && isThrough) links.list.servedAt = startedAt;
  if (hasHeardOfLinks) await links.save();
  // Asked of storage, because the end of a large list may have evicted its start.
  const areIn = await Promise.all(items.map((item) => isIn(item, tenant, roundAt)));
  const whole = areIn.every(Boolean) && isThrough && (hasHeardOfLinks || !plan.preloadLinks);
  if (signal.aborted) return;
  // A list that changed meanwhile is still due, and is fetched from where this run ended.
  const isSame = JSON.stringify(plans.itemsOf(plans.of(tenant) ?? plan)) === JSON.stringify(listed);
  if (isSame && links.additions === additions) {
    const schedule = afterRun(Date.now(), plan, Math.random());
    plans.advance(tenant, {
      schedule,
      waiting,
      listIsNew: waiting,
      ...(whole && { preloadedAt: Date.now() }),
    });
  }
  changed('preload');
  if (state.total) await report();
}
