import { isGatewayFailure } from '../../core/checks.js';
import { discard } from '../../core/read-body.js';
import { MINUTE, SECOND, sleep } from '../../core/time.js';
import type { Copies } from '../copies/copies.js';
import type { PageRecord } from '../copies/schema.js';
import type { Documents } from '../documents/documents.js';
import type { Incidents } from '../incidents/incidents.js';
import { findingIn, findingOf } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { LONGEST_PAUSE, type Finding } from '../owner/ownership.js';
import { BACKGROUND_HEADERS, PAGE_TYPES, read } from '../platform/capture.js';
import { isHtml, isShared, isWhole } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import type { Site } from '../site/site.js';
import { witnessesAmong } from './witnesses.js';

/** A worker's timers may stop, so a later question is left to the pages' wake-ups. */
const OWN_TIMER_LIMIT = LONGEST_PAUSE + SECOND;
/** In an outage there is no answer to wait for, but the request must still have its moment to leave. */
const OUTAGE_HASTE = LONGEST_PAUSE - 0.75 * SECOND;
const LEAST_PATIENCE = 3 * SECOND;

/** Settles a doubt by asking the server for a page that is known to name its user. */
export class Inquiry {
  #running: Promise<void> | undefined;

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** When a page should next wake the worker, in case it is stopped. */
  get wakeAt(): number {
    return this.#running ? Date.now() + OWN_TIMER_LIMIT : this.#dueAt;
  }

  /** Asks what is due. Resolves when no question is near. */
  review(): Promise<void> {
    if (this.#isNear) this.#running ??= this.#run().finally(() => (this.#running = undefined));
    return this.#running ?? Promise.resolve();
  }

  /** Asks now, and tells the owner what came of it. */
  async ask(): Promise<void> {
    const { user, epoch } = this.owner.state;
    const at = tick();
    this.owner.hear({ is: 'asking' });
    const found = this.incidents.failing ? 'silence' : user ? await this.#find(user) : 'unclear';
    if (this.owner.state.epoch === epoch) this.owner.hear({ is: 'reply', at, found });
    if (found === 'silence') await this.incidents.investigate();
  }

  /** A sign-out cannot wait for the end of an incident. */
  get #dueAt(): number {
    const { askAt: planned, suspicion } = this.owner.state;
    if (planned === undefined || this.site.dormant) return Infinity;
    // None is planned that far ahead, unless the clock has been set back.
    const askAt = planned > Date.now() + 2 * MINUTE ? 0 : planned;
    if (suspicion === 'sign-out') return askAt - (this.incidents.failing ? OUTAGE_HASTE : 0);
    return this.incidents.down ? Infinity : askAt;
  }

  get #isNear(): boolean {
    return this.#dueAt - Date.now() < OWN_TIMER_LIMIT;
  }

  async #run(): Promise<void> {
    // A page on its way may settle it, and is owed any flash message.
    const isDue = (): boolean =>
      this.#dueAt <= Date.now() && (this.incidents.failing || !this.documents.anyArriving);
    do {
      await sleep(25);
      if (isDue()) await this.ask();
    } while (this.#isNear);
  }

  /** One page may redirect or be gone for reasons of its own, so a second has the last word. */
  async #find(user: string): Promise<Finding> {
    const witnesses = witnessesAmong(await this.copies.store.pages(), this.site.settings);
    let found: Finding = 'unclear';
    for (const witness of witnesses.length ? witnesses.slice(0, 2) : [undefined]) {
      // Frameworks note where to return to after signing in, but not for a script's request.
      let status;
      [found, status] = await this.#fetch(witness, user, { 'x-requested-with': 'XMLHttpRequest' });
      // Some give a script no layout. A plain request is safe now, as this one was not sent to sign in.
      if (found === 'unclear' && (status === 200 || status === 406))
        [found, status] = await this.#fetch(witness, user);
      if (status === 401 || (found !== 'unclear' && found !== 'refused')) break;
    }
    return found;
  }

  async #fetch(
    witness: PageRecord | undefined,
    user: string,
    more?: object,
  ): Promise<[Finding, status?: number]> {
    const { settings } = this.site;
    const url = witness?.href ?? settings.scope;
    try {
      const response = await fetch(url, {
        // Laravel takes it for a script's request only if anything is its first choice.
        headers: { accept: more ? '*/*' : PAGE_TYPES, ...BACKGROUND_HEADERS, ...more },
        redirect: witness ? 'manual' : 'follow',
        cache: 'no-store',
        signal: AbortSignal.timeout(Math.max(settings.timeout, LEAST_PATIENCE)),
      });
      const { status, type, headers } = response;
      if (!isWhole(response) || !isHtml(headers) || isShared(headers)) {
        discard(response);
        const refused = status === 401 || type === 'opaqueredirect';
        return [refused ? 'refused' : isGatewayFailure(status) ? 'silence' : 'unclear', status];
      }
      const captured = await read(response, settings);
      const page = await this.documents.describe(url, captured);
      if (page) return [findingOf(page.user, user), status];
      const saved = witness && (await this.copies.store.cached('page', witness.url));
      return [findingIn(await captured.body.text(), (await saved?.text()) ?? '', user), status];
    } catch {
      return ['silence'];
    }
  }
}
