import type { Handlers } from '../core/channel.js';
import type { WorkerCalls } from '../core/protocol.js';
import { sessionIn } from '../core/session-cookie.js';
import { announce } from './announce.js';
import { findPage, listPages } from './find-copy.js';
import type { Kit } from './kit.js';
import { saveFallback } from './save-fallback.js';
import { addAssets, saveTab } from './save-tab.js';

/** What the worker does when a page calls. */
export function calls(kit: Kit): Handlers<WorkerCalls, Client> {
  const { tabs, owner, incidents, copies } = kit;
  const { monitor } = incidents;

  return {
    ping: () => undefined,
    announce: (page, client) => announce(kit, client, page),
    leave(_, { id }) {
      const tab = tabs.get(id);
      if (tab) tab.facts = undefined;
      tabs.save();
    },
    async save(description, client) {
      const tab = tabs.get(client.id);
      tab?.markSaved();
      await Promise.all([tab && saveTab(kit, client, tab, description), saveFallback(kit, client)]);
    },
    async addAssets(assets, { id }) {
      const tab = tabs.get(id);
      if (tab) await addAssets(kit, tab, assets);
    },
    async wake({ visible, online }, { id }) {
      incidents.pageOnline = online;
      if (visible || kit.preloader.wakeAt(false) <= Date.now()) kit.preloader.wake();
      void copies.removeOlderThan(Date.now() - kit.maxAge);
      await Promise.all([monitor.wake(visible), tabs.get(id)?.source === 'live' && monitor.proveProbe()]);
    },
    async connectivity({ online }) {
      incidents.pageOnline = online;
      await monitor.hint();
    },
    suspect: () => monitor.suspect(),
    async trouble() {
      await incidents.investigate();
    },
    check: () => monitor.check(),
    async refresh(_, { id }) {
      const facts = tabs.get(id)?.facts;
      if (facts && owner.is(facts.user)) await kit.preloader.refresh(facts.tenant);
    },
    expectForm: (form, client) => kit.expectedForms.add(form, client),
    signOut() {
      kit.signOut.announced = true;
      return kit.signOut.begin();
    },
    retire: () => kit.retire(false),
    clear: () => owner.wipe(),
    async saved(_, { id }) {
      const facts = tabs.get(id)?.facts;
      const pages = await listPages(kit, facts?.fallback ? owner.record.user : facts?.user);
      return pages.map(({ href, title, savedAt }) => ({ url: href, title, savedAt }));
    },
    async vouch({ cookies, url }) {
      if (await owner.sessionLasts()) return false;
      await owner.vouch(sessionIn(cookies));
      return !!(await findPage(kit, url, owner.record.user));
    },
  };
}

export async function receive(kit: Kit, data: unknown, client: Client): Promise<void> {
  // The form's request is close behind, and must be answered or left at once.
  if ((data as { type?: unknown } | null)?.type !== 'expectForm') await kit.loaded;
  // In a dormant worker any other call would bring storage back.
  const heeded = (type: string): boolean =>
    !kit.dormant || type === 'retire' || (/^(announce|signOut)$/.test(type) && !kit.retirement);
  await kit.channel.receive(data, client, heeded);
  // A preload or a retirement that the message started keeps the worker running.
  await Promise.all([kit.preloader.idle, kit.retirement]);
}
