import type { Announcement } from '../../core/protocol.js';
import { within } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import { isCurrent, seenFor } from '../documents/document-state.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { monitor } from '../incidents/incidents.js';
import { evidenceOf } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { PATIENCE, worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import * as preloader from '../preload/preloader.js';
import { isIndirect } from '../session/endings.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { trailTo } from '../submissions/trails.js';
import { publish } from './snapshots.js';

/** Takes in what a page says of itself: its settings, its user, and whether it is a copy. */
export async function hearAnnouncement(page: Announcement, { id }: Client): Promise<void> {
  const document =
    documents.get(id) ??
    (page.prefetched ? documents.adoptPrefetch(id, page.url) : undefined) ??
    documents.open(id);
  const current = isCurrent(document.state, page, trailTo(id)?.status) ?? (await monitor.trouble());
  const speaksForSite = current && page.window !== 'frame' && !page.disabled;
  if (speaksForSite || (!page.copy && !site.isConfigured)) site.configure(page);
  // Before the reply, by which the page sorts out its drafts, and before the owner's doubts are settled.
  if (page.arrival === 'load' && !page.copy) trailTo(id)?.landed(page, document.state);
  if (page.statusCheck) monitor.hear(page.statusCheck);
  if (!page.controlled) await worker.clients.claim();

  const stillSignedIn = noteUser(page, document, current);
  if (current) await noteTenant(page, speaksForSite);
  document.note({ is: 'announced', page, current, stillSignedIn });
  await within(PATIENCE, Promise.all([copies.erasing, current && owner.tryCookie(page.session)]));
}

/**
 * Gives whether the page names a user who had signed out with no server to hear it. It awaits nothing,
 * or later evidence would overtake the page's.
 */
function noteUser(page: Announcement, document: OpenDocument, current: boolean): boolean {
  const { state, shown } = document;
  owner.seeCookie(page.session);
  const seen = seenFor(state, page);
  const status = seen?.status ?? trailTo(document.id)?.status ?? page.status;
  const evidence = evidenceOf(page, {
    at: (page.arrival === 'change' ? undefined : state.askedAt) ?? tick(),
    current,
    shared: !!seen?.shared,
    redirected: !!state.redirected,
    indirect: isIndirect(document) && (current || (!!status && status < 500)),
    earlierUser: shown?.user,
    owner: owner.state.user,
    trusted: owner.isTrusted(),
  });
  if (evidence?.is === 'page') return owner.hearPage(evidence);
  if (evidence) owner.hear(evidence);
  return false;
}

async function noteTenant(page: Announcement, speaksForSite: boolean): Promise<void> {
  if (!page.disabled) plans.enable(page.tenant);
  if (speaksForSite && page.savable && owner.is(page.user)) plans.follow(page);
  if (!page.disabled || !plans.looksAfter(page)) return;
  plans.follow(page);
  preloader.stop();
  await Promise.all([publish(), copies.store.removeTenant(page.tenant)]);
}
