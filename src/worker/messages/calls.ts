import type { Handlers } from '../../core/channel.js';
import { missingFrom } from '../../core/later-file.js';
import type { WorkerCalls } from '../../core/protocol.js';
import { sessionIn } from '../../core/session-cookie.js';
import { within } from '../../core/time.js';
import { listed } from '../copies/catalogue.js';
import * as copies from '../copies/copies.js';
import { saveLaterAssets } from '../copies/save-page.js';
import { allAnswered, channel } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import { renewFallback } from '../fallback/fallback.js';
import { hearOfNetwork, investigate, isDown, monitor } from '../incidents/incidents.js';
import { insist } from '../incidents/insistence.js';
import { followIncident, switched } from '../incidents/navigation-preload.js';
import * as owner from '../owner/owner.js';
import { PATIENCE } from '../platform/scope.js';
import { state } from '../platform/state.js';
import { addLinks } from '../preload/links.js';
import * as preloader from '../preload/preloader.js';
import { search } from '../search/search.js';
import { hasDrafts } from '../session/drafts.js';
import * as endings from '../session/endings.js';
import * as inquiry from '../session/inquiry.js';
import * as signOuts from '../session/sign-outs.js';
import { switchOff } from '../session/switch-off.js';
import { keepLaterPart } from '../site/later-parts.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { renewTexts, translationsFor } from '../site/texts.js';
import { expectForm } from '../submissions/expected-forms.js';
import { hearAnnouncement } from './announcements.js';
import { inform } from './snapshots.js';
import { areUnsaved } from './unsaved.js';
import { saveView } from './views.js';

/** Whose copies a page may be told of. The fallback page names nobody, and stands for one of the owner's. */
function readerAt({ id }: Client): string | undefined {
  const shown = documents.get(id)?.shown;
  return shown?.kind === 'fallback' ? owner.state.user : shown?.user;
}

const calls: Handlers<Omit<WorkerCalls, 'ping'>, Client> = {
  announce: hearAnnouncement,
  expectForm,
  hasDrafts,
  async keepLater(places, client) {
    if (!isDown() && !(await keepLaterPart(places))) channel.tell(client, 'problem', missingFrom(places));
  },
  signOut: () => signOuts.begin(),
  retire: () => switchOff(false),
  suspect: () => monitor.suspect(),
  check: () => monitor.check(),
  insist: (_, { id }) => insist(id),
  async act() {
    monitor.act();
    await monitor.wake();
  },
  async trouble(request, { id }) {
    if (!request || !documents.get(id)?.fetches.giveUp(request)) await investigate();
  },
  async connectivity({ online }) {
    hearOfNetwork(online);
    await monitor.hint();
  },
  leave(_, { id }) {
    const document = documents.get(id);
    if (document) endings.left(document);
  },
  async save(view, client) {
    const document = documents.get(client.id);
    // Word of the form's end raises a doubt, which would outdate what the server is about to say.
    if (view.visit?.afterForm) await within(PATIENCE, allAnswered(client));
    // The page may itself have raised a doubt, and is saved if that is settled its way.
    if (!owner.isTrusted()) await inquiry.review();
    const [identity] = await Promise.all([
      document && saveView(client, document, view),
      renewFallback(client),
    ]);
    return identity;
  },
  async addAssets(assets, { id }) {
    const document = documents.get(id);
    if (document && !isDown()) await saveLaterAssets(document, assets);
  },
  async clear() {
    owner.hear({ is: 'cleared' });
    await copies.erasing;
  },
  async addLinks(found, client) {
    const shown = documents.get(client.id)?.shown;
    if (shown?.kind !== 'live' || !plans.looksAfter(shown)) return;
    const advice = await addLinks(found, shown.user, shown.tenant);
    if (advice) channel.tell(client, 'advice', advice);
    preloader.wake();
  },
  texts: translationsFor,
  saved: async (_, client) =>
    (await listed(readerAt(client))).map(({ url, title, savedAt }) => ({ url, title, savedAt })),
  search: (words, client) => search(words, readerAt(client)),
  areUnsaved: (urls, client) =>
    areUnsaved(urls, readerAt(client), documents.get(client.id)?.shown?.tenant ?? ''),
  async vouch({ cookies, url }) {
    if (await owner.sessionLasts()) return false;
    owner.seeCookie(sessionIn(cookies));
    return !!(await copies.findPage(url, owner.state.user));
  },
  async refresh(_, { id }) {
    const shown = documents.get(id)?.shown;
    if (shown && owner.is(shown.user)) await preloader.refresh(shown.tenant);
  },
  async wake({ visible, online }, { id }) {
    const isLive = documents.get(id)?.shown?.kind === 'live';
    hearOfNetwork(online);
    if (visible) owner.hear({ is: 'back on the site' });
    if (visible || preloader.wakeAt(false) <= Date.now()) preloader.wake();
    // A wipe may have been left undone.
    copies.followOwner();
    void copies.store.removeOlderThan(Date.now() - site.maxAge());
    await Promise.all([
      monitor.wake(visible),
      isLive && monitor.proveProbe(),
      isLive && !isDown() && renewTexts(),
    ]);
  },
};

/** Where every message from a page starts. */
export async function receive(data: unknown, client: Client): Promise<void> {
  // The form's request is close behind, and must be answered or left at once.
  if ((data as { type?: unknown } | null)?.type !== 'expectForm') await site.loaded;
  // In a dormant worker any other call would bring storage back.
  const { retire, announce, signOut, texts } = calls;
  const heeded = site.retirement
    ? { retire, texts }
    : site.isDormant()
      ? { retire, texts, announce, signOut }
      : calls;
  await channel.receive(data, client, heeded, async () => {
    await site.loaded;
    followIncident();
    await (site.retirement ?? within(PATIENCE, Promise.all([state.written, switched])));
    inform(client);
  });
  // What the message has started keeps the worker running.
  await Promise.all([preloader.idle, site.retirement, inquiry.review()]);
}
