import { causeOf } from '../../core/problem.js';
import type { Items, Run } from './item.js';
import { itemsOf, type Item } from './plans.js';

const REQUESTS_AT_A_TIME = 2;

export interface RunListener {
  /** Called before each request. It may abort the run. */
  proceed(): Promise<void>;
  advanced(done: number, total: number): Promise<void>;
  failed(item: Item, cause: string): Promise<void>;
}

/** Saves whatever of a list is older than `roundAt`, and says how the list then stands. */
export async function runPreload(
  saver: Items,
  run: Run,
  roundAt: number,
  listener: RunListener,
): Promise<{ whole: boolean; waiting: boolean }> {
  const items = itemsOf(run.plan);
  const queue = items.values();
  let done = 0;
  let waiting = false;

  const isIn = (item: Item): Promise<boolean> => saver.isIn(item, run.plan.tenant, roundAt);

  async function work(): Promise<void> {
    for (const item of queue) {
      if (!(await isIn(item))) {
        await listener.proceed();
        if (run.signal.aborted) return;
        try {
          if (!(await saver.preload(item, run))) waiting = true;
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
