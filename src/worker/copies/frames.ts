import { credentialIn } from '../../core/outcome.js';
import type { Asset } from '../../core/protocol.js';
import { describe } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import * as owner from '../owner/owner.js';
import type { Capture } from '../platform/capture.js';
import { isHtml } from '../platform/responses.js';
import { isOwn } from '../platform/scope.js';
import * as site from '../site/site.js';
import { assetId } from './schema.js';
import { stamp } from './stamp.js';

// A frame without the provider cannot speak for itself, so it is saved as an asset of the page that shows it.

/** Those that were loaded for the present owner, latest first. */
const silentFrames = (): OpenDocument[] =>
  documents
    .all()
    .filter(
      ({ state: { answer, askedAt = 0 }, shown }) =>
        answer?.framed && askedAt > owner.state.doubtedAt && (!shown || shown.silent),
    )
    .reverse();

/** What the worker has seen go by for a page or for its frames. */
export function takeHeld(
  page: OpenDocument,
  url: string,
  { as }: Asset,
): Promise<Capture | undefined> | undefined {
  if (as !== 'frame') {
    let held: ReturnType<OpenDocument['take']>;
    for (const document of [page, ...silentFrames()]) held ??= document.take(assetId(url));
    return held;
  }
  const frame = silentFrames().find(
    ({ state }) => !state.redirected && site.keyOf(state.answer?.url ?? url) === url,
  );
  // From now on, the data that it fetches is saved too.
  if (page.shown) {
    const { user, tenant } = page.shown;
    frame?.note({ is: 'served', shown: { kind: 'live', url, user, tenant, silent: true } });
  }
  return frame?.take(OWN_MARKUP)?.catch(() => undefined);
}

/** What to store for a frame, and what that loads. Nothing if it is not what this user was meant to see. */
export async function readFrame(
  url: string,
  found: Capture,
  user: string | undefined,
): Promise<{ body: Blob; pulls?: Asset[] } | undefined> {
  if (found.redirected) return undefined;
  if (!isHtml(found.headers)) return found;
  const [frame, markup] = await Promise.all([describe(url, found), found.body.text()]);
  if (!frame || (frame.user ?? user) !== user || credentialIn(markup) === 'password') return undefined;
  // An image from elsewhere may be a tracker's.
  const pulls = frame.assets.filter((asset) => isOwn(asset.url) || asset.as !== 'image');
  return { body: (await stamp(found, Date.now())) ?? found.body, pulls };
}
