import type { PageCalls } from '../../core/protocol.js';
import { fieldsSignOut, isSignOut } from '../../core/sign-out.js';
import { MINUTE, SECOND, within } from '../../core/time.js';
import { wipeDrafts, wipeStorage } from '../../core/wipe-storage.js';
import type { Copies } from '../copies/copies.js';
import { pageId } from '../copies/schema.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import type { Incidents } from '../incidents/incidents.js';
import { isSignInPage } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { LONGEST_PAUSE, USUAL_PAUSE } from '../owner/ownership.js';
import { mediaType } from '../platform/responses.js';
import { isOwn, openClients, PATIENCE, worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import type { Site } from '../site/site.js';

/** One page gives way a moment before the next is listed. */
const LONGEST_GAP = 1.5 * SECOND;

const openTabs = async (): Promise<number> =>
  (await openClients()).filter(({ frameType }) => frameType !== 'nested').length;

/** A request that looks like signing out, from its start until the server can be asked what came of it. */
export class SignOuts {
  #begunAt = -Infinity;
  #leavingUser: string | undefined;
  #byScript = false;

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** Until it lands, any page may be its answer and send `Clear-Site-Data`. */
  get underWay(): boolean {
    return performance.now() - this.#begunAt < MINUTE && !(this.#byScript && this.owner.hasUser);
  }

  looksLikeOne({ url, method, headers }: Request, fields: Iterable<[string, string]> = []): boolean {
    if (!isOwn(url) || isPrefetch(headers)) return false;
    if (method === 'GET' && this.owner.state.harmless?.includes(this.site.keyOf(url))) return false;
    const { settings } = this.site;
    return isSignOut(new URL(url), settings, method) || fieldsSignOut(fields, new URL(url), settings);
  }

  /** Whether it looks like one and is not known to be harmless. If so, the copies are withheld from now on. */
  async begins(event: FetchEvent, fields?: URLSearchParams): Promise<boolean> {
    const { request } = event;
    const navigation = request.mode === 'navigate';
    await this.site.loadedOrLate;
    const likely = this.looksLikeOne(request, fields);
    // The worker does not read an upload's fields, but its page has.
    const unread = navigation && mediaType(request.headers) === 'multipart/form-data';
    if (this.owner.user === '' || !(likely || unread)) return false;
    const [intent, copy] = await Promise.all([this.#intentBehind(event), this.#copyOf(request)]);
    if (copy || (likely ? intent === 'write' : intent !== 'sign-out')) return false;
    event.waitUntil(this.begin(!navigation));
    return true;
  }

  async begin(byScript = false): Promise<void> {
    const { site, owner } = this;
    const { scope } = worker.registration;
    this.#byScript = byScript;
    this.#begunAt = performance.now();
    if (!site.isLoaded) await site.loaded;
    this.#leavingUser = owner.user;
    // The state may only be unreadable, and then nothing could be withheld. Deleting creates no storage.
    if (site.dormant) await Promise.all([wipeStorage(scope), wipeDrafts(scope)]);
    else owner.hear({ is: 'sign-out', at: tick(), pause: LONGEST_PAUSE });
  }

  /** It has found no server. */
  failed(): void {
    this.end();
    if (this.owner.state.suspicion) this.owner.hear({ is: 'reply', at: tick(), found: 'silence' });
  }

  /**
   * The server has answered it, so only what it says from now on counts. `ordinary` is the request, if its
   * answer gave no sign of ending anything.
   */
  answered(pause = USUAL_PAUSE, ordinary?: Request | false): void {
    const { user, suspicion } = this.owner.state;
    const suspect = ordinary && ordinary.method === 'GET' ? this.site.keyOf(ordinary.url) : undefined;
    if (suspicion === 'sign-out' || (user && user === this.#leavingUser))
      this.owner.hear({ is: 'sign-out', at: tick(), pause, suspect });
  }

  end(): void {
    this.#begunAt = -Infinity;
  }

  /** Follows a navigation that the sign-out is, or has led to, to the page that it lands on. */
  async follow({ request }: FetchEvent, document: OpenDocument): Promise<void> {
    const landed = await this.#landingOf(document);
    if (!landed) return;
    this.end();
    if (landed !== 'elsewhere') await within(USUAL_PAUSE, document.announced);
    const { shown, state } = document;
    if (shown) return this.answered(0, !state.redirected && !!shown.unsaved && request);
    document.note({ is: 'foreign' });
    // Another site may be the one to end the session, so this one's word would come too early.
    const place = landed === 'elsewhere' ? landed : state.redirected && isSignInPage(landed.url) && 'sign-in';
    if (place !== 'elsewhere') this.answered(0);
    if (place && !this.incidents.failing) this.owner.hear({ is: 'ending', at: tick(), place });
  }

  /** Nothing if a redirect or another navigation takes over. A tab that goes to another site is no longer listed. */
  async #landingOf(document: OpenDocument): Promise<{ url: string } | 'elsewhere' | undefined> {
    const tabs = await openTabs();
    let allThereAt = performance.now();
    for (let pause = 20; this.documents.get(document.id) === document; pause = Math.min(pause * 1.25, 250)) {
      const landed = document.shown ?? (await openClients()).find(({ id }) => id === document.id);
      if (landed || !this.underWay) return landed;
      if ((await openTabs()) >= tabs) allThereAt = performance.now();
      if (performance.now() - allThereAt > LONGEST_GAP) return 'elsewhere';
      await within(pause, document.announced);
    }
    return undefined;
  }

  /** A page that has been saved has been fetched with no harm. */
  async #copyOf({ method, url }: Request): Promise<unknown> {
    return method === 'GET' && within(PATIENCE, this.copies.store.record(pageId(this.site.keyOf(url))));
  }

  /** Asked rather than told, because a page's message may arrive after its request. */
  async #intentBehind(event: FetchEvent): Promise<ReturnType<PageCalls['intent']>> {
    const [client] = (await this.documents.openSourceOf(event)) ?? [];
    return client && this.documents.channel.ask(client, 'intent', undefined, PATIENCE).catch(() => undefined);
  }
}
