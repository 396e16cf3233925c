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
import { isIn, preload, type Run } from './item.js';
import { firstLevel, secondLevel, type Target } from './link-list.js';
import { linksOf } from './links.js';

const REQUESTS_AT_A_TIME = 2;
/** One large file may not fit where smaller ones do. After this many, the rest would be fetched for nothing. */
const MOST_WITHOUT_ROOM = 3;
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
  const items = plans.itemsOf(plan);
  const links = await linksOf(tenant);
  const { additions } = links;
  const freshSince = Date.now() - plan.preloadInterval;
  const state = { done: 0, total: 0, waiting: false, withoutRoom: 0 };

  async function tell<Name extends keyof PageCalls>(type: Name, body: Body<PageCalls[Name]>): Promise<void> {
    for (const [client, { shown }] of await documents.present())
      if (shown?.user === user && shown.tenant === tenant) channel.tell(client, type, body);
  }
  const report = (): Promise<void> => tell('progress', { done: state.done, total: state.total });

  async function isWanted(item: plans.Item): Promise<boolean> {
    if (item.role !== 'link') return !(await isIn(item, tenant, roundAt));
    const hasFailed = (links.list.failedAt[item.url] ?? -Infinity) >= freshSince;
    return !hasFailed && state.withoutRoom < MOST_WITHOUT_ROOM && !(await isIn(item, tenant, freshSince));
  }

  async function fail({ url, role }: plans.Item, cause: string): Promise<void> {
    if (incidents.isDown()) return;
    if (role === 'link' && !signal.aborted) links.noteFailure(url);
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
          await fail(item, causeOf(error));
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

  await save([...items, ...asItems(firstLevel(links.list, Date.now()))]);
  if (links.list.links.length) {
    if (!(await links.lookFurther(signal))) state.waiting = true;
    await save(asItems(secondLevel(links.list, Date.now())));
    await links.save();
  }
  const { waiting } = state;
  // Asked of storage, because the end of a large list may have evicted its start.
  const whole =
    (await Promise.all(items.map((item) => isIn(item, tenant, roundAt)))).every(Boolean) && !waiting;
  if (signal.aborted) return;
  // A list that changed meanwhile is still due, and is fetched from where this run ended.
  const isSame = JSON.stringify(plans.itemsOf(plans.of(tenant) ?? plan)) === JSON.stringify(items);
  if (isSame && links.additions === additions) {
    const schedule = afterRun(Date.now(), plan, Math.random());
    plans.advance(tenant, { schedule, waiting, ...(whole && { preloadedAt: Date.now() }) });
  }
  changed('preload');
  if (state.total) await report();
}
