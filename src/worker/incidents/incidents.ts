import { TypedEventTarget } from 'typescript-event-target';
import { probe } from '../../core/checks.js';
import { isDetected } from '../../core/incident.js';
import { liveMonitor } from '../../core/live-monitor.js';
import type { Monitor, MonitorRecord } from '../../core/monitor.js';
import type { Settings } from '../../core/settings.js';
import { SECOND, within } from '../../core/time.js';

/** The one authority on incidents. It turns what happens to requests into evidence for the monitor. */
export class Incidents extends TypedEventTarget<{ change: Event }> {
  readonly monitor: Monitor;
  /** What a page last said of the network. A worker gets no `online` events of its own. */
  #pageOnline = true;
  readonly #settings: () => Settings;

  constructor(settings: () => Settings, store: (record: MonitorRecord) => void) {
    super();
    this.#settings = settings;
    this.monitor = liveMonitor({
      settings,
      online: () => navigator.onLine && this.#pageOnline,
      changed: (record) => {
        store(record);
        this.dispatchTypedEvent('change', new Event('change'));
      },
    });
  }

  restore(record: MonitorRecord | undefined): void {
    if (record) this.monitor.record = record;
  }

  hearOfNetwork(online: boolean): void {
    this.#pageOnline = online;
  }

  /** Whether the server itself has been seen to fail. In a declared incident it may still work. */
  get failing(): boolean {
    const { incident } = this.monitor;
    return incident.phase === 'incident' && isDetected(incident);
  }

  /** A quick look before a request that the worker cannot watch. Silence counts against the server only in an incident. */
  async seemsToAnswer(): Promise<boolean> {
    if (this.failing && !this.monitor.stale) return false;
    if (this.monitor.incident.phase === 'incident')
      return !!(await within(SECOND / 2, probe(this.#settings())));
    await within(SECOND / 2, this.monitor.hint());
    return !this.failing;
  }

  /** Whether copies come first. */
  get down(): boolean {
    return this.monitor.incident.phase !== 'normal';
  }

  /** The same, after making sure of an incident that nobody has watched for a while. */
  async stillDown(): Promise<boolean> {
    const { monitor } = this;
    if (monitor.stale) await monitor.reconfirm();
    // No page was open to probe. A server that is back answers quickly.
    else if (monitor.probeIsDue) await within(SECOND / 4, monitor.wake());
    return this.down;
  }

  /** After a failure: resolves as soon as it is known whether there is an outage. */
  async investigate(): Promise<boolean> {
    await this.untilIncident(Promise.all([this.monitor.suspect(), this.monitor.trouble()]));
    return this.down;
  }

  /** The result of `work`, or `undefined` as soon as there is an incident. */
  untilIncident<T>(work: Promise<T>): Promise<T | undefined> {
    return new Promise((resolve) => {
      const finish = (result?: T): void => {
        this.removeEventListener('change', look);
        resolve(result);
      };
      const look = (): void => {
        if (this.monitor.record.incident.phase === 'incident') finish();
      };
      this.addEventListener('change', look);
      look();
      void work.then(finish);
    });
  }

  /**
   * Waits for a response, and looks into silence meanwhile. Gives `undefined` once there is an
   * incident, or at `timeout` unless the probe has shown that the server is only slow.
   */
  async watch(attempt: Promise<Response>): Promise<Response | undefined> {
    const { timeout } = this.#settings();
    const step = Math.min(SECOND / 2, timeout / 4);
    const quick = await within(step, attempt);
    if (quick) return quick;

    const outcome = this.untilIncident(attempt).then((response) => ({ response }));
    void this.monitor.suspect();
    let settled = await within(step, outcome);
    if (!settled) {
      const probed = { answered: false };
      const patience = timeout - 2 * step + this.monitor.probeWait;
      void this.monitor.trouble().then((answered) => (probed.answered = answered));
      settled = await within(patience, outcome);
      if (probed.answered) settled = await outcome;
    }
    return settled?.response;
  }
}
