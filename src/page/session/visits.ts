import type { Announcement, Renewal, Snapshot, Visit } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import { identify } from '../saving/describe.js';
import type { Writing } from '../writes/writing.js';
import { ANNOUNCED_ATTRIBUTE, LIVE_ATTRIBUTES } from './read-settings.js';

export interface VisitHost {
  provider: Element;
  page(): Announcement;
  snapshot(): Snapshot;
  ready(): Promise<void>;
  reload(): Promise<void>;
  moveTo(url: string): void;
  announceMove(): Promise<Announcement>;
  save(page: Announcement, visit: Visit | undefined): Promise<Renewal | undefined>;
}

/** Makes a provider that a swap has left behind arrive again, as the one that the server sent. Returns whether it could. */
function renew(provider: Element, { user, attributes }: Renewal): boolean {
  // The element that a selector finds may be as old as the provider.
  if (!attributes || (attributes['user-selector'] && !attributes.user && identify(provider).user !== user))
    return false;
  for (const name of LIVE_ATTRIBUTES) {
    const value = attributes[name];
    if (value === undefined) provider.removeAttribute(name);
    else provider.setAttribute(name, value);
  }
  provider.removeAttribute(ANNOUNCED_ATTRIBUTE);
  return true;
}

/** A swap that keeps the provider may still lead to another address, which has its own draft and copy. */
export async function followSwap(
  visit: Visit | undefined,
  host: VisitHost,
  writing: Writing,
  signal: AbortSignal,
): Promise<void> {
  const url = location.href;
  const moved = withoutFragment(host.page().url) !== withoutFragment(url);
  if (!moved && (!visit || host.page().copy)) return;
  // The markup that it came with is saved first.
  if (!moved) await host.ready();
  if (location.href !== url) return;
  host.moveTo(url);
  writing.drafts.move();
  // The content is live again, but under this provider it would pass for a copy.
  if (visit && host.page().copy && host.snapshot().incident.phase === 'normal') return host.reload();
  const page = await host.announceMove();
  const isOver = (): boolean => signal.aborted || host.page().url !== url;
  if (isOver()) return;
  // The provider still names the user it came with, whoever the new content is for.
  const isTrusted = (): boolean => !host.snapshot().orphaned && !host.snapshot().withheld;
  const arrive = (): Promise<void> | false => moved && isTrusted() && writing.arrive({ ...page, moved });
  const early = !visit?.afterForm && arrive();
  const [renewal] = await Promise.all([host.save(page, visit), early]);
  if (visit?.afterForm && renewal?.user === '') writing.byFrameworks.foundNobody();
  if (!isOver() && !(renewal && renew(host.provider, renewal)) && !early) await arrive();
}
