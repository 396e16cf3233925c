import {
  declare,
  expect,
  holdCaches,
  journeyWithAssets as journey,
  recover,
  savedPaths,
} from '../support/journey.js';

const WORKER = '/offline-mode-worker.js';
const SCRIPT = '/offline-mode/offline-mode.js';

const workerBuild = (build) => ({
  file: 'dist/offline-mode-worker.js',
  prepend: `addEventListener('message', ({ data, ports }) => data === 'which' && ports[0].postMessage('${build}'));`,
});

const buildOf = (tab) =>
  tab.eval(() => {
    const { port1, port2 } = new MessageChannel();
    navigator.serviceWorker.controller.postMessage('which', [port2]);
    return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  });

async function release(site, tabs, build) {
  await site.route(WORKER, workerBuild(build));
  await tabs[0].eval(async () => void (await (await navigator.serviceWorker.getRegistration()).update()));
  for (const tab of tabs) {
    // Asked only afterwards: a message would keep the old worker from going idle.
    await tab.until(async () => {
      const { installing, waiting, active } = await navigator.serviceWorker.getRegistration();
      // Not by its state, which WebKit sometimes leaves at "activating" for good.
      return !installing && !waiting && active === navigator.serviceWorker.controller;
    });
    expect(await buildOf(tab)).to.equal(build);
  }
}

describe('a rollback to a release without navigation preload', () => {
  it('asks for each page once', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/today'] });
    const earlier = `skipWaiting();
      const untilOff = async () => (await registration.navigationPreload.getState()).enabled && untilOff();
      oninstall = (event) => event.waitUntil(untilOff());
      onfetch = (event) => event.respondWith(fetch(event.request));`;
    await site.route('/offline-mode-worker.js', { type: 'text/javascript', body: earlier });
    await tab.eval(async () => {
      navigator.serviceWorker.oncontrollerchange = () => (window.released = true);
      await (await navigator.serviceWorker.ready).update();
    });
    await tab.until(() => window.released);
    await tab.goto('/welcome');
    expect((await site.log()).filter((line) => line === 'GET /welcome')).to.have.length(1);
  });
});

describe('a release', () => {
  it('takes over though a message meets the old worker as that is stopped', async () => {
    const { site, tab } = await journey({ routes: { [WORKER]: workerBuild('old') } });
    // The moment is a few milliseconds long.
    for (const delay of [0, 1, 2, 3]) {
      await tab.eval(async (delay) => {
        const registration = await navigator.serviceWorker.ready;
        const { active } = registration;
        const tell = () =>
          setTimeout(() => active.state === 'redundant' || active.postMessage('hello'), delay);
        registration.onupdatefound = () =>
          registration.installing.addEventListener('statechange', tell, { once: true });
      }, delay);
      await release(site, [tab], `build ${delay}`);
    }
  });

  it('through a balancer that alternates two builds reloads nobody, and ends with one worker and every copy', async () => {
    const { site, visitor, tab } = await journey({ routes: { [WORKER]: workerBuild('old') } });
    await holdCaches(tab);
    const tabs = [
      tab,
      await visitor.open('/rooms', { window: true }),
      await visitor.open('/staff', { window: true }),
    ];
    for (const each of tabs) await each.type('[name=client]', 'Ann');
    await site.alternate(WORKER, [workerBuild('new'), workerBuild('old')]);
    await site.alternate(
      SCRIPT,
      ['new', 'old'].map((build) => ({
        file: 'dist/offline-mode.js',
        prepend: `window.build = '${build}';`,
      })),
    );
    await site.forget();

    const browsing = await visitor.newTab({ window: true });
    const days = [1, 2, 3, 4, 5, 6].map((day) => `/day/${day}`);
    for (const url of days) {
      // Browsers put their own check off, so it is asked for. The page then loads while the other build takes over.
      await tab.eval(async () => void (await (await navigator.serviceWorker.getRegistration()).update()));
      await browsing.goto(url);
    }
    expect(await site.workerRequests()).to.be.at.least(3);
    await release(site, [...tabs, browsing], 'new');

    for (const each of tabs) expect(await each.value('[name=client]')).to.equal('Ann');
    expect((await site.log()).filter((line) => /today|rooms|staff/.test(line))).to.deep.equal([]);
    expect(await savedPaths(tab)).to.deep.equal([...days, '/rooms', '/staff', '/today']);
    await site.fail(502);
    expect(await browsing.goto('/rooms')).to.equal(200);
    await tab.untilPhase('incident');
  });

  it('and a rollback in the middle of an incident keep the copies, the refusals and the deadline', async () => {
    const { site, visitor, tab } = await journey({
      workerOnProxy: true,
      routes: { [WORKER]: workerBuild('old') },
      visit: ['/rooms', '/today'],
    });
    await holdCaches(tab);
    await site.fail(502);
    await declare(site, tab);
    const copy = await visitor.open('/rooms', { window: true });
    await release(site, [tab, copy], 'new');
    expect(await copy.image('/photo.svg')).to.equal(5);
    expect(await tab.fetch('/api/a', { method: 'POST' })).to.include({ status: 503 });

    await recover(site, tab, { maxSeconds: 3600 });
    const { until: deadline } = await tab.provider('state');
    await release(site, [tab, copy], 'old');
    await site.forget();
    await copy.reload();
    expect(await copy.provider('state')).to.include({ phase: 'recovering', until: deadline });
    expect(await site.log()).to.deep.equal([]);
  });
});
