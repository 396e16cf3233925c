import type { StatusCheck } from '../../core/checks.js';
import { storageName } from '../../core/database.js';
import { liveMonitor } from '../../core/live-monitor.js';
import type { Monitor, MonitorRecord } from '../../core/monitor.js';
import type { Snapshot } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { StateStore } from '../../core/state-store.js';
import { SECOND, sleep, within } from '../../core/time.js';
import { wipeStorage } from '../../core/wipe-storage.js';

/** Runs the worker's monitor in the page, where there is no worker. Tabs share its record, and so its checks. */
export class LocalAuthority {
  readonly #monitor: Monitor;
  readonly #loaded: Promise<void>;
  readonly #otherTabs: BroadcastChannel;
  #onSnapshot: ((snapshot: Snapshot) => void) | undefined;

  constructor(
    settings: () => Settings,
    onSnapshot: (snapshot: Snapshot) => void,
    known: { disabled: boolean; first: StatusCheck | undefined },
  ) {
    const { scope, statusUrl } = settings();
    const store = new StateStore<{ 'page-monitor': MonitorRecord }>(scope);
    let stored = !known.disabled;
    this.#onSnapshot = onSnapshot;
    this.#otherTabs = new BroadcastChannel(storageName(scope));
    const monitor = (this.#monitor = liveMonitor({
      settings,
      online: () => navigator.onLine,
      changed: (record) => {
        if (!this.#onSnapshot) return;
        if (!record.disabled) store.save('page-monitor', record);
        else if (stored) void wipeStorage(scope);
        stored = !record.disabled;
        this.#otherTabs.postMessage(record);
        this.#publish();
      },
    }));
    monitor.record = { ...monitor.record, disabled: known.disabled };
    const adopt = (record: MonitorRecord | undefined): void => {
      if (record && record.polledUrl === statusUrl) monitor.record = record;
    };
    this.#otherTabs.onmessage = ({ data }: MessageEvent<MonitorRecord>) => {
      adopt(data);
      this.#publish();
    };
    this.#loaded = within(SECOND, store.load()).then((records) => {
      if (!known.disabled) adopt(records?.['page-monitor']);
      if (known.first) monitor.hear(known.first);
    });
  }

  /** Does what the worker would do for this call. Those about copies have nothing to do here. */
  async call(name: string): Promise<undefined> {
    await this.#loaded;
    const monitor = this.#monitor;
    if (name === 'act') monitor.act();
    if (name === 'wake' || name === 'act') {
      // Tabs wake at the same deadline. The first to move tells the others that the check is made.
      if (monitor.record.polledAt) await sleep((Math.random() * SECOND) / 5);
      await Promise.all([monitor.wake(!document.hidden), monitor.proveProbe()]);
    }
    if (name === 'check') await monitor.check();
    if (!monitor.record.disabled) {
      if (name === 'connectivity') await monitor.hint();
      if (name === 'suspect') await monitor.suspect();
      if (name === 'trouble') await Promise.all([monitor.suspect(), monitor.trouble()]);
    }
    this.#publish();
  }

  stop(): void {
    this.#onSnapshot = undefined;
    this.#otherTabs.close();
  }

  #publish(): void {
    const { incident, wakeAt, hiddenWakeAt, record } = this.#monitor;
    this.#onSnapshot?.({
      incident,
      wakeAt,
      hiddenWakeAt,
      problem: record.problem,
      disabled: record.disabled,
    });
  }
}
