import { storageName } from '../core/database.js';
import { liveMonitor } from '../core/live-monitor.js';
import type { Monitor, MonitorRecord } from '../core/monitor.js';
import type { Snapshot } from '../core/protocol.js';
import type { Settings } from '../core/settings.js';
import { StateStore } from '../core/state-store.js';
import { SECOND, sleep, within } from '../core/time.js';

/** Runs the worker's monitor in the page, where there is no worker. Tabs share its record, and so its checks. */
export class LocalAuthority {
  readonly #monitor: Monitor;
  readonly #loaded: Promise<void>;
  readonly #publish: () => void;

  constructor(settings: () => Settings, onSnapshot: (snapshot: Snapshot) => void, signal: AbortSignal) {
    const { scope, statusUrl } = settings();
    const store = new StateStore<{ 'page-monitor': MonitorRecord }>(scope);
    const otherTabs = new BroadcastChannel(storageName(scope));
    const monitor = (this.#monitor = liveMonitor({
      settings,
      online: () => navigator.onLine,
      changed: (record) => {
        if (signal.aborted) return;
        store.save('page-monitor', record);
        otherTabs.postMessage(record);
        this.#publish();
      },
    }));
    this.#publish = () =>
      onSnapshot({
        incident: monitor.incident,
        wakeAt: monitor.wakeAt,
        hiddenWakeAt: monitor.incident.until,
        problem: monitor.record.problem,
      });
    const adopt = (record: MonitorRecord | undefined): void => {
      if (record && record.polledUrl === statusUrl) monitor.record = record;
    };
    otherTabs.onmessage = ({ data }: MessageEvent<MonitorRecord>) => {
      adopt(data);
      this.#publish();
    };
    signal.addEventListener('abort', () => otherTabs.close());
    this.#loaded = within(SECOND, store.load()).then((stored) => adopt(stored?.['page-monitor']));
  }

  /** Does what the worker would do for this call. Those about copies have nothing to do here. */
  async call(name: string): Promise<undefined> {
    await this.#loaded;
    const monitor = this.#monitor;
    if (name === 'wake' && !document.hidden) {
      // Tabs wake at the same deadline. The first to move tells the others that the check is made.
      if (monitor.record.polledAt) await sleep((Math.random() * SECOND) / 5);
      await Promise.all([monitor.wake(), monitor.proveProbe()]);
    }
    if (name === 'check') await monitor.check();
    if (name === 'connectivity') await monitor.hint();
    if (name === 'suspect') await monitor.suspect();
    if (name === 'trouble') await Promise.all([monitor.suspect(), monitor.trouble()]);
    this.#publish();
  }
}
