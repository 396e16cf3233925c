import type { Body } from '../../core/channel.js';
import { afterRun } from '../../core/preload-schedule.js';
import { causeOf } from '../../core/problem.js';
import type { PageCalls } from '../../core/protocol.js';
import { channel } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import * as incidents from '../incidents/incidents.js';
import { changed } from '../platform/changes.js';
import * as plans from '../site/plans.js';
import { isIn, preload, type Run } from './item.js';

const REQUESTS_AT_A_TIME = 2;
const ATTRIBUTES = { listed: 'preload', template: 'templates', translations: 'translations' };

/** Saves whatever of a list is older than `roundAt`. `review` is called before each request, and may abort the run. */
export async function runPreload(run: Run, roundAt: number, review: () => void): Promise<void> {
  const { plan, user, signal } = run;
  const { tenant } = plan;
  const items = plans.itemsOf(plan);
  const queue = items.values();
  let done = 0;
  let waiting = false;

  async function tell<Name extends keyof PageCalls>(type: Name, body: Body<PageCalls[Name]>): Promise<void> {
    for (const [client, { shown }] of await documents.present())
      if (shown?.user === user && shown.tenant === tenant) channel.tell(client, type, body);
  }

  async function work(): Promise<void> {
    for (const item of queue) {
      if (!(await isIn(item, tenant, roundAt))) {
        // With no visible tab, nobody else would learn that an incident has been declared.
        await incidents.monitor.wake();
        review();
        if (signal.aborted) return;
        try {
          if (!(await preload(item, run))) waiting = true;
        } catch (error) {
          const { url, role } = item;
          const message = `${url} was not preloaded: ${causeOf(error)}.`;
          if (!incidents.isDown()) await tell('problem', { attribute: ATTRIBUTES[role], url, message });
        }
      }
      // The last step is reported once the state says how it ended.
      if (++done < items.length && !signal.aborted) await tell('progress', { done, total: items.length });
    }
  }

  await Promise.all(Array.from({ length: REQUESTS_AT_A_TIME }, work));
  // Asked of storage, because the end of a large list may have evicted its start.
  const whole = (await Promise.all(items.map((item) => isIn(item, tenant, roundAt)))).every(Boolean);
  if (signal.aborted) return;
  // A list that changed meanwhile is still due, and is fetched from where this run ended.
  if (JSON.stringify(plans.itemsOf(plans.of(tenant) ?? plan)) === JSON.stringify(items)) {
    const schedule = afterRun(Date.now(), plan, Math.random());
    plans.advance(tenant, { schedule, waiting, ...(whole && { preloadedAt: Date.now() }) });
  }
  changed('preload');
  await tell('progress', { done, total: items.length });
}
