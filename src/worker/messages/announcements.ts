import type { Announcement } from '../../core/protocol.js';
import { within } from '../../core/time.js';
import type { Copies } from '../copies/copies.js';
import { isCurrent, seenFor } from '../documents/document-state.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import { evidenceOf } from '../owner/evidence.js';
import type { Owner } from '../owner/owner.js';
import { isOwn, PATIENCE, worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import type { Plans } from '../preload/plans.js';
import type { Endings } from '../session/endings.js';
import type { Site } from '../site/site.js';
import type { Trails } from '../submissions/trails.js';

/** Takes in what a page says of itself: its settings, its user, and whether it is a copy. */
export class Announcements {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly plans: Plans,
    private readonly trails: Trails,
    private readonly endings: Endings,
    private readonly tenantDisabled: () => Promise<void>,
  ) {}

  async hear(page: Announcement, { id }: Client): Promise<void> {
    const { site, documents, trails } = this;
    const { monitor } = this.incidents;
    const document = documents.get(id) ?? documents.open(id);
    const current = isCurrent(document.state, page, trails.to(id)?.status) ?? (await monitor.trouble());
    const speaksForSite = current && page.window !== 'frame' && !page.disabled;
    if (speaksForSite || (!page.copy && !site.isConfigured)) site.configure(page);
    // Before the reply, by which the page sorts out its drafts, and before the owner's doubts are settled.
    if (page.arrival === 'load' && !page.copy) this.#noteLanding(page, document, current);
    if (page.statusCheck) monitor.hear(page.statusCheck);
    if (!page.controlled) await worker.clients.claim();

    const stillSignedIn = !!(await within(PATIENCE, this.#noteUser(page, document, current)));
    if (current) await this.#noteTenant(page, speaksForSite);
    document.note({ is: 'announced', page, current, stillSignedIn });
    await within(PATIENCE, this.copies.erasing);
  }

  #noteLanding(page: Announcement, { id, state }: OpenDocument, current: boolean): void {
    const { user, referrer, window } = page;
    this.trails.to(id)?.landed(page);
    const direct = !!referrer && !isOwn(referrer) && !state.redirectedFrom && this.owner.is(user);
    if (current && user && window === 'tab') this.trails.outcomes.returned(referrer, direct);
  }

  /** Resolves to whether the page names a user who had signed out with no server to hear it. */
  async #noteUser(page: Announcement, document: OpenDocument, current: boolean): Promise<boolean> {
    const { owner } = this;
    const { state, shown } = document;
    owner.seeCookie(page.session);
    const seen = seenFor(state, page);
    const status = seen?.status ?? this.trails.to(document.id)?.status ?? page.status;
    const evidence = evidenceOf(page, {
      at: (page.arrival === 'change' ? undefined : state.askedAt) ?? tick(),
      current,
      shared: !!seen?.shared,
      redirected: !!state.redirected,
      indirect: this.endings.isIndirect(document) && (current || (!!status && status < 500)),
      earlierUser: shown?.user,
      owner: owner.user,
      trusted: owner.trusted,
    });
    if (evidence?.is === 'page') return owner.hearPage(evidence);
    if (evidence) owner.hear(evidence);
    return false;
  }

  async #noteTenant(page: Announcement, speaksForSite: boolean): Promise<void> {
    const { plans } = this;
    if (!page.disabled) plans.enable(page.tenant);
    if (speaksForSite && page.savable && this.owner.is(page.user)) plans.follow(page);
    if (!page.disabled || !plans.looksAfter(page)) return;
    plans.follow(page);
    await Promise.all([this.tenantDisabled(), this.copies.removeTenant(page.tenant)]);
  }
}
