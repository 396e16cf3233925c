import { causeOf } from '../core/problem.js';
import type { Kit } from './kit.js';
import { preloadItem, type Run } from './preload-item.js';
import { itemsOf, type Item } from './preload-plans.js';
import { apart } from './schema.js';

const REQUESTS_AT_A_TIME = 2;

export interface RunListener {
  /** Called before each request. It may abort the run. */
  proceed(): Promise<void>;
  advanced(done: number, total: number): Promise<void>;
  failed(item: Item, cause: string): Promise<void>;
}

/** Saves whatever of a list is older than `roundAt`, and says how the list then stands. */
export async function runPreload(
  kit: Kit,
  run: Run,
  roundAt: number,
  listener: RunListener,
): Promise<{ whole: boolean; waiting: boolean }> {
  const items = itemsOf(run.plan);
  const queue = items.values();
  let done = 0;
  let waiting = false;

  async function isIn({ url, role }: Item): Promise<boolean> {
    const records = await kit.copies.recordsOf(kit.keyOf(role === 'listed' ? url : apart(url)));
    return records.some(
      (record) =>
        record.kind !== 'asset' &&
        record.preloadedAt !== undefined &&
        record.preloadedAt >= roundAt &&
        (record.kind === 'page' || role !== 'listed' || record.tenant === run.plan.tenant),
    );
  }

  async function work(): Promise<void> {
    for (const item of queue) {
      if (!(await isIn(item))) {
        await listener.proceed();
        if (run.signal.aborted) return;
        try {
          if (!(await preloadItem(kit, item, run))) waiting = true;
        } catch (error) {
          await listener.failed(item, causeOf(error));
        }
      }
      // The last step is reported by the caller, once the state says how it ended.
      if (++done < items.length && !run.signal.aborted) await listener.advanced(done, items.length);
    }
  }

  await Promise.all(Array.from({ length: REQUESTS_AT_A_TIME }, work));
  // Asked of storage, because the end of a large list may have evicted its start.
  return { whole: (await Promise.all(items.map(isIn))).every(Boolean), waiting };
}
