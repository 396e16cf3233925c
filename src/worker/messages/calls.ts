import type { Handlers } from '../../core/channel.js';
import type { WorkerCalls } from '../../core/protocol.js';
import { sessionIn } from '../../core/session-cookie.js';
import type { Copies } from '../copies/copies.js';
import type { Saver } from '../copies/saver.js';
import type { Documents } from '../documents/documents.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import type { Endings } from '../session/endings.js';
import type { SignOuts } from '../session/sign-outs.js';

// What the worker does when a page calls, by what it concerns. The rest is in `wiring.ts`.

type Calls<Name extends keyof WorkerCalls> = Pick<Handlers<WorkerCalls, Client>, Name>;

export const incidentCalls = (
  incidents: Incidents,
): Calls<'connectivity' | 'suspect' | 'trouble' | 'check'> => ({
  async connectivity({ online }) {
    incidents.hearOfNetwork(online);
    await incidents.monitor.hint();
  },
  suspect: () => incidents.monitor.suspect(),
  trouble: async () => void (await incidents.investigate()),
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
  signOut: (how) => signOuts.expect(!!how?.byForm),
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
