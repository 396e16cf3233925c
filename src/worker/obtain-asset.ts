import type { Asset } from '../core/protocol.js';
import { discard } from '../core/read-body.js';
import { assetsInCss, assetsInModule } from '../core/references.js';
import { MINUTE } from '../core/time.js';
import { read, type Capture } from './capture.js';
import type { CopyStore, Entry } from './copy-store.js';
import type { Kit } from './kit.js';
import {
  consents,
  forbidsHttpCache,
  isDenied,
  isHtml,
  isWhole,
  keptHeaders,
  mediaType,
} from './response-kinds.js';
import { assetId, type AssetRecord } from './schema.js';
import { isOwn } from './scope.js';
import type { Tab } from './tab.js';

/** Where a page's assets come from and go to. */
export interface AssetSource {
  store: CopyStore;
  user: string | undefined;
  /** The live page that has just loaded them. Without one, they are fetched as a page would fetch them. */
  tab?: Tab;
  credentials?: RequestCredentials;
  /** For the site's own origin only: another would need a CORS preflight. */
  headers?: HeadersInit;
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

/** Gets an asset that the worker did not see go by, from the HTTP cache wherever that can be done. */
async function fetchAsset(
  { url, unloaded, guessed }: WantedAsset,
  saved: boolean,
  { tab, credentials, headers, signal }: AssetSource,
): Promise<Response | undefined> {
  const options: RequestInit = {
    credentials,
    cache: tab && !unloaded ? 'force-cache' : 'no-cache',
    signal: AbortSignal.any([AbortSignal.timeout(MINUTE), ...(signal ? [signal] : [])]),
  };
  if (isOwn(url) && (saved || guessed) && tab)
    return fetch(url, { ...options, cache: 'only-if-cached', mode: 'same-origin' });
  return fetch(url, { ...options, ...(isOwn(url) && { headers }) }).catch(() =>
    saved ? undefined : fetch(url, { ...options, mode: 'no-cors' }),
  );
}

/** An entry for an asset that is new or has changed, and `missing` if the server failed to give one that is needed. */
export async function obtainAsset(
  kit: Kit,
  asset: WantedAsset,
  saved: AssetRecord | undefined,
  source: AssetSource,
): Promise<Entry | 'missing' | undefined> {
  const url = kit.keyOf(asset.url);
  const id = assetId(url);
  if (saved?.opaque || (saved && asset.guessed)) return undefined;

  const held = source.tab?.take(id);
  let captured = await held;
  if (!held) {
    if (source.tab) {
      // A live page costs the server one more request at most, and only for what is not saved.
      const sought = kit.fruitless.get(id);
      const inVain = asset.guessed ? !!sought : sought === 'on the server';
      if (saved ? asset.unloaded || !(saved.httpCached || isOwn(url)) : inVain) return undefined;
      if (!saved) kit.fruitless.set(id, asset.guessed ? 'in the HTTP cache' : 'on the server');
    }
    const response = await fetchAsset(asset, !!saved, source).catch(() => undefined);
    if (!response || response.status >= 500) {
      discard(response);
      if (!saved) {
        if (!asset.guessed) kit.fruitless.delete(id);
        return 'missing';
      }
      // Not in the HTTP cache after all, so next time the worker has to see it go by.
      kit.httpCached.set(url, false);
      return saved.httpCached && { record: { ...saved, httpCached: undefined } };
    }
    if (response.type === 'opaque') {
      const record = { kind: 'asset', id, url, size: OPAQUE_SIZE, version: '', opaque: 1 } as const;
      return { record, response: () => response };
    }
    if (!isWhole(response) || (saved && response.headers.get('etag') === saved.version)) {
      discard(response);
      if (isDenied(response)) await source.store.remove([id]);
      return undefined;
    }
    captured = await read(response, kit.settings).catch(() => undefined);
  }
  if (!captured) return undefined;

  const { headers, body, redirected } = captured;
  const expected = !isHtml(headers) && (!asset.as || EXPECTED[asset.as].test(mediaType(headers)));
  if (!expected || !(consents(source.user, headers) || KIT_SCRIPT.test(url))) return undefined;
  const version = await versionOf(captured);
  if (version === saved?.version) return undefined;
  const httpCached = forbidsHttpCache(headers) ? undefined : 1;
  kit.httpCached.set(url, !!httpCached);
  return {
    record: {
      kind: 'asset',
      id,
      url,
      size: body.size,
      version,
      httpCached,
      pulls: await referencesIn(asset, captured),
    },
    response: () => redirected?.clone() ?? new Response(body, { headers: keptHeaders(headers) }),
  };
}
