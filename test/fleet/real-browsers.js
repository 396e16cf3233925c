// Checks the simulation against 30 real browser contexts that go through one declared incident.
import { closeSharedBrowser, Visitor } from '../support/visitor.js';
import { Site } from '../support/site.js';
import { SocketServer } from '../support/socket-server.js';
import { until } from '../support/until.js';
import { SETTINGS, simulateBrowser } from './browser.js';
import { seeded } from './fleet.js';
import { outage, SECOND } from './scenarios.js';

const CONTEXTS = 30;
const POLL_SECONDS = 10;
const strategy = { type: 'jitter', maxSeconds: 60 };

const sockets = await SocketServer.start();
const site = await Site.start({
  attributes: { 'poll-interval': POLL_SECONDS },
  head: `<script type="module">import { ReconnectingSocket } from '/offline-mode/offline-mode-socket.js'; new ReconnectingSocket('${sockets.url()}')</script>`,
});
const tabs = [];
for (let n = 0; n < CONTEXTS; n++) {
  const visitor = await Visitor.arrive(site.origin());
  await visitor.setUser(`user${n}`);
  tabs.push(await visitor.open('/today'));
}
await until(() => sockets.open() === CONTEXTS);

site.setStatus({ available: false, strategy });
site.forget();
const declaredAt = Date.now();
sockets.cut();
for (const tab of tabs) await tab.untilPhase('incident');
for (const tab of tabs) await tab.reload();
const during = site.log().length + sockets.attempts().length - CONTEXTS;

const recoveredAt = Date.now();
site.setStatus({ available: true, strategy });
await until(() => sockets.open() === CONTEXTS, 'every socket to return', 120 * SECOND);
const real = sockets
  .attempts()
  .slice(-CONTEXTS)
  .map(({ at }) => (at - recoveredAt) / SECOND);
await Promise.all([closeSharedBrowser(), site.close(), sockets.close()]);

const simulated = [];
const back = 60 + (recoveredAt - declaredAt) / SECOND;
const scenario = {
  ...outage([[60, back]], { declared: true, strategy, end: back + 120 }),
  settings: { ...SETTINGS, pollInterval: POLL_SECONDS * SECOND },
};
const random = seeded(1);
for (let n = 0; n < 10_000; n++) {
  await simulateBrowser(
    scenario,
    random,
    (kind, time) => kind === 'reconnection' && simulated.push(time / SECOND - back),
  );
}

const share = (time) => simulated.filter((other) => other <= time).length / simulated.length;
const distance = Math.max(
  ...real.flatMap((time, n) => [(n + 1) / CONTEXTS - share(time), share(time) - n / CONTEXTS]),
);
console.log(`Requests and handshakes during the incident: ${during}`);
console.log(
  `Arrivals in the server's log, in seconds after recovery: ${real.map((time) => time.toFixed(1)).join(' ')}`,
);
console.log(
  `Kolmogorov–Smirnov distance from the simulation: ${distance.toFixed(2)}; chance alone stays under 0.24 in 19 runs of 20.`,
);
