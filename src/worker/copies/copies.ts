import { storageName } from '../../core/database.js';
import { SECOND, within } from '../../core/time.js';
import { erase, isPartOf } from '../../core/wipe-storage.js';
import * as owner from '../owner/owner.js';
import { worker } from '../platform/scope.js';
import * as site from '../site/site.js';
import { forgetSeeking } from './asset-notes.js';
import { isFile, pageId, type DataRecord, type PageRecord } from './schema.js';
import { CopyStore } from './store.js';
import { chooseData } from './variants.js';

// Gives each owner a store of their own, so that a write which comes too late lands where nobody reads.

export interface Copy {
  record: PageRecord | DataRecord;
  response: Response;
}

/** The owner's store, even while it is withheld. For serving and saving, there is `of`. */
export let store = new CopyStore('', false);
/** The site's fallback page, fetched without credentials, which belongs to nobody. */
export let shared: CopyStore;
/** Settles when the last wipe has reached the disk, or has given up for now. */
export let erasing: Promise<unknown> = Promise.resolve();
let erasingFor: CopyStore | undefined;

const nameOf = (part: string): string => `${storageName(worker.registration.scope)}:${part}`;

export function openShared(): void {
  shared = new CopyStore(nameOf('commons'));
}

/** Changes to the present owner's store, and deletes those of earlier owners if any may be left. */
export function followOwner(): void {
  const { user, epoch, wiping } = owner.state;
  const name = nameOf(epoch ? `copies-${epoch}` : 'copies');
  if (store.name !== name) {
    void store.close();
    store = new CopyStore(name, user !== undefined && !site.retirement);
    forgetSeeking();
  }
  if (!wiping || erasingFor === store) return;
  const kept = (erasingFor = store);
  erasing = erase((found) => found.startsWith(nameOf('copies')) && !isPartOf(store.name, found)).then(
    (gone) => {
      if (kept !== store) return;
      erasingFor = undefined;
      if (gone) owner.hear({ is: 'erased' });
    },
  );
}

/** The store that a page which names this user may read and write. */
export const of = (user: string | undefined): CopyStore | undefined => (owner.is(user) ? store : undefined);

/** Gives a copy only to its owner, who must still be the owner once it has been read. */
export async function forOwner<T>(
  user: string | undefined,
  find: (own: CopyStore) => Promise<T>,
): Promise<T | undefined> {
  const own = of(user);
  if (!own) return undefined;
  const patience = Math.max(site.settings.timeout, SECOND);
  const found = await within(patience, Promise.all([find(own), owner.sessionLasts()]));
  return found?.[1] && of(user) === own ? found[0] : undefined;
}

export function findPage(href: string, user: string | undefined): Promise<Copy | undefined> {
  const url = site.keyOf(href);
  return forOwner(user, async (own) => {
    const [record, response] = await Promise.all([own.described(pageId(url)), own.cached('page', url)]);
    return record?.kind === 'page' && response && site.isFresh(record) ? { record, response } : undefined;
  });
}

export function findData(
  request: Request,
  user: string | undefined,
  tenant: string,
): Promise<Copy | undefined> {
  return forOwner(user, async (own) => {
    const data = (await own.recordsOf(site.keyOf(request.url))).filter((record) => record.kind === 'data');
    const record = chooseData(data.filter(site.isFresh), request.headers, tenant);
    const response = record && (await own.bodyOf(record));
    return response && { record, response };
  });
}

export function findFile(href: string, user: string | undefined): Promise<Copy | undefined> {
  return forOwner(user, async (own) => {
    const data = (await own.recordsOf(site.keyOf(href))).filter((record) => record.kind === 'data');
    const [record] = data
      .filter((each) => isFile(each) && site.isFresh(each))
      .sort((a, b) => b.savedAt - a.savedAt);
    const response = record && (await own.bodyOf(record));
    return response && { record, response };
  });
}

export const findFrame = (href: string, user: string | undefined): Promise<Response | undefined> =>
  forOwner(user, (own) => own.cached('asset', site.keyOf(href)));
