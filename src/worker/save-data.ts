import { consents, isHtml, keptHeaders, type Capture } from './capture.js';
import type { Kit } from './kit.js';
import type { DataRecord } from './schema.js';
import { stamp } from './stamp.js';
import type { TabFacts } from './tabs.js';
import { acceptOf, variantOf } from './variants.js';

export async function saveData(
  kit: Kit,
  request: Request,
  { headers, body }: Capture,
  { user, tenant }: Pick<TabFacts, 'user' | 'tenant'>,
  generation: number,
): Promise<boolean> {
  if (!consents(user, headers)) return false;
  const url = kit.keyOf(request.url);
  const accept = acceptOf(request.headers);
  const variant = variantOf(request.headers, headers);
  const id = `${url} data ${JSON.stringify([tenant, accept, variant])}`;
  const savedAt = Date.now();
  const previous = (await kit.copies.read((db) => db.get('copies', id))) as DataRecord | undefined;
  // A sign-in or maintenance page in the place of data.
  if (previous && isHtml(headers) && !isHtml(new Headers(previous.headers))) return false;

  const bytes = await ((isHtml(headers) && (await stamp(body, savedAt))) || body).arrayBuffer();
  const record: DataRecord = {
    kind: 'data',
    id,
    url,
    size: bytes.byteLength,
    savedAt,
    tenant,
    rank: [previous?.rank[0] ?? 0, savedAt],
    accept,
    variant,
    headers: keptHeaders(headers),
  };
  return kit.owner.is(user) && kit.copies.put([{ record, bytes }], generation, kit.settings.maxSize);
}
