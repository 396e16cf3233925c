import { Channel, type Handlers } from '../core/channel.js';
import { sealDatabases } from '../core/database.js';
import type { MonitorRecord } from '../core/monitor.js';
import type { WorkerCalls } from '../core/protocol.js';
import { StateStore } from '../core/state-store.js';
import { SECOND, within } from '../core/time.js';
import { wipeDrafts } from '../core/wipe-storage.js';
import { Copies } from './copies/copies.js';
import { Saver } from './copies/saver.js';
import { Documents, type StoredDocuments } from './documents/documents.js';
import { Fallback } from './fallback/fallback.js';
import { Incidents } from './incidents/incidents.js';
import { Announcements } from './messages/announcements.js';
import { copyCalls, incidentCalls, sessionCalls, timedCalls, viewCalls } from './messages/calls.js';
import { Snapshots } from './messages/snapshots.js';
import { Views } from './messages/views.js';
import { Owner } from './owner/owner.js';
import type { Ownership } from './owner/ownership.js';
import { PATIENCE } from './platform/scope.js';
import { Items } from './preload/item.js';
import { Plans, type StoredPlans } from './preload/plans.js';
import { Preloader } from './preload/preloader.js';
import { AssetRequests } from './requests/assets.js';
import { DataRequests } from './requests/data.js';
import { Exchanges } from './requests/exchange.js';
import { PageRequests } from './requests/pages.js';
import { Requests } from './requests/requests.js';
import { SignOutRequests } from './requests/sign-outs.js';
import { StandIns } from './requests/stand-ins.js';
import { WriteWatcher } from './requests/write-watcher.js';
import { WriteRequests } from './requests/writes.js';
import { Endings } from './session/endings.js';
import { Inquiry } from './session/inquiry.js';
import { SignOuts } from './session/sign-outs.js';
import { retire } from './site/retire.js';
import { Site, type Configuration } from './site/site.js';
import { ExpectedForms } from './submissions/expected-forms.js';
import { Outcomes, type OutcomeRecord } from './submissions/outcomes.js';
import { Trails } from './submissions/trails.js';

interface StoredState extends StoredPlans {
  configuration: Configuration;
  monitor: MonitorRecord;
  owner: Ownership;
  submissions: OutcomeRecord[];
  setbacks: number;
  tabs: StoredDocuments;
}

/** One life of the worker. A restart is a new one over the same storage. */
export interface Life {
  answer(event: FetchEvent): Promise<Response> | undefined;
  receive(data: unknown, client: Client): Promise<void>;
  retirement(): Promise<void> | undefined;
}

/** Makes each part from those before it. What must reach a later part goes through the functions at the end. */
export function wire(scope: string): Life {
  const state = new StateStore<StoredState>(scope);
  const site = new Site(scope, load(), (configuration) => state.save('configuration', configuration));
  const incidents = new Incidents(() => site.settings, incidentChanged);
  const documents = new Documents(new Channel(), (stored) => state.save('tabs', stored));
  const owner = new Owner(ownerChanged, (user) => documents.anyOf(user));
  const plans = new Plans((name, value) => state.save(name, value as StoredState[typeof name]));
  const copies = new Copies(scope, site, owner);
  const saver = new Saver(site, copies, plans, () => state.flush());

  const inquiry = new Inquiry(site, owner, copies, documents, incidents);
  const signOuts = new SignOuts(site, owner, copies, documents, incidents);
  const endings = new Endings(owner, documents, incidents);
  const expected = new ExpectedForms();
  const outcomes = new Outcomes(outcomesChanged, (count) => state.save('setbacks', count));
  const trails = new Trails(outcomes, (client, news) =>
    documents.channel.ask(client, 'submission', news, PATIENCE),
  );
  const items = new Items(site, owner, copies, saver, plans, documents, incidents, inquiry);
  const preloader = new Preloader(plans, items, owner, incidents, documents, publish);
  const fallback = new Fallback(site, owner, copies, documents, incidents);

  const snapshots = new Snapshots(site, owner, documents, incidents, plans, trails, wakeAt);
  const views = new Views(site, owner, copies, saver, documents, incidents);
  const announcements = new Announcements(
    site,
    owner,
    copies,
    documents,
    incidents,
    plans,
    trails,
    endings,
    stopRun,
  );

  const exchanges = new Exchanges(site, owner, copies);
  const standIns = new StandIns(site, owner, copies, plans, documents, incidents, endings, trails, fallback);
  const watcher = new WriteWatcher(site, owner, documents, incidents, trails, endings, signOuts);
  const signOut = new SignOutRequests(site, signOuts, documents, incidents);
  const requests = new Requests(site, documents, incidents, plans, expected, trails, signOuts, endings, {
    page: new PageRequests(site, owner, incidents, exchanges, standIns, endings, outcomes),
    data: new DataRequests(site, copies, saver, incidents, exchanges, endings, snapshots),
    asset: new AssetRequests(site, owner, copies, incidents, exchanges),
    write: new WriteRequests(site, documents, incidents, expected, trails, signOuts, signOut, watcher),
    signOut,
  });

  const calls: Handlers<WorkerCalls, Client> = {
    ...incidentCalls(incidents),
    ...sessionCalls(documents, endings, signOuts),
    ...copyCalls(owner, copies, saver, documents, incidents),
    ...viewCalls(owner, documents, inquiry, views, fallback),
    ...timedCalls(site, owner, copies, documents, incidents, preloader),
    ping: () => undefined,
    announce: (page, client) => announcements.hear(page, client),
    expectForm: (form, client) => expected.add(form, client),
    retire: () => switchOff(false),
  };

  async function receive(data: unknown, client: Client): Promise<void> {
    // The form's request is close behind, and must be answered or left at once.
    if ((data as { type?: unknown } | null)?.type !== 'expectForm') await site.loaded;
    // In a dormant worker any other call would bring storage back.
    const { retire, announce, signOut } = calls;
    const heeded = site.retirement ? { retire } : site.dormant ? { retire, announce, signOut } : calls;
    await documents.channel.receive(data, client, heeded, async () => {
      await site.loaded;
      await (site.retirement ?? within(PATIENCE, state.written));
      snapshots.inform(client);
    });
    // What the message has started keeps the worker running.
    await Promise.all([preloader.idle, site.retirement, inquiry.review()]);
  }

  async function load(): Promise<Configuration | undefined> {
    const stored = await state.load();
    incidents.restore(stored.monitor);
    outcomes.restore(stored.submissions, stored.setbacks);
    plans.restore(stored);
    owner.restore(stored.owner);
    documents.restore(stored.tabs ?? {});
    // An earlier worker may have left these undone.
    copies.eraseOld();
    void site.loaded.then(() => inquiry.review());
    return stored.configuration;
  }

  function publish(): Promise<void> {
    return snapshots.publish();
  }

  function stopRun(): Promise<void> {
    preloader.stop();
    return publish();
  }

  function wakeAt(visible: boolean): number {
    return Math.min(preloader.wakeAt(visible), inquiry.wakeAt);
  }

  function changed(): void {
    preloader.review();
    void inquiry.review();
    void publish();
  }

  function incidentChanged(record: MonitorRecord): void {
    if (record.disabled) return void switchOff(true);
    if (site.isConfigured) state.save('monitor', record);
    changed();
  }

  function ownerChanged(now: Ownership, before: Ownership): void {
    state.save('owner', now);
    if (now.signedOutAt !== before.signedOutAt) void wipeDrafts(scope);
    if (now.epoch !== before.epoch) {
      preloader.stop();
      plans.reset(now.user === before.user);
      copies.eraseOld();
    }
    changed();
  }

  function outcomesChanged(records: OutcomeRecord[]): void {
    if (!site.dormant) state.save('submissions', records);
    void publish();
  }

  function switchOff(byStatus: boolean): Promise<void> {
    return site.retire(async () => {
      // A write that is under way ends before its cache is deleted.
      await within(SECOND, Promise.all([copies.store.close(), copies.shared.close()]));
      sealDatabases();
      owner.hear({ is: 'owner gone' });
      await retire(byStatus);
    });
  }

  return { answer: (event) => requests.answer(event), receive, retirement: () => site.retirement };
}
