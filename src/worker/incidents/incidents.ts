import { frontsOf, type Others } from '../../core/backend-checks.js';
import { checksum } from '../../core/checksum.js';
import { isDeclared, isDetected, isFailure } from '../../core/incident.js';
import { liveMonitor } from '../../core/live-monitor.js';
import { NO_RECORD, type Monitor, type MonitorRecord } from '../../core/monitor.js';
import { isError, replyOf, TOO_MANY_REQUESTS, type Reply } from '../../core/replies.js';
import { SECOND, within } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import { pageId } from '../copies/schema.js';
import { changed, changes } from '../platform/changes.js';
import { mayBeStatic } from '../platform/responses.js';
import { PATIENCE } from '../platform/scope.js';
import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';
import { EARLIEST, lateAfter, LATEST, paceAfter, type Pace } from './pace.js';
import { tryPage } from './trials.js';

// The one authority on incidents. It turns what happens to requests into evidence for the monitor.

/** What a page last said of the network. A worker gets no `online` events of its own. */
let pageOnline = true;

export const monitor: Monitor = liveMonitor({
  settings: () => site.settings,
  online: () => navigator.onLine && pageOnline,
  tryPage,
  changed(record) {
    if (site.isConfigured && !record.disabled) store(record);
    changed('incident');
  },
});

const store = lasting<MonitorRecord>('monitor', (stored = NO_RECORD): void => void (monitor.record = stored));

let pace: Pace = [];
const storePace = lasting<Pace>('pace', (stored = []): void => void (pace = stored));

function notePace(took: number): void {
  const before = pace;
  pace = paceAfter(before, took);
  if (String(pace) !== String(before) && site.isConfigured && !site.retirement) storePace(pace);
}

export function hearOfNetwork(online: boolean): void {
  pageOnline = online;
}

/** Whether copies come first. */
export const isDown = (): boolean => monitor.incident.phase !== 'normal';

/** The same, after making sure of an incident that nobody has watched for a while, or that the person runs into. */
export async function stillDown(byPerson = false): Promise<boolean> {
  const worthWaiting = monitor.probeIsDue || !monitor.incident.hangs;
  if (byPerson) monitor.act();
  if (monitor.stale) await monitor.reconfirm();
  // A server that is back answers quickly.
  else if (monitor.probeIsDue && worthWaiting) await within(SECOND / 4, monitor.wake());
  return isDown();
}

/** Whether asking would only cost the timeout. Nothing else checks that in a declared incident. */
export function isKnownToHang(): boolean {
  const { incident } = monitor;
  if (incident.hangs && isDeclared(incident)) void monitor.probeUnlessUnderWay();
  return !!incident.hangs;
}

/** Whether an answer is one of the outage's errors, and so is not for showing. */
export const explains = (response: Response): boolean =>
  isDown() && isFailure(monitor.incident, replyOf(response));

/** Whether the server itself has been seen to fail. In a declared incident it may still work. */
export const isFailing = (): boolean => isDetected(monitor.incident);

/** A quick look before a request that the worker cannot watch. Silence counts against the server only in an incident. */
export async function seemsToAnswer(): Promise<boolean> {
  if (isFailing() && !monitor.stale) return false;
  const wasDown = monitor.incident.phase === 'incident';
  const answers = await within(SECOND / 2, monitor.probe());
  return wasDown ? !!answers : !isFailing();
}

/** After a failure: resolves as soon as it is known whether there is an outage. */
export async function investigate(): Promise<boolean> {
  await untilIncident(Promise.all([monitor.suspect(), monitor.trouble()]));
  return isDown();
}

/** Only a page that has a copy is known to have worked. Resolves to whether this one has. */
export async function noteFailure(url: string, reply: Reply): Promise<boolean> {
  const key = site.keyOf(url);
  const worked = !!(await within(PATIENCE, copies.store.described(pageId(key))));
  if (worked || monitor.incident.phase === 'incident')
    monitor.see({ by: 'person', page: checksum(key), reply });
  return worked;
}

export function noteSuccess(request: Request, response: Response, took: number, insisted = false): void {
  const key = site.keyOf(request.url);
  const isStatic =
    !insisted && (frontsOf(site.settings).includes(checksum(key)) || mayBeStatic(request, response.headers));
  const slow = took > site.settings.timeout ? took : undefined;
  monitor.see(
    { by: 'person', page: checksum(key), reply: response.status, slow, static: isStatic },
    insisted,
  );
  notePace(took);
}

const tryOthersThan = (url: string): Promise<Others> => monitor.backend.tryOthers(checksum(site.keyOf(url)));

/** Whether the answer to a page may call for its copy. */
export const isTrouble = (response: Response): boolean =>
  isError(replyOf(response)) || replyOf(response) === TOO_MANY_REQUESTS;

/** A page has failed, so the probe is asked, and perhaps other pages. One that is really gone loses its copy. */
export async function lookInto(url: string, reply: Reply): Promise<void> {
  const { store } = copies;
  // What a 404 means depends on the probe.
  if (reply === 404) await investigate();
  const worked = await noteFailure(url, reply);
  if (reply !== 404) await investigate();
  if (isDown() || (reply === 404 && !worked)) return;
  if ((await tryOthersThan(url)) === 'work' && reply === 404) await store.remove([pageId(site.keyOf(url))]);
}

/** Resolves when it is known whether a page's answer is part of an outage. */
export async function judge(event: ExtendableEvent, url: string, response: Response): Promise<void> {
  const reply = replyOf(response);
  if (!isError(reply)) return;
  const known = lookInto(url, reply);
  event.waitUntil(known);
  // A proxy that has lost its backend says so quickly, and a real 404 must not be held up.
  await (reply === 404 ? within(SECOND + monitor.probeWait, known) : known);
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
 * Waits for a response, and looks into silence meanwhile. Gives `undefined` once there is an incident, or
 * when patience ends with no sign that the server works. For a `page` that has a copy, the probe is not sign enough.
 */
export async function watch(
  attempt: Promise<Response>,
  page?: string | false,
): Promise<Response | undefined> {
  const step = Math.min(LATEST, site.settings.timeout / 4);
  const first = Math.min(step, EARLIEST);
  const quick = await within(first, attempt);
  // A worker that has just started has read the pace by now.
  const late = page ? Math.min(step, lateAfter(pace)) : step;
  const inTime = quick ?? (await within(late - first, attempt));
  if (inTime) return inTime;

  const outcome = untilIncident(attempt).then((response) => ({ response }));
  void monitor.suspect();
  const { patience, incident } = monitor;
  const pause = Math.max(step, (incident.patience ?? 0) / 3);
  let settled = await within(step - late + pause, outcome);
  if (settled) return settled.response;

  const probed = { answered: false };
  const left = patience - step - pause + monitor.probeWait;
  void monitor.trouble().then((answered) => (probed.answered = answered));
  settled = await within(left, outcome);
  const hasCopy = !settled && !!page && (await noteFailure(page, 'silence'));
  if (settled || !probed.answered) return settled?.response;
  const others = hasCopy ? await Promise.race([outcome, tryOthersThan(page)]) : 'work';
  return others && others !== 'fail' ? (await outcome).response : undefined;
}
