import { probe } from '../../core/checks.js';
import { isDetected } from '../../core/incident.js';
import { liveMonitor } from '../../core/live-monitor.js';
import { NO_RECORD, type MonitorRecord } from '../../core/monitor.js';
import { SECOND, within } from '../../core/time.js';
import { changed, changes } from '../platform/changes.js';
import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';

// The one authority on incidents. It turns what happens to requests into evidence for the monitor.

/** What a page last said of the network. A worker gets no `online` events of its own. */
let pageOnline = true;

export const monitor = liveMonitor({
  settings: () => site.settings,
  online: () => navigator.onLine && pageOnline,
  changed(record) {
    if (site.isConfigured && !record.disabled) store(record);
    changed('incident');
  },
});

const store = lasting<MonitorRecord>('monitor', (stored = NO_RECORD): void => void (monitor.record = stored));

export function hearOfNetwork(online: boolean): void {
  pageOnline = online;
}

/** Whether copies come first. */
export const isDown = (): boolean => monitor.incident.phase !== 'normal';

/** The same, after making sure of an incident that nobody has watched for a while. */
export async function stillDown(): Promise<boolean> {
  if (monitor.stale) await monitor.reconfirm();
  // No page was open to probe. A server that is back answers quickly.
  else if (monitor.probeIsDue) await within(SECOND / 4, monitor.wake());
  return isDown();
}

/** Whether the server itself has been seen to fail. In a declared incident it may still work. */
export const isFailing = (): boolean => isDetected(monitor.incident);

/** A quick look before a request that the worker cannot watch. Silence counts against the server only in an incident. */
export async function seemsToAnswer(): Promise<boolean> {
  if (isFailing() && !monitor.stale) return false;
  if (monitor.incident.phase === 'incident') return !!(await within(SECOND / 2, probe(site.settings)));
  await within(SECOND / 2, monitor.hint());
  return !isFailing();
}

/** After a failure: resolves as soon as it is known whether there is an outage. */
export async function investigate(): Promise<boolean> {
  await untilIncident(Promise.all([monitor.suspect(), monitor.trouble()]));
  return isDown();
}

/** The result of `work`, or `undefined` as soon as there is an incident. */
export function untilIncident<T>(work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const finish = (result?: T): void => {
      changes.removeEventListener('incident', look);
      resolve(result);
    };
    const look = (): void => {
      if (monitor.record.incident.phase === 'incident') finish();
    };
    changes.addEventListener('incident', look);
    look();
    void work.then(finish);
  });
}

/**
 * Waits for a response, and looks into silence meanwhile. Gives `undefined` once there is an
 * incident, or at `timeout` unless the probe has shown that the server is only slow.
 */
export async function watch(attempt: Promise<Response>): Promise<Response | undefined> {
  const { timeout } = site.settings;
  const step = Math.min(SECOND / 2, timeout / 4);
  const quick = await within(step, attempt);
  if (quick) return quick;

  const outcome = untilIncident(attempt).then((response) => ({ response }));
  void monitor.suspect();
  let settled = await within(step, outcome);
  if (!settled) {
    const probed = { answered: false };
    const patience = timeout - 2 * step + monitor.probeWait;
    void monitor.trouble().then((answered) => (probed.answered = answered));
    settled = await within(patience, outcome);
    if (probed.answered) settled = await outcome;
  }
  return settled?.response;
}
