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
import { USUAL_PAUSE } from '../owner/ownership.js';
import { isOwn, PATIENCE, worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { landingOf } from '../quirks/clients-get-does-not-wait.js';
import type { Site } from '../site/site.js';

/** The server is asked by then, though the request that raised the question has shown no end. */
export const LONGEST_PAUSE = 3 * SECOND;

/** A request that looks like signing out, from its start until the server can be asked what came of it. */
export class SignOuts {
  #begunAt = -Infinity;
  /** A page has said that its next form signs out, which neither the URL nor an upload's fields show here. */
  #expectedAt = -Infinity;
  #leavingUser: string | undefined;

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** Until it lands, any page may be its answer and send `Clear-Site-Data`. */
  get underWay(): boolean {
    return performance.now() - this.#begunAt < MINUTE && !this.owner.hasUser;
  }

  looksLikeOne({ url, method, mode, headers }: Request, fields: Iterable<[string, string]> = []): boolean {
    if (!isOwn(url) || isPrefetch(headers)) return false;
    const { settings } = this.site;
    const expected =
      mode === 'navigate' && method !== 'GET' && performance.now() - this.#expectedAt < 2 * SECOND;
    return (
      expected || isSignOut(new URL(url), settings, method) || fieldsSignOut(fields, new URL(url), settings)
    );
  }

  /** Whether it looks like one and is not known to be harmless. If so, the copies are withheld from now on. */
  async begins(event: FetchEvent, fields?: URLSearchParams): Promise<boolean> {
    const { request } = event;
    await this.site.loadedOrLate;
    if (!this.looksLikeOne(request, fields) || this.owner.user === '') return false;
    const harmless =
      request.method === 'GET' && this.copies.store.record(pageId(this.site.keyOf(request.url)));
    const known = Promise.all([
      this.site.isLoaded && !this.site.dormant && harmless,
      this.#isMarkedAsWrite(event),
    ]);
    if ((await within(PATIENCE, known))?.some(Boolean)) return false;
    this.#expectedAt = -Infinity;
    event.waitUntil(this.begin());
    return true;
  }

  /** A page says that it is signing out. */
  expect(byForm: boolean): Promise<void> {
    if (byForm) this.#expectedAt = performance.now();
    return this.begin();
  }

  async begin(): Promise<void> {
    const { site, owner } = this;
    this.#begunAt = performance.now();
    if (!site.isLoaded) await site.loaded;
    // The state may only be unreadable, and then nothing could be withheld. Deleting creates no storage.
    if (site.dormant)
      return void (await Promise.all(
        [wipeStorage, wipeDrafts].map((wipe) => wipe(worker.registration.scope)),
      ));
    this.#leavingUser = owner.user;
    owner.hear({ is: 'sign-out', at: tick(), pause: LONGEST_PAUSE });
  }

  /** It has found no server. */
  failed(): void {
    this.end();
    if (this.owner.state.suspicion) this.owner.hear({ is: 'reply', at: tick(), found: 'silence' });
  }

  /** The server has answered it, so only what it says from now on counts. */
  answered(pause = USUAL_PAUSE): void {
    const { user, suspicion } = this.owner.state;
    if (suspicion === 'sign-out' || (user && user === this.#leavingUser))
      this.owner.hear({ is: 'sign-out', at: tick(), pause });
  }

  end(): void {
    this.#begunAt = -Infinity;
  }

  /** Follows a navigation that the sign-out is, or has led to, to the page that it lands on. */
  async follow(event: FetchEvent, document: OpenDocument): Promise<void> {
    const isLatestHop = (): boolean => this.documents.get(document.id) === document;
    const landed = await Promise.race([landingOf(event), document.announced]);
    if (landed ?? document.shown) this.end();
    if (landed) await within(USUAL_PAUSE, document.announced);
    if (!isLatestHop()) return;
    if (!document.shown) document.note({ is: 'foreign' });
    if (landed && !document.shown && isSignInPage(landed.url) && !this.incidents.down)
      this.owner.hear({ is: 'ending', at: tick(), place: 'sign-in' });
    else this.answered(0);
  }

  /** Asked rather than told, because a page's message may arrive after its request. */
  async #isMarkedAsWrite(event: FetchEvent): Promise<boolean> {
    const source = this.documents.sourceOf(event);
    const client = source?.shown && (await worker.clients.get(source.id));
    return (
      !!client && this.documents.channel.ask(client, 'isWriting', undefined, PATIENCE).catch(() => false)
    );
  }
}
