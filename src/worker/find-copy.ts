import { within } from '../core/time.js';
import type { Kit } from './kit.js';
import { isApart, pageId, type DataRecord, type PageRecord } from './schema.js';
import { chooseData } from './variants.js';

export interface Copy {
  record: PageRecord | DataRecord;
  response: Response;
}

/** Gives a copy only to its owner, who must still be the owner once it has been read. */
async function forOwner<T>(
  kit: Kit,
  user: string | undefined,
  find: () => Promise<T>,
): Promise<T | undefined> {
  if (!kit.owner.is(user)) return undefined;
  const found = await within(
    Math.max(kit.settings.timeout, 1000),
    Promise.all([find(), kit.owner.sessionLasts()]),
  );
  return found?.[1] && kit.owner.is(user) ? found[0] : undefined;
}

export function findPage(kit: Kit, href: string, user: string | undefined): Promise<Copy | undefined> {
  const url = kit.keyOf(href);
  return forOwner(kit, user, async () => {
    const [record, response] = await Promise.all([
      kit.copies.record(pageId(url)),
      kit.copies.cached('page', url),
    ]);
    return record?.kind === 'page' && response && kit.isFresh(record) ? { record, response } : undefined;
  });
}

export function findData(
  kit: Kit,
  request: Request,
  user: string | undefined,
  tenant: string,
): Promise<Copy | undefined> {
  return forOwner(kit, user, async () => {
    const records = await kit.copies.recordsOf(kit.keyOf(request.url));
    const fresh = records.filter(
      (record): record is DataRecord => record.kind === 'data' && kit.isFresh(record),
    );
    const record = chooseData(fresh, request.headers, tenant);
    const bytes = record && (await kit.copies.read((db) => db.get('bodies', record.id)));
    return bytes && { record, response: new Response(bytes, { headers: record.headers }) };
  });
}

export async function listPages(kit: Kit, user: string | undefined): Promise<PageRecord[]> {
  const pages = (await forOwner(kit, user, () => kit.copies.pages())) ?? [];
  return pages.filter((page) => kit.isFresh(page) && !isApart(page)).sort((a, b) => b.savedAt - a.savedAt);
}
