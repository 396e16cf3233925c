import { Channel, type Handlers } from '../core/channel.js';
import { sealDatabases, storageName } from '../core/database.js';
import { NORMAL } from '../core/incident.js';
import type { MonitorRecord } from '../core/monitor.js';
import type { PageCalls, Snapshot, WorkerCalls } from '../core/protocol.js';
import { defaultSettings, type Settings } from '../core/settings.js';
import { StateStore } from '../core/state-store.js';
import { HOUR, SECOND, within } from '../core/time.js';
import { urlKey } from '../core/url-key.js';
import { CopyStore } from './copy-store.js';
import { HttpCachedAssets } from './http-cached-assets.js';
import { IncidentManager } from './incident-manager.js';
import { Owner, type OwnerRecord } from './owner.js';
import { Plans, type StoredPlans } from './preload-plans.js';
import { Preloader } from './preloader.js';
import { retire } from './retire.js';
import { SignOut } from './sign-out.js';
import { ExpectedForms } from './submissions/expected-forms.js';
import { Outcomes, type OutcomeRecord } from './submissions/outcomes.js';
import { Trails } from './submissions/trails.js';
import type { TabFacts } from './tab.js';
import { Tabs } from './tabs.js';

interface Configuration {
  settings: Settings;
  language: string;
}

interface StoredState extends StoredPlans {
  configuration: Configuration;
  monitor: MonitorRecord;
  owner: OwnerRecord;
  submissions: OutcomeRecord[];
  setbacks: number;
  tabs: Record<string, TabFacts>;
}

/** How long a request waits for hung storage before it goes to the network. */
export const STORAGE_PATIENCE = SECOND / 2;

/** The worker's parts, and the state that they share. A restart is a new instance over the same storage. */
export class Kit {
  configuration: Configuration | undefined;
  retirement: Promise<void> | undefined;
  /** See `Snapshot`. */
  #setbacks = 0;
  /** False until the stored state has been read, or has proved unreadable. */
  isLoaded = false;
  readonly loaded: Promise<void>;
  /** The same, but it does not outwait hung storage. */
  readonly loadedOrLate: Promise<unknown>;
  readonly store: StateStore<StoredState>;
  /** The owner's copies. */
  readonly copies: CopyStore;
  /** The site's fallback page, fetched without credentials, which belongs to nobody. */
  readonly commons: CopyStore;
  readonly httpCached: HttpCachedAssets;
  /** How each asset was sought for a live page, in vain. Trying the same again would only cost requests. */
  readonly fruitless = new Map<string, 'in the HTTP cache' | 'on the server'>();
  readonly incidents: IncidentManager;
  readonly owner: Owner;
  readonly plans = new Plans((name, value) => this.store.save(name, value as StoredState[typeof name]));
  readonly preloader = new Preloader(this);
  readonly signOut = new SignOut(this);
  readonly tabs = new Tabs((facts) => this.store.save('tabs', facts));
  readonly expectedForms = new ExpectedForms();
  readonly outcomes = new Outcomes((records) => {
    if (!this.dormant) this.store.save('submissions', records);
    void this.publish();
  });
  readonly trails = new Trails(this.outcomes, (client, news) =>
    this.channel.ask(client, 'submission', news, STORAGE_PATIENCE),
  );
  readonly channel: Channel<PageCalls, WorkerCalls, Client>;
  readonly #defaults: Settings;

  constructor(scope: string, handlers: (kit: Kit) => Handlers<WorkerCalls, Client>) {
    this.#defaults = defaultSettings(location.href, scope);
    this.store = new StateStore(scope);
    this.copies = new CopyStore(`${storageName(scope)}:copies`);
    this.commons = new CopyStore(`${storageName(scope)}:commons`);
    this.httpCached = new HttpCachedAssets(this.copies);
    this.incidents = new IncidentManager(
      () => this.settings,
      (record) => {
        if (record.disabled) return void this.retire(true);
        if (this.configuration) this.store.save('monitor', record);
        this.preloader.review();
        void this.publish();
      },
    );
    this.owner = new Owner({
      changed: (record) => {
        this.store.save('owner', record);
        this.preloader.review();
        void this.publish();
      },
      wipe: (sameOwner) => {
        this.preloader.stop();
        this.plans.reset(sameOwner);
        this.fruitless.clear();
        return this.copies.wipe();
      },
      hasOpenTab: async (user) => (await this.tabs.present()).some(([, { facts }]) => facts?.user === user),
    });
    this.channel = new Channel(handlers(this), async (client) => {
      await this.loaded;
      await (this.retirement ?? within(STORAGE_PATIENCE, this.store.written));
      this.inform(client);
    });
    this.loaded = this.#load();
    this.loadedOrLate = within(STORAGE_PATIENCE, this.loaded);
  }

  get settings(): Settings {
    return this.configuration?.settings ?? this.#defaults;
  }

  /** Switched off, or not yet told of any site: either way it leaves every request alone. */
  get dormant(): boolean {
    return !!this.retirement || (this.isLoaded && !this.configuration);
  }

  /** Whether a page is one that the kit looks after, which those of a disabled tenant are not. */
  looksAfter({ tenant }: { tenant: string }): boolean {
    return !this.plans.of(tenant)?.disabled;
  }

  /** How long a copy lives. */
  get maxAge(): number {
    return this.settings.maxAge ?? 24 * HOUR;
  }

  /** Also false far in the future, so that setting the clock back cannot keep a copy alive. */
  isFresh({ savedAt }: { savedAt: number }): boolean {
    return Math.abs(Date.now() - savedAt) < this.maxAge;
  }

  keyOf(href: string): string {
    return urlKey(href, this.settings.ignoreParams);
  }

  /** A page of another release may lack some settings. */
  configure({ settings, language }: Configuration): void {
    const configuration = { settings: { ...this.#defaults, ...settings }, language };
    if (JSON.stringify(configuration) === JSON.stringify(this.configuration)) return;
    this.configuration = configuration;
    this.store.save('configuration', configuration);
  }

  retire(byStatus: boolean): Promise<void> {
    return (this.retirement ??= (async () => {
      // This also lets a write that is under way end before its cache is deleted.
      const drained = Promise.all([this.owner.wipe({}), this.commons.wipe()]);
      await within(SECOND, drained);
      sealDatabases();
      await retire(byStatus);
    })());
  }

  noteSetback(): void {
    this.store.save('setbacks', ++this.#setbacks);
  }

  inform(client: Client): void {
    if (!this.retirement) this.channel.tell(client, 'snapshot', this.#snapshotFor(client.id));
  }

  async publish(): Promise<void> {
    for (const [client] of await this.tabs.present()) this.inform(client);
  }

  #snapshotFor(id: string): Snapshot {
    const tab = this.tabs.get(id);
    const { monitor, down } = this.incidents;
    const { user, withheld, signedOutAt } = this.owner.record;
    const facts = tab?.facts;
    if (facts && !this.looksAfter(facts))
      return { incident: NORMAL, wakeAt: Infinity, disabled: true, signedOutAt };
    if (facts?.dataSavedAt && !down) {
      facts.dataSavedAt = undefined;
      this.tabs.save();
    }
    // A template with no tenant gets the newest data, which is the latest tenant's.
    const tenant = (facts?.copy && !facts.tenant ? this.plans.all[0] : facts)?.tenant ?? '';
    return {
      incident: monitor.incident,
      wakeAt: Math.min(monitor.wakeAt, this.preloader.wakeAt(true)),
      hiddenWakeAt: Math.min(monitor.hiddenWakeAt, this.preloader.wakeAt(false)),
      user: facts?.user,
      preloadedAt: facts && this.owner.is(facts.user) ? this.plans.progressOf(tenant).preloadedAt : undefined,
      problem: monitor.record.problem,
      known: !!facts,
      dataSavedAt: facts?.dataSavedAt,
      orphaned: !!facts?.user && facts.user !== user,
      withheld,
      signedOutAt,
      signOutUrl: tab?.signOutUrl,
      outcomes: this.outcomes.byId,
      answers: this.trails.to(id)?.submission.id,
      setbacks: this.#setbacks,
    };
  }

  async #load(): Promise<void> {
    const { configuration, monitor, owner, tabs, submissions, setbacks, ...plans } = await this.store.load();
    this.configuration = configuration && {
      ...configuration,
      settings: { ...this.#defaults, ...configuration.settings },
    };
    if (monitor) this.incidents.monitor.record = monitor;
    this.outcomes.restore(submissions ?? []);
    this.#setbacks = setbacks ?? 0;
    this.plans.restore(plans);
    this.owner.restore(owner ?? {});
    this.tabs.restore(tabs ?? {});
    this.isLoaded = true;
  }
}
