import { MINUTE } from '../../core/time.js';
import type { Capture } from '../platform/capture.js';
import { consents, isAttachment, isHtml, keptHeaders } from '../platform/responses.js';
import { state } from '../platform/state.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import type { Source } from './obtain-asset.js';
import { put } from './save-page.js';
import { ageOf, type DataRecord } from './schema.js';
import { stamp } from './stamp.js';
import { acceptOf, variantOf } from './variants.js';

/** A cache-buster makes a URL that is never asked for again, and its copies would push out useful ones. */
const carriesTheTime = (url: string): boolean =>
  [...new URL(url).searchParams].some(
    ([name, value]) =>
      (name === '_' && /^\d{13}$/.test(value)) || Math.abs(Number(value) - Date.now()) < MINUTE,
  );

/** Resolves to the reason if it is not stored. */
export async function saveData(
  request: Request,
  captured: Capture,
  tenant: string,
  source: Source,
): Promise<string | undefined> {
  const { store, user, preloaded } = source;
  const url = site.keyOf(request.url);
  const worthwhile = !!preloaded || (!carriesTheTime(url) && plans.isTenantsOwn(request, tenant));
  if (!worthwhile || !consents(user, captured.headers)) return 'it is not to be kept';
  const accept = acceptOf(request.headers);
  const variant = variantOf(request.headers, captured.headers);
  const id = `${url} data ${JSON.stringify([tenant, accept, variant])}`;
  const previous = (await store.described(id)) as DataRecord | undefined;
  const isMarkup = isHtml(captured.headers) && !isAttachment(captured.headers);
  if (previous && isMarkup && !isHtml(new Headers(previous.headers)))
    return 'it is a page in the place of data';

  const age = ageOf(source.askedAt ?? Date.now(), source, previous);
  const body = (isMarkup && (await stamp(captured, age.savedAt))) || captured.body;
  const headers = keptHeaders(captured.headers);
  const record: DataRecord = {
    kind: 'data',
    id,
    url,
    size: body.size,
    tenant,
    ...age,
    accept,
    variant,
    headers,
    linked: source.linkPriority !== undefined || previous?.linked,
  };
  // A copy is of no use to a later worker that does not know whose it is.
  state.flush();
  return put([{ record, response: () => new Response(body, { headers }) }], tenant, source);
}
