import { matchesUrl } from '../../core/patterns.js';
import type { Description } from '../../core/protocol.js';
import { discard } from '../../core/read-body.js';
import { isError, replyOf, TOO_MANY_REQUESTS } from '../../core/replies.js';
import { isSignOut } from '../../core/sign-out.js';
import { MINUTE } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import type { AskedAssets } from '../copies/obtain-asset.js';
import { saveData } from '../copies/save-data.js';
import { savePage } from '../copies/save-page.js';
import { isFile, partUrl, type DataRecord, type PageRecord } from '../copies/schema.js';
import { describe, readers } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import * as incidents from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import { attempt, BACKGROUND_HEADERS, PAGE_TYPES, read, type Capture } from '../platform/capture.js';
import {
  consents,
  hasFailed,
  isAttachment,
  isComplete,
  isDenied,
  isHtml,
  mediaType,
  syntaxOf,
} from '../platform/responses.js';
import * as inquiry from '../session/inquiry.js';
import { answersFor, isCurrent, type Item, type Plan } from '../site/plans.js';
import * as site from '../site/site.js';
import { linksOf, noteFurther } from './links.js';

// Fetches, checks and saves what a list names.

/** What the items of one run share. */
export interface Run {
  plan: Plan;
  user: string;
  signal: AbortSignal;
  /** The assets that this round has fetched. */
  preloaded: AskedAssets;
  /** One URL that redirects may be a mistake in the list. Whether the session has changed, the server is asked once. */
  inquiry?: Promise<void>;
}

/** The server is in trouble, or asks for fewer requests. */
export class ServerTrouble extends Error {}

const placeOf = ({ url, role }: Item): string => (role === 'listed' || role === 'link' ? url : partUrl(url));

/** Whether it has been preloaded since then. For a link, a copy from a visit does as well. */
export async function isIn(item: Item, tenant: string, since: number): Promise<boolean> {
  const { store } = copies;
  const fits = (record: PageRecord | DataRecord): boolean =>
    item.role === 'link'
      ? record.savedAt >= since && site.isFresh(record) && (record.kind === 'page' || isFile(record))
      : (record.preloadedAt ?? -Infinity) >= since &&
        (record.kind === 'page' || item.role !== 'listed' || record.tenant === tenant);
  const found = (await store.recordsOf(site.keyOf(placeOf(item)))).find(
    (record) => record.kind !== 'asset' && fits(record),
  );
  return !!found && !!(await store.record(found.id));
}

/** Resolves to false if it has to wait for a page, and rejects with the cause of a failure. */
export async function preload(item: Item, run: Run): Promise<boolean> {
  const { url, role } = item;
  const { plan, user, signal, preloaded } = run;
  const store = copies.of(user);
  const answers = (): boolean =>
    !signal.aborted &&
    (role === 'link' ? isCurrent(plan.tenant) : role !== 'listed' || answersFor(plan.tenant, url));
  // Most links lead to pages, which would be fetched for nothing with no page to read them.
  if (!store || !answers() || (role === 'link' && !(await readers()).length)) return false;
  const askedAt = Date.now();
  const captured = await fetchItem(item, run);
  await documents.settled();
  if (!answers()) return false;

  const source = { store, user, signal, preloaded, askedAt, linkPriority: item.priority };
  if (!isHtml(captured.headers) || isAttachment(captured.headers)) {
    await checkType(item, captured);
    const refusal = await saveData(new Request(placeOf(item)), captured, plan.tenant, source);
    if (refusal) throw new Error(refusal);
    return true;
  }
  const link = role === 'link' ? (await linksOf(plan.tenant, store)).find(url) : undefined;
  const page = await describe(url, captured, link?.selector);
  if (!page || !answers()) return false;
  await checkUser(item, page, run);
  await checkType(item, captured);
  const assets = page.assets.filter((asset) => role !== 'template' || !/\{\{|%7B%7B/.test(asset.url));
  const failure = await savePage(placeOf(item), captured, { ...page, assets }, source);
  if (failure) throw new Error(failure);
  // This spares reading the copy once more.
  if (link && page.links) noteFurther(link, askedAt, page.links);
  return true;
}

async function fetchItem({ url, role }: Item, run: Run): Promise<Capture> {
  if (isSignOut(new URL(url), site.settings)) throw new Error('it would sign the user out');
  if (matchesUrl(site.settings.bypass, new URL(url))) throw new Error('it matches "bypass"');
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(2 * MINUTE)]);
  const headers = { ...BACKGROUND_HEADERS, ...(role === 'link' && { accept: PAGE_TYPES }) };
  const coming = attempt(url, { headers, redirect: 'manual', cache: 'no-cache', signal });
  const response = (await incidents.watch(coming)) ?? (await coming);
  const { status, type } = response;
  if (isComplete(response) && consents(run.user, response.headers))
    return read(response, site.settings, signal);

  discard(response);
  if (isError(replyOf(response)) && !run.signal.aborted) await incidents.investigate();
  const { store } = copies;
  const saved = await store.recordsOf(site.keyOf(url));
  // The server has offered the link to this user, so it would not turn them away.
  if ((saved.length || role === 'link') && (status === 401 || type === 'opaqueredirect'))
    await (run.inquiry ??= inquiry.ask());
  if (isDenied(response)) await store.remove(saved.map(({ id }) => id));
  if (type === 'opaqueredirect') throw new Error('it redirects, perhaps to a sign-in page');
  const Failure = hasFailed(response) || status === TOO_MANY_REQUESTS ? ServerTrouble : Error;
  if (status !== 200) throw new Failure(status ? `it answered ${status}` : 'the server did not answer');
  if (isComplete(response)) throw new Error('it is no-store or private, and "user" is empty');
  throw new Error(`it is a stream (${mediaType(response.headers)})`);
}

/** Rejects if a response is not what its role, its name or its last preload leads one to expect. */
async function checkType({ url, role }: Item, captured: Capture): Promise<void> {
  const sort = (given: Headers): string => (isHtml(given) ? 'html' : syntaxOf(mediaType(given)));
  const records = await copies.store.recordsOf(site.keyOf(url));
  const last = records.find(
    (record) => record.kind !== 'asset' && record.preloadedAt && site.isFresh(record),
  );
  const isPage = role === 'template' || last?.kind === 'page';
  const expected = isPage ? 'html' : last?.kind === 'data' && sort(new Headers(last.headers));
  const json = role === 'translations' || (role !== 'link' && new URL(url).pathname.endsWith('.json'));
  if ((expected && expected !== sort(captured.headers)) || (json && isHtml(captured.headers)))
    throw new Error(`it is the wrong type: ${mediaType(captured.headers)}`);
  if (role === 'translations') JSON.parse(await captured.body.text());
}

async function checkUser({ role }: Item, { user, savable }: Description, run: Run): Promise<void> {
  if (user && user !== run.user) {
    owner.hear({ is: 'owner gone' });
    throw new Error('it names another user, so the copies were wiped');
  }
  if (role === 'template' || (savable && user === run.user)) return;
  await (run.inquiry ??= inquiry.ask());
  throw new Error('it is the wrong type: text/html that names no user, perhaps a sign-in page');
}
