import { MINUTE } from '../../core/time.js';
import type { Capture } from '../platform/capture.js';
import { isHtml, keptHeaders } from '../platform/responses.js';
import { ageOf, type DataRecord } from './schema.js';
import { stamp } from './stamp.js';
import type { CopyStore, Entry } from './store.js';
import { acceptOf, variantOf } from './variants.js';

/** A cache-buster makes a URL that is never asked for again, and its copies would push out useful ones. */
export const carriesTheTime = (url: string): boolean =>
  [...new URL(url).searchParams].some(
    ([name, value]) =>
      (name === '_' && /^\d{13}$/.test(value)) || Math.abs(Number(value) - Date.now()) < MINUTE,
  );

/** The entry for some data, unless it is a sign-in or maintenance page in the place of what `store` has. */
export async function dataEntry(
  store: CopyStore,
  { url, asked, tenant, preloaded }: { url: string; asked: Headers; tenant: string; preloaded: boolean },
  { headers, body }: Capture,
): Promise<Entry | undefined> {
  const accept = acceptOf(asked);
  const variant = variantOf(asked, headers);
  const id = `${url} data ${JSON.stringify([tenant, accept, variant])}`;
  const savedAt = Date.now();
  const previous = (await store.record(id)) as DataRecord | undefined;
  if (previous && isHtml(headers) && !isHtml(new Headers(previous.headers))) return undefined;

  const blob = (isHtml(headers) && (await stamp({ body, headers }, savedAt))) || body;
  const age = ageOf(savedAt, preloaded, previous);
  return {
    record: {
      kind: 'data',
      id,
      url,
      size: blob.size,
      tenant,
      ...age,
      accept,
      variant,
      headers: keptHeaders(headers),
    },
    response: () => new Response(blob, { headers: keptHeaders(headers) }),
  };
}
