import { matchesUrl } from '../../core/patterns.js';
import type { Description } from '../../core/protocol.js';
import { discard } from '../../core/read-body.js';
import { isSignOut } from '../../core/sign-out.js';
import { MINUTE } from '../../core/time.js';
import type { Copies } from '../copies/copies.js';
import type { Saver } from '../copies/saver.js';
import { partUrl } from '../copies/schema.js';
import type { Documents } from '../documents/documents.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import { BACKGROUND_HEADERS as headers, read, type Capture } from '../platform/capture.js';
import {
  consents,
  hasFailed,
  isDenied,
  isHtml,
  isWhole,
  mediaType,
  syntaxOf,
} from '../platform/responses.js';
import type { Inquiry } from '../session/inquiry.js';
import type { Site } from '../site/site.js';
import type { Item, Plan, Plans } from './plans.js';

/** What the items of one run share. */
export interface Run {
  plan: Plan;
  user: string;
  signal: AbortSignal;
  /** The assets that this run has fetched. */
  fetched: Set<string>;
}

const placeOf = ({ url, role }: Item): string => (role === 'listed' ? url : partUrl(url));

/** Fetches, checks and saves what a list names. */
export class Items {
  readonly #inquiries = new WeakMap<Run, Promise<void>>();

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly saver: Saver,
    private readonly plans: Plans,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly inquiry: Inquiry,
  ) {}

  /** Whether it has been preloaded since then. */
  async isIn(item: Item, tenant: string, since: number): Promise<boolean> {
    const { store } = this.copies;
    const found = (await store.recordsOf(this.site.keyOf(placeOf(item)))).find(
      (record) =>
        record.kind !== 'asset' &&
        (record.preloadedAt ?? -Infinity) >= since &&
        (record.kind === 'page' || item.role !== 'listed' || record.tenant === tenant),
    );
    return !!found && !!(await store.record(found.id));
  }

  /** Resolves to false if it has to wait for a page, and rejects with the cause of a failure. */
  async preload(item: Item, run: Run): Promise<boolean> {
    const { url, role } = item;
    const { plan, user, signal, fetched } = run;
    const store = this.copies.of(user);
    const answers = (): boolean =>
      !signal.aborted && (role !== 'listed' || this.plans.answersFor(plan.tenant, url));
    if (!store || !answers()) return false;
    const captured = await this.#fetch(url, run);
    await this.documents.settled();
    if (!answers()) return false;

    if (!isHtml(captured.headers)) {
      await this.#checkType(item, captured);
      if (await this.saver.data(new Request(placeOf(item)), captured, { user, store }, plan.tenant, true))
        return true;
      throw new Error('storage is full or denied');
    }
    const page = await this.documents.describe(url, captured);
    if (!page || !answers()) return false;
    await this.#checkUser(item, page, run);
    await this.#checkType(item, captured);
    const assets = page.assets.filter((asset) => role !== 'template' || !/\{\{|%7B%7B/.test(asset.url));
    const source = { store, headers, preloaded: true, user, signal, fetched };
    const failure = await this.saver.page(placeOf(item), captured, { ...page, assets }, source);
    if (failure) throw new Error(failure);
    return true;
  }

  async #fetch(url: string, run: Run): Promise<Capture> {
    const { site, incidents } = this;
    if (isSignOut(new URL(url), site.settings)) throw new Error('it would sign the user out');
    if (matchesUrl(site.settings.bypass, new URL(url))) throw new Error('it matches "bypass"');
    const signal = AbortSignal.any([run.signal, AbortSignal.timeout(2 * MINUTE)]);
    const attempt = fetch(url, { headers, redirect: 'manual', cache: 'no-cache', signal }).catch(() =>
      Response.error(),
    );
    const response = (await incidents.watch(attempt)) ?? (await attempt);
    const { status, type } = response;
    if (isWhole(response) && consents(run.user, response.headers))
      return read(response, site.settings, signal);

    discard(response);
    if (hasFailed(response) && !run.signal.aborted) await incidents.investigate();
    const { store } = this.copies;
    const saved = await store.recordsOf(site.keyOf(url));
    if (saved.length && (status === 401 || type === 'opaqueredirect')) await this.#inquire(run);
    if (isDenied(response)) await store.remove(saved.map(({ id }) => id));
    if (type === 'opaqueredirect') throw new Error('it redirects, perhaps to a sign-in page');
    if (status !== 200) throw new Error(status ? `it answered ${status}` : 'the server did not answer');
    throw new Error(
      isWhole(response)
        ? 'it is no-store or private, and "user" is empty'
        : `it is a download or a stream (${mediaType(response.headers)})`,
    );
  }

  /** One URL that redirects may be a mistake in the list. Whether the session has changed, the server can say. */
  async #inquire(run: Run): Promise<void> {
    if (!this.#inquiries.has(run)) this.#inquiries.set(run, this.inquiry.ask());
    await this.#inquiries.get(run);
  }

  /** Rejects if a response is not what its role, its name or its last preload leads one to expect. */
  async #checkType({ url, role }: Item, captured: Capture): Promise<void> {
    const sort = (given: Headers): string => (isHtml(given) ? 'html' : syntaxOf(mediaType(given)));
    const records = await this.copies.store.recordsOf(this.site.keyOf(url));
    const last = records.find(
      (record) => record.kind !== 'asset' && record.preloadedAt && this.site.isFresh(record),
    );
    const expected =
      role === 'template' || last?.kind === 'page'
        ? 'html'
        : last?.kind === 'data' && sort(new Headers(last.headers));
    const json = role === 'translations' || new URL(url).pathname.endsWith('.json');
    if ((expected && expected !== sort(captured.headers)) || (json && isHtml(captured.headers)))
      throw new Error(`it is the wrong type: ${mediaType(captured.headers)}`);
    if (role === 'translations') JSON.parse(await captured.body.text());
  }

  async #checkUser({ role }: Item, { user, savable }: Description, run: Run): Promise<void> {
    if (user && user !== run.user) {
      this.owner.hear({ is: 'owner gone' });
      throw new Error('it names another user, so the copies were wiped');
    }
    if (role === 'template' || (savable && user === run.user)) return;
    await this.#inquire(run);
    throw new Error('it is the wrong type: text/html that names no user, perhaps a sign-in page');
  }
}
