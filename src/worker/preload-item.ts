import { matchesUrl } from '../core/patterns.js';
import type { Description } from '../core/protocol.js';
import { discard } from '../core/read-body.js';
import { isSignOut } from '../core/sign-out.js';
import { MINUTE } from '../core/time.js';
import { read, type Capture } from './capture.js';
import type { Kit } from './kit.js';
import type { Item, Plan } from './preload-plans.js';
import { consents, hasFailed, isDenied, isHtml, isWhole, mediaType, syntaxOf } from './response-kinds.js';
import { saveData } from './save-data.js';
import { apart } from './schema.js';
import { describe, fetchPage, storePage } from './store-page.js';
import { tick } from './tick.js';

/** What the items of one run share. */
export interface Run {
  plan: Plan;
  user: string;
  generation: number;
  signal: AbortSignal;
  /** The assets that this run has fetched. */
  fetched: Set<string>;
  sessionChecked?: Promise<void>;
}

const HEADERS = { 'x-request-mode': 'offline' };

/** Has any open page read the markup. Gives `undefined` if there is none. */
async function describeInTab(kit: Kit, url: string, captured: Capture): Promise<Description | undefined> {
  for (const [client, { facts }] of await kit.tabs.present()) {
    const description =
      !facts?.fallback && (await describe(kit, client, url, captured).catch(() => undefined));
    if (description) return description;
  }
  return undefined;
}

/** One URL that redirects may be a mistake in the list. Whether the session has changed, a page can say. */
async function checkSession(kit: Kit, { plan, user, signal }: Run): Promise<void> {
  const askedAt = tick();
  const url = new URL(plan.page).search ? kit.settings.scope : plan.page;
  const captured = await fetchPage(kit, url, { headers: HEADERS, redirect: 'follow', signal }).catch(
    () => undefined,
  );
  const page = captured && (await describeInTab(kit, url, captured));
  if (page?.user !== user) kit.owner.doubt(askedAt);
}

async function fetchItem(kit: Kit, url: string, run: Run): Promise<Capture> {
  const { bypass, logout } = kit.settings;
  if (isSignOut(new URL(url), logout)) throw new Error('it would sign the user out');
  if (matchesUrl(bypass, new URL(url))) throw new Error('it matches "bypass"');
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(2 * MINUTE)]);
  const attempt = fetch(url, { headers: HEADERS, redirect: 'manual', cache: 'no-cache', signal }).catch(() =>
    Response.error(),
  );
  const response = (await kit.incidents.watch(attempt)) ?? (await attempt);
  const { status, headers, type } = response;
  if (isWhole(response) && consents(run.user, headers)) return read(response, kit.settings, signal);

  discard(response);
  if (hasFailed(response) && !run.signal.aborted) await kit.incidents.investigate();
  const saved = await kit.copies.recordsOf(kit.keyOf(url));
  if (saved.length && (status === 401 || type === 'opaqueredirect'))
    await (run.sessionChecked ??= checkSession(kit, run));
  if (isDenied(response)) await kit.copies.remove(saved.map(({ id }) => id));
  if (type === 'opaqueredirect') throw new Error('it redirects, perhaps to a sign-in page');
  if (status !== 200) throw new Error(status ? `it answered ${status}` : 'the server did not answer');
  throw new Error(
    isWhole(response)
      ? 'it is no-store or private, and "user" is empty'
      : `it is a download or a stream (${mediaType(headers)})`,
  );
}

/** Rejects if a response is not what its role, its name or its last preload leads one to expect. */
async function checkType(kit: Kit, { url, role }: Item, { headers, body }: Capture): Promise<void> {
  const sort = (given: Headers): string => (isHtml(given) ? 'html' : syntaxOf(mediaType(given)));
  const records = await kit.copies.recordsOf(kit.keyOf(url));
  const last = records.find((record) => record.kind !== 'asset' && record.preloadedAt && kit.isFresh(record));
  const expected =
    role === 'template' || last?.kind === 'page'
      ? 'html'
      : last?.kind === 'data' && sort(new Headers(last.headers));
  const json = role === 'translations' || new URL(url).pathname.endsWith('.json');
  if ((expected && expected !== sort(headers)) || (json && isHtml(headers))) {
    throw new Error(`it is the wrong type: ${mediaType(headers)}`);
  }
  if (role === 'translations') JSON.parse(await body.text());
}

async function checkUser(kit: Kit, { role }: Item, { user, savable }: Description, run: Run): Promise<void> {
  if (user && user !== run.user) {
    await kit.owner.dismiss();
    throw new Error('it names another user, so the copies were wiped');
  }
  if (role === 'template' || (savable && user === run.user)) return;
  await (run.sessionChecked ??= checkSession(kit, run));
  throw new Error('it is the wrong type: text/html that names no user, perhaps a sign-in page');
}

/** Fetches and saves one item. Resolves to false if it has to wait for a page, and rejects with the cause of a failure. */
export async function preloadItem(kit: Kit, item: Item, run: Run): Promise<boolean> {
  const { url, role } = item;
  const { plan, user, generation, signal, fetched } = run;
  const answers = (): boolean =>
    !signal.aborted && (role !== 'listed' || kit.plans.answersFor(plan.tenant, url));
  if (!answers()) return false;
  const captured = await fetchItem(kit, url, run);
  // A page on its way may be about to name another user or tenant.
  await kit.tabs.settled();
  if (!answers()) return false;

  const place = role === 'listed' ? url : apart(url);
  if (!isHtml(captured.headers)) {
    await checkType(kit, item, captured);
    if (await saveData(kit, new Request(place), captured, { user, tenant: plan.tenant }, generation, true))
      return true;
    throw new Error('storage is full or denied');
  }
  const page = await describeInTab(kit, url, captured);
  if (!page || !answers()) return false;
  await checkUser(kit, item, page, run);
  await checkType(kit, item, captured);
  const assets = page.assets.filter((asset) => role !== 'template' || !/\{\{|%7B%7B/.test(asset.url));
  const source = { store: kit.copies, headers: HEADERS, preloaded: true, user, generation, signal, fetched };
  const failure = await storePage(kit, place, captured, { ...page, assets }, source);
  if (failure) throw new Error(failure);
  return true;
}
