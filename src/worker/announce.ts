import type { Announcement } from '../core/protocol.js';
import { within } from '../core/time.js';
import { STORAGE_PATIENCE, type Kit } from './kit.js';
import { forbidsHttpCache } from './response-kinds.js';
import { isOwn, worker } from './scope.js';
import type { Tab } from './tab.js';
import { tick } from './tick.js';

/** Whether the server has just rendered this page, and so it shows who is signed in now. */
async function isCurrent(kit: Kit, id: string, tab: Tab, page: Announcement): Promise<boolean> {
  if (page.copy || page.arrival === 'repeat') return false;
  if (page.arrival === 'change') return true;
  const seen = typeof tab.response === 'object' ? tab.response : undefined;
  // Back may be answered from the HTTP cache, but not with a response that it may not store.
  if (page.arrival === 'history' && !(seen && forbidsHttpCache(seen.headers))) return false;
  const status =
    page.arrival === 'swap' ? tab.swapStatus : (seen?.status ?? kit.trails.to(id)?.status ?? page.status);
  if (status) return status < 400;
  // A proxy may have put the tag into its own error page, and this browser does not say.
  return page.savable || (await kit.incidents.monitor.trouble());
}

async function disableTenant(kit: Kit, page: Announcement): Promise<void> {
  if (!kit.looksAfter(page)) return;
  kit.plans.follow(page);
  kit.preloader.stop();
  const records = (await kit.copies.read((db) => db.getAllFromIndex('copies', 'savedAt'))) ?? [];
  await kit.copies.remove(
    records.filter((record) => record.kind !== 'asset' && record.tenant === page.tenant).map(({ id }) => id),
  );
  await kit.publish();
}

/** Takes in what a page says of itself: its settings, its user, and whether it is a copy. */
export async function announce(kit: Kit, client: Client, page: Announcement): Promise<void> {
  const { tabs, owner } = kit;
  const tab = tabs.get(client.id) ?? tabs.open(client.id);
  const { url, user, tenant, copy, settings, language, arrival } = page;
  const current = await isCurrent(kit, client.id, tab, page);
  if ((current && page.window !== 'frame' && !page.disabled) || (!copy && !kit.configuration))
    kit.configure({ settings, language });
  // Before the reply, by which the page sorts out its drafts, and before the owner's doubts are settled.
  if (arrival === 'load' && !copy) kit.trails.landed(client.id, page);
  if (arrival === 'load' && current && user && page.window === 'tab') {
    const fromElsewhere = !!page.referrer && !isOwn(page.referrer);
    kit.outcomes.returned(page.referrer, fromElsewhere && !tab.redirectedFrom && owner.is(user));
  }
  if (page.statusCheck) kit.incidents.monitor.hear(page.statusCheck);
  if (!page.controlled) await worker.clients.claim();

  await within(STORAGE_PATIENCE, owner.vouch(page.session));
  const earlier = tab.facts;
  const edited = arrival === 'change';
  const news = !edited || user !== earlier?.user;
  // A tab that a link opened keeps its opener for good, so a popup may take over where nobody is the owner.
  const leads = page.window === 'tab' || (page.window === 'popup' && !!user && !owner.hasUser);
  const speaksForUser = current && leads && news;
  // A popup or an error page changes no owner, but it does show that someone else is signed in.
  const fresh = !copy && (arrival === 'load' || arrival === 'swap') && page.window !== 'frame';
  if (fresh && !speaksForUser && user && user !== owner.record.user) owner.doubt(tab.askedAt ?? tick());
  if (speaksForUser && user !== undefined && !kit.signOut.isLeaving(user)) {
    // Turbo has shown what came of signing out, with no navigation to follow.
    if (arrival === 'swap' && tab.signOutUrl) kit.signOut.end();
    const session = user && settings.maxAge === undefined ? page.session : undefined;
    // Where the cookie cannot be set, nobody would notice the browser closing, so nothing is kept.
    const keeper = session !== undefined || settings.maxAge !== undefined ? user : '';
    await within(STORAGE_PATIENCE, owner.claim(keeper, session, edited ? undefined : tab.askedAt));
  }

  if (current && page.disabled) await disableTenant(kit, page);
  else if (current) kit.plans.enable(tenant);
  if (current && !page.disabled && page.window !== 'frame' && page.savable && owner.is(user))
    kit.plans.follow(page);

  // The worker knows better than the markup whose copy it served, but not whose Back took from htmx's memory.
  const served = copy && earlier && !(user && arrival === 'repeat' && url !== earlier.url);
  tab.introduce({
    ...(arrival !== 'swap' && earlier?.url === url && earlier),
    ...(page.moved && { dataSavedAt: earlier?.dataSavedAt }),
    url,
    user: served ? earlier.user : user,
    tenant,
    copy,
    fallback: copy && earlier?.fallback,
  });
  tab.expectsCopy = false;
  if (arrival === 'swap') tab.redirectedFrom = tab.signOutUrl = undefined;
  if (!edited && arrival !== 'repeat') tab.unsaved = current && page.savable ? arrival : undefined;
  else if (user !== earlier?.user) tab.unsaved = undefined;
  else if (page.moved) tab.unsaved = 'part';
  tabs.save();
}
