import type { IDBPDatabase } from 'idb';
import type { CopyRecord, CopySchema } from './schema.js';

export interface Change {
  put?: { record: CopyRecord }[];
  remove?: string[];
  /** Assets that stay even if no page names them yet. */
  keep?: ReadonlySet<string> | undefined;
}

/**
 * Changes records in one transaction, removes the assets that no page needs any more, and keeps the
 * total size. Returns the total, and the removed records, whose cached bodies are the caller's to delete.
 */
export async function commit(
  db: IDBPDatabase<CopySchema>,
  { put = [], remove = [], keep }: Change,
): Promise<{ total: number; removed: CopyRecord[] }> {
  const transaction = db.transaction(['copies', 'bodies', 'totals'], 'readwrite');
  const copies = transaction.objectStore('copies');
  const bodies = transaction.objectStore('bodies');
  const totals = transaction.objectStore('totals');
  const removed: CopyRecord[] = [];
  const released = new Set<string>();
  let growth = 0;

  async function replace(id: string, next?: CopyRecord): Promise<void> {
    const [previous] = await Promise.all([
      copies.get(id),
      next ? copies.put(next) : copies.delete(id),
      bodies.delete(id),
    ]);
    growth += (next?.size ?? 0) - (previous?.size ?? 0);
    if (previous && !next) removed.push(previous);
    if (previous?.kind !== 'page') return;
    const needed = new Set(next?.kind === 'page' ? next.assets : []);
    for (const asset of previous.assets) if (!needed.has(asset) && !keep?.has(asset)) released.add(asset);
  }

  async function apply(): Promise<number> {
    await Promise.all([
      ...put.map(({ record }) => replace(record.id, record)),
      ...remove.map((id) => replace(id)),
    ]);
    await Promise.all(
      [...released].map(async (id) => (await copies.index('assets').getKey(id)) ?? replace(id)),
    );
    const total = ((await totals.get('size')) ?? 0) + growth;
    await totals.put(total, 'size');
    return total;
  }

  const [total] = await Promise.all([apply(), transaction.done]);
  return { total, removed };
}
