// One browser on a virtual clock, run by the product's own monitor, preload schedule and backoff.
import { SOCKET_BACKOFF, socketDelay } from '../../dist/lib/core/delays.js';
import { Monitor } from '../../dist/lib/core/monitor.js';
import { afterRun, kept } from '../../dist/lib/core/preload-schedule.js';
import { readSettings } from '../../dist/lib/page/session/read-settings.js';
import { PROBING_RETRY } from '../../dist/lib/core/socket-protocol.js';

export const SETTINGS = readSettings(
  (name) => (name === 'status-url' ? '/status' : null),
  'https://site.test/',
  'https://site.test',
).settings;

/** The person opens a page every two minutes on average, and reloads a copy within ten seconds of the return. */
const VIEW_GAP = 120_000;
const RELOAD_WITHIN = 10_000;
const PRELOAD_URLS = 6;
const SAVED_PAGES = ['a', 'b'];
/** The monitor takes a time of zero for "never". */
const EPOCH = 1e12;

/**
 * Lives through a scenario with one visible tab, and calls `count(kind, time)` for each request that
 * reaches the origin, and for the milestones `exit`, `preload start` and `reconnection`.
 */
export async function simulateBrowser(
  { isUp, replyAt, statusAt, end, opensAt, settings = SETTINGS },
  random,
  count,
) {
  const nextView = () => -VIEW_GAP * Math.log(1 - random());
  let now = opensAt?.(random()) ?? -random() * settings.pollInterval;
  /** An answer that is still to come after its check has given up. */
  let late = { at: Infinity };
  async function ask(kind, waiting) {
    count('probe', now);
    const { reply, took = 0 } = replyAt(now, kind);
    if (took <= waiting.patience) return reply;
    if (late.at === Infinity) late = { at: now + took, tell: () => waiting.late(reply, took) };
    now += waiting.patience;
    return 'silence';
  }
  const monitor = new Monitor({
    settings: () => settings,
    now: () => EPOCH + now,
    random,
    sleep: async (ms) => (now += ms),
    online: () => true,
    fetchStatus: async () => ({ verdict: statusAt(now), reachable: true, problems: [] }),
    probe: (_, waiting) => ask('probe', waiting),
    tryPage: async (choose, waiting) => choose(SAVED_PAGES) && ask('trial', waiting),
    changed() {},
  });
  const isNormal = () => monitor.incident.phase === 'normal';

  // A browser that is already at work has probed long ago, and is somewhere between two preloads.
  if (opensAt) await monitor.proveProbe();
  else monitor.prove(200);
  const cycle = settings.preloadInterval + (settings.preloadDelay[0] + settings.preloadDelay[1]) / 2;
  let preloadAt = opensAt
    ? kept({ dueAt: -1e8, startAt: -1e8 }, now, settings, random()).startAt
    : now + random() * cycle;
  let viewAt = opensAt ? now : now + nextView();
  const socket = {
    open: !opensAt,
    retries: 0,
    retryAt: opensAt ? now : Infinity,
    lost: false,
    wasStable: !opensAt,
  };
  let wasNormal = true;
  let onCopy = false;

  async function view() {
    viewAt = now + nextView();
    monitor.act();
    if (monitor.probeIsDue) await monitor.wake();
    onCopy = !isNormal();
    if (onCopy) return;
    count('page view', now);
    const { reply, took = 0 } = replyAt(now, 'person');
    const silent = took > monitor.patience;
    onCopy = silent || reply !== 200;
    monitor.see({
      by: 'person',
      page: 'a',
      reply: silent ? 'silence' : reply,
      slow: took > settings.timeout && took,
    });
    if (onCopy) await Promise.all([monitor.suspect(), monitor.trouble()]);
    if (onCopy && isNormal()) await monitor.backend.tryOthers('a');
    // Each new page opens its own socket.
    Object.assign(socket, { open: false, retries: 0, retryAt: now, wasStable: false });
  }

  async function dial() {
    socket.retryAt = Infinity;
    if (socket.retries)
      await Promise.all([monitor.suspect(), socket.retries === PROBING_RETRY && monitor.trouble()]);
    if (!isNormal()) return;
    count('socket', now);
    socket.open = isUp(now);
    if (!socket.open) return retrySocket();
    if (socket.lost) count('reconnection', now);
    Object.assign(socket, { retries: 0, lost: false, wasStable: true });
  }

  function retrySocket() {
    const delay = socketDelay(SOCKET_BACKOFF, socket.retries++, socket.wasStable, random());
    Object.assign(socket, { open: false, lost: true, retryAt: now + delay });
  }

  async function preload() {
    count('preload start', now);
    // Two requests at a time, and the first failure ends the run.
    for (let n = 0; n < (isUp(now) ? PRELOAD_URLS : 2); n++) count('preload', now);
    preloadAt = afterRun(now, settings, random()).startAt;
    if (!isUp(now)) await Promise.all([monitor.suspect(), monitor.trouble()]);
  }

  while (now < end) {
    const dropAt = socket.open ? isUp.nextFailure(now) : Infinity;
    now = Math.max(
      now,
      Math.min(monitor.wakeAt - EPOCH, viewAt, preloadAt, socket.retryAt, dropAt, late.at, end),
    );
    if (now >= end) return;
    if (now >= dropAt) retrySocket();
    else if (now >= late.at) {
      late.tell();
      late = { at: Infinity };
    } else if (now >= socket.retryAt) await dial();
    else if (now >= viewAt) await view();
    else if (now >= preloadAt) await preload();
    else await monitor.wake();

    if (wasNormal === isNormal()) continue;
    wasNormal = !wasNormal;
    preloadAt = wasNormal ? kept(undefined, now, settings, random()).startAt : Infinity;
    if (!wasNormal) continue;
    count('exit', now);
    if (!socket.open) socket.retryAt = now;
    if (onCopy) viewAt = Math.min(viewAt, now + random() * RELOAD_WITHIN);
  }
}
