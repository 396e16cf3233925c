import { MINUTE } from '../core/time.js';
import type { Capture } from './capture.js';
import type { Kit } from './kit.js';
import { consents, isHtml, keptHeaders } from './response-kinds.js';
import { ageOf, type DataRecord } from './schema.js';
import { stamp } from './stamp.js';
import type { TabFacts } from './tab.js';
import { acceptOf, variantOf } from './variants.js';

/** A larger body is stored as a blob, which goes from the disk to the page without passing through the worker. */
const LARGEST_INLINE = 256 * 1024;

/** A cache-buster makes a URL that is never asked for again, and its copies would push out useful ones. */
const carriesTheTime = (url: string): boolean =>
  [...new URL(url).searchParams].some(
    ([name, value]) =>
      (name === '_' && /^\d{13}$/.test(value)) || Math.abs(Number(value) - Date.now()) < MINUTE,
  );

/** If the session holds the branch, an old tab gets the latest tenant's data, unless its request names its own. */
function isTenantsOwn({ plans }: Kit, { url, headers }: Request, tenant: string): boolean {
  if (!tenant || tenant === plans.latest?.tenant) return true;
  const { pathname, searchParams } = new URL(url);
  const named = [...pathname.split('/'), ...searchParams.values(), ...headers.values()];
  return (
    named.some((part) => part === tenant || part === encodeURIComponent(tenant)) ||
    (!!plans.of(tenant)?.preload.includes(url) && plans.answersFor(tenant, url))
  );
}

export async function saveData(
  kit: Kit,
  request: Request,
  { headers, body }: Capture,
  { user, tenant }: Pick<TabFacts, 'user' | 'tenant'>,
  generation: number,
  preloaded = false,
): Promise<boolean> {
  if (!consents(user, headers)) return false;
  const url = kit.keyOf(request.url);
  if (!preloaded && carriesTheTime(url)) return false;
  const accept = acceptOf(request.headers);
  const variant = variantOf(request.headers, headers);
  const id = `${url} data ${JSON.stringify([tenant, accept, variant])}`;
  const savedAt = Date.now();
  if (!preloaded && !isTenantsOwn(kit, request, tenant)) return false;
  const previous = (await kit.copies.record(id)) as DataRecord | undefined;
  // A sign-in or maintenance page in the place of data.
  if (previous && isHtml(headers) && !isHtml(new Headers(previous.headers))) return false;

  const blob = (isHtml(headers) && (await stamp({ body, headers }, savedAt))) || body;
  const bytes = blob.size > LARGEST_INLINE ? blob : await blob.arrayBuffer();
  const record: DataRecord = {
    kind: 'data',
    id,
    url,
    size: blob.size,
    tenant,
    ...ageOf(savedAt, preloaded, previous),
    accept,
    variant,
    headers: keptHeaders(headers),
  };
  // A copy is of no use to a later worker that does not know whose it is.
  kit.store.flush();
  return (
    kit.owner.is(user) &&
    kit.looksAfter(record) &&
    kit.copies.put([{ record, bytes }], generation, kit.settings.maxSize)
  );
}
