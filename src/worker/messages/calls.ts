import type { Handlers } from '../../core/channel.js';
import type { WorkerCalls } from '../../core/protocol.js';
import { sessionIn } from '../../core/session-cookie.js';
import type { Copies } from '../copies/copies.js';
import type { Saver } from '../copies/saver.js';
import type { Documents } from '../documents/documents.js';
import type { Fallback } from '../fallback/fallback.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import type { Preloader } from '../preload/preloader.js';
import type { Endings } from '../session/endings.js';
import type { Inquiry } from '../session/inquiry.js';
import type { SignOuts } from '../session/sign-outs.js';
import type { Site } from '../site/site.js';
import type { Views } from './views.js';

// What the worker does when a page calls, by what it concerns.

type Calls<Name extends keyof WorkerCalls> = Pick<Handlers<WorkerCalls, Client>, Name>;

export const incidentCalls = (
  incidents: Incidents,
): Calls<'connectivity' | 'suspect' | 'trouble' | 'check'> => ({
  async connectivity({ online }) {
    incidents.hearOfNetwork(online);
    await incidents.monitor.hint();
  },
  suspect: () => incidents.monitor.suspect(),
  async trouble() {
    await incidents.investigate();
  },
  check: () => incidents.monitor.check(),
});

export const sessionCalls = (
  documents: Documents,
  endings: Endings,
  signOuts: SignOuts,
): Calls<'leave' | 'signOut'> => ({
  leave(_, { id }) {
    const document = documents.get(id);
    if (document) endings.left(document);
  },
  signOut: () => signOuts.begin(),
});

export const copyCalls = (
  owner: Owner,
  copies: Copies,
  saver: Saver,
  documents: Documents,
  incidents: Incidents,
): Calls<'addAssets' | 'clear' | 'saved' | 'vouch'> => ({
  async addAssets(assets, { id }) {
    const document = documents.get(id);
    if (document && !incidents.down) await saver.laterAssets(document, assets);
  },
  async clear() {
    owner.hear({ is: 'cleared' });
    await copies.erasing;
  },
  async saved(_, { id }) {
    const shown = documents.get(id)?.shown;
    const pages = await copies.listPages(shown?.kind === 'fallback' ? owner.user : shown?.user);
    return pages.map(({ href, title, savedAt }) => ({ url: href, title, savedAt }));
  },
  async vouch({ cookies, url }) {
    if (await owner.sessionLasts()) return false;
    owner.seeCookie(sessionIn(cookies));
    return !!(await copies.findPage(url, owner.user));
  },
});

export const viewCalls = (
  owner: Owner,
  documents: Documents,
  inquiry: Inquiry,
  views: Views,
  fallback: Fallback,
): Calls<'save'> => ({
  async save(description, client) {
    const document = documents.get(client.id);
    // The page may itself have raised a doubt, and is saved if that is settled its way.
    if (!owner.trusted) await inquiry.review();
    await Promise.all([document && views.save(client, document, description), fallback.renew(client)]);
  },
});

export const timedCalls = (
  site: Site,
  owner: Owner,
  copies: Copies,
  documents: Documents,
  incidents: Incidents,
  preloader: Preloader,
): Calls<'refresh' | 'wake'> => ({
  async refresh(_, { id }) {
    const shown = documents.get(id)?.shown;
    if (shown && owner.is(shown.user)) await preloader.refresh(shown.tenant);
  },
  async wake({ visible, online }, { id }) {
    const isLive = documents.get(id)?.shown?.kind === 'live';
    incidents.hearOfNetwork(online);
    if (visible) owner.hear({ is: 'back on the site' });
    if (visible || preloader.wakeAt(false) <= Date.now()) preloader.wake();
    copies.eraseOld();
    void copies.store.removeOlderThan(Date.now() - site.maxAge);
    await Promise.all([incidents.monitor.wake(visible), isLive && incidents.monitor.proveProbe()]);
  },
});
