import { storageName } from '../../core/database.js';
import { discard } from '../../core/read-body.js';
import { MINUTE, SECOND, within } from '../../core/time.js';
import { attempt } from '../platform/capture.js';
import { mediaType } from '../platform/responses.js';
import { worker } from '../platform/scope.js';
import * as site from './site.js';

// The later parts of the page's script. They are nobody's, so they outlast a sign-out, and serve unsaved pages too.

/** An old copy or an old tab needs that of its own release. */
const MOST_KEPT = 5;

const cacheName = (): string => `${storageName(worker.registration.scope)}:later`;
/** A module that is cut short, as in the middle of a deployment, has lost its exports. */
const ENDING = /export\s*\{[^{}]+\}/;

const fetches = new Map<string, Promise<boolean>>();

export const findLaterPart = (url: string): Promise<Response | undefined> =>
  within(
    SECOND,
    caches.match(url, { cacheName: cacheName() }).catch(() => undefined),
  );

async function obtain(url: string): Promise<Blob | undefined> {
  // The HTTP cache may hold a bad one.
  for (const cache of ['default', 'reload'] as const) {
    const response = await attempt(url, { cache, signal: AbortSignal.timeout(MINUTE / 2) });
    if (!response.ok || !mediaType(response.headers).includes('script'))
      return (discard(response), undefined);
    const body = await response.blob();
    if (ENDING.test(await body.slice(-4096).text())) return body;
  }
  return undefined;
}

async function store(key: string, places: string[]): Promise<boolean> {
  let body: Blob | undefined;
  for (const url of places) body ??= await obtain(url);
  if (!body || site.retirement) return !!body;
  const cache = await caches.open(cacheName());
  await cache.put(key, new Response(body, { headers: { 'content-type': 'text/javascript' } }));
  for (const oldest of (await cache.keys()).slice(0, -MOST_KEPT)) await cache.delete(oldest);
  return true;
}

/** Resolves to whether it is kept. It answers only for the first place, where its script asks first. */
export async function keepLaterPart(places: string[]): Promise<boolean> {
  const [key = ''] = places;
  const kept = await findLaterPart(key);
  discard(kept);
  if (kept) return true;
  const stored =
    fetches.get(key) ??
    store(key, places)
      .catch(() => false)
      // A file that is not there must not cost a request at every view.
      .then((isKept) => (setTimeout(() => fetches.delete(key), isKept ? 0 : 10 * SECOND), isKept));
  fetches.set(key, stored);
  return stored;
}
