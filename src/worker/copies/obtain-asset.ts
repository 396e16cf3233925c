import { laterFileIn, placesOf } from '../../core/later-file.js';
import type { Asset } from '../../core/protocol.js';
import { discard } from '../../core/read-body.js';
import { assetsInCss, assetsInModule } from '../../core/references.js';
import { MINUTE } from '../../core/time.js';
import type { OpenDocument } from '../documents/open-document.js';
import { BACKGROUND_HEADERS, PAGE_TYPES, read, type Capture } from '../platform/capture.js';
import { consents, forbidsHttpCache, isComplete, isDenied, isHtml } from '../platform/responses.js';
import { keptHeaders, mediaType } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import { keepLaterPart } from '../site/later-parts.js';
import * as site from '../site/site.js';
import * as notes from './asset-notes.js';
import { readFrame, takeHeld } from './frames.js';
import { assetId, type AssetRecord } from './schema.js';
import type { CopyStore, Entry } from './store.js';

export type AskedAssets = Map<string, 'fetched' | 'refused'>;

/** Where a copy comes from, and the store that was its user's when it was asked for. */
export interface Source {
  store: CopyStore;
  user: string | undefined;
  /** The live page that has just loaded it. Without one, assets are fetched as a page would fetch them. */
  document?: OpenDocument;
  /** It is part of a preload, which has asked for these assets for earlier pages. */
  preloaded?: AskedAssets;
  /** When a preload asked for it, which is how old it may be. */
  askedAt?: number;
  /** Only a link asks for it. See `Target`. */
  linkPriority?: number | undefined;
  credentials?: RequestCredentials;
  signal?: AbortSignal;
}

export interface WantedAsset extends Asset {
  /** A live page's style or module refers to it, but the page has not said that it loaded it. */
  guessed?: boolean;
}

/** An opaque response hides its size. This is what it counts as towards `max-size`. */
const OPAQUE_SIZE = 256 * 1024;
/** It holds nothing personal, and no copy could say that it is one without it. */
const KIT_SCRIPT = /\/offline-mode[^/]*\.js(\?|$)/;

const EXPECTED = {
  style: /^text\/css$/,
  module: /script|json|css/,
  script: /script|json|^text\/plain$|octet|^$/,
  image: /^image\/|octet|^$/,
};

async function versionOf({ headers, body }: Capture): Promise<string> {
  const digest = async (): Promise<ArrayBuffer> => crypto.subtle.digest('SHA-1', await body.arrayBuffer());
  return headers.get('etag') ?? new Uint32Array(await digest()).join();
}

async function referencesIn(
  { url, as }: Asset,
  { headers, body, redirected }: Capture,
): Promise<Asset[] | undefined> {
  const find = mediaType(headers) === 'text/css' ? assetsInCss : as === 'module' && assetsInModule;
  return find ? find(await body.text(), redirected?.url ?? url) : undefined;
}

async function keepsLaterPart(script: string, { body }: Capture): Promise<boolean> {
  const file = laterFileIn(await body.text());
  return !file || keepLaterPart(placesOf(file, script, site.settings.workerUrl));
}

/** Gets an asset that the worker did not see go by, from the HTTP cache wherever that can be done. */
async function fetchAsset(
  { url, as, unloaded, guessed }: WantedAsset,
  saved: boolean,
  { document, credentials, preloaded, signal }: Source,
): Promise<Response | undefined> {
  const options: RequestInit = {
    credentials,
    cache: document && !unloaded ? 'force-cache' : 'no-cache',
    signal: AbortSignal.any([AbortSignal.timeout(MINUTE), ...(signal ? [signal] : [])]),
  };
  // Like a page, a frame is asked for again only on a first visit, and not with a query.
  const isOnce = as === 'frame' && (!!document?.state.answer || url.includes('?'));
  if (isOwn(url) && (saved || guessed || isOnce) && document)
    return fetch(url, { ...options, cache: 'only-if-cached', mode: 'same-origin' });
  // At another origin, the header would need a CORS preflight.
  const headers = preloaded && isOwn(url) ? BACKGROUND_HEADERS : {};
  if (as === 'frame')
    return fetch(url, { ...options, headers: { ...headers, accept: PAGE_TYPES }, redirect: 'manual' });
  return fetch(url, { ...options, headers }).catch(() =>
    saved ? undefined : fetch(url, { ...options, mode: 'no-cors' }),
  );
}

/** What fetching gives: a body, a finished entry, or `missing` if the server failed to give one that is needed. */
async function seek(
  url: string,
  asset: WantedAsset,
  saved: AssetRecord | undefined,
  source: Source,
): Promise<Capture | Entry | 'missing' | undefined> {
  const { store, document } = source;
  const id = assetId(url);
  // A live page costs the server one more request at most, and only for what is not saved.
  if (
    document &&
    (saved ? asset.unloaded || !(saved.httpCached || isOwn(url)) : !notes.maySeek(id, asset.guessed))
  )
    return undefined;
  const response = await fetchAsset(asset, !!saved, source).catch(() => undefined);
  if (!response || response.status >= 500) {
    discard(response);
    if (!saved && !asset.guessed) notes.forgetSeeking(id);
    if (!saved) return 'missing';
    // Not in the HTTP cache after all, so next time the worker has to see it go by.
    notes.setHttpCached(url, false);
    return saved.httpCached && { record: { ...saved, httpCached: undefined } };
  }
  if (response.type === 'opaque')
    return {
      record: { kind: 'asset', id, url, size: OPAQUE_SIZE, version: '', opaque: 1 },
      response: () => response,
    };
  if (isComplete(response) && !(saved && response.headers.get('etag') === saved.version))
    return read(response, site.settings).catch(() => undefined);
  discard(response);
  if (isDenied(response)) await store.remove([id]);
  return undefined;
}

/** An entry for an asset that is new or has changed, or `missing`. */
export async function obtainAsset(
  url: string,
  asset: WantedAsset,
  saved: AssetRecord | undefined,
  source: Source,
): Promise<Entry | 'missing' | undefined> {
  const id = assetId(url);
  if (saved?.opaque || (saved && asset.guessed)) return undefined;
  const found = await ((source.document && takeHeld(source.document, url, asset)) ??
    seek(url, asset, saved, source));
  if (typeof found !== 'object' || 'record' in found) return found;

  const { headers, redirected } = found;
  const { as } = asset;
  const expected = as === 'frame' || (!isHtml(headers) && (!as || EXPECTED[as].test(mediaType(headers))));
  const isKit = (as === 'script' || as === 'module') && KIT_SCRIPT.test(url);
  if (!expected || !(consents(source.user, headers) || isKit)) return undefined;
  const version = await versionOf(found);
  if (version === saved?.version) return undefined;
  // Every copy would get this release of the script, and in an outage it is too late for its later part.
  if (isKit && !(await keepsLaterPart(asset.url, found)) && saved) return undefined;
  const kept =
    as === 'frame'
      ? await readFrame(asset.url, found, source.user)
      : { body: found.body, pulls: await referencesIn(asset, found) };
  if (!kept) return undefined;
  const { body, pulls } = kept;
  const httpCached = forbidsHttpCache(headers) ? undefined : 1;
  notes.setHttpCached(url, !!httpCached);
  return {
    record: { kind: 'asset', id, url, size: body.size, version, httpCached, pulls },
    response: () => redirected?.clone() ?? new Response(body, { headers: keptHeaders(headers) }),
  };
}
