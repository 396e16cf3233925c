import { declare, engine, expect, holdCaches, journey, savedPaths, until } from '../support/journey.js';

const KIT = '/offline-mode-worker.js';
const LINE = `importScripts('${KIT}');`;
const SITES = '/sw.js?app=7';
const REGISTER = `navigator.serviceWorker.register('${SITES}')`;

/** The site's worker, with the kit on the line that is given. */
const siteWorker = (line = LINE, more = '') => ({
  type: 'text/javascript',
  body: `const before = Object.getOwnPropertyNames(self);
    ${line}
    const globals = Object.getOwnPropertyNames(self).filter((name) => !before.includes(name));
    const heard = [];
    const keep = async (path, text) => (await caches.open('own')).put(path, new Response(text));
    addEventListener('install', (event) => event.waitUntil(keep('/installed', 'yes')));
    addEventListener('push', (event) => event.waitUntil(keep('/pushed', event.data.text())));
    addEventListener('message', ({ data, ports }) => { heard.push(data); ports[0]?.postMessage({ heard, globals }); });
    addEventListener('fetch', (event) => event.request.url.endsWith('/mine') && event.respondWith(new Response('mine')));
    ${more}`,
});

const askSite = (tab) =>
  tab.eval(async () => {
    const { port1, port2 } = new MessageChannel();
    (await navigator.serviceWorker.ready).active.postMessage('hello', [port2]);
    return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  });

const footprint = (tab) =>
  tab.eval(async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    const { installing, waiting, active } = registration ?? {};
    return {
      scripts: [installing, waiting, active].flatMap(
        (each) => each?.scriptURL.replace(location.origin, '') ?? [],
      ),
      preload: !!active && (await registration.navigationPreload.getState()).enabled,
      caches: (await caches.keys()).filter((name) => name !== 'held'),
      databases: (await indexedDB.databases())
        .map(({ name }) => name)
        .filter((name) => !name.includes('drafts')),
    };
  });

async function untilFootprint(tab, expected) {
  let seen;
  const has = async () => {
    seen = await footprint(tab);
    return Object.keys(expected).every((key) => String(seen[key]) === String(expected[key]));
  };
  await until(has).catch(() => expect(seen).to.deep.include(expected));
}

const untilWorker = (tab, state) =>
  tab.until((state) => document.querySelector('offline-mode-provider').state.worker === state, state);

/** Has the browser look for a new worker now, and waits until that has taken over. */
async function update(tab) {
  await tab.eval(async () => {
    const registration = await navigator.serviceWorker.getRegistration();
    window.outgoing = registration.active;
    await registration.update();
  });
  await tab.until(async () => (await navigator.serviceWorker.getRegistration()).active !== window.outgoing);
}

/** Alice's browser has the site's worker, which each page registers. Another window keeps the caches open. */
async function withSiteWorker({ worker = siteWorker(), register = REGISTER, routes, ...options } = {}) {
  const trip = await journey({
    visit: ['/welcome'],
    head: `<script>${register}</script>`,
    routes: { '/sw.js': worker, ...routes },
    ...options,
  });
  await holdCaches(trip.tab);
  await trip.tab.eval(`async () => { await ${register}; await navigator.serviceWorker.ready; }`);
  return { ...trip, keeper: trip.tab, tab: await trip.visitor.open('/today', { window: true }) };
}

async function expectCopy(site, tab, path = '/today') {
  await site.fail(502);
  expect(await tab.goto(path)).to.equal(200);
  expect(await tab.provider('state')).to.include({ worker: 'active', readonly: true });
}

describe("the kit in a site's own worker", () => {
  it("gives copies in an outage, and keeps out of the site's requests, messages and globals", async () => {
    const { site, tab } = await withSiteWorker();
    expect(await askSite(tab)).to.deep.equal({ heard: ['hello'], globals: [] });
    await tab.stopWorkerIfAble();
    await expectCopy(site, tab);
    expect(await tab.fetch('/mine')).to.include({ status: 200, text: 'mine' });
    await untilFootprint(tab, { scripts: [SITES], preload: false });
  });

  it('lets a push through, before and after the kill switch', async () => {
    await engine.needs('a push message');
    const { site, tab } = await withSiteWorker();
    for (const text of ['before', 'after']) {
      await tab.stopWorker();
      await tab.push(text);
      await tab.until(async (text) => (await (await caches.match('/pushed'))?.text()) === text, text);
      await site.setStatus({ available: true, enabled: false });
      await tab.provider('check');
      await untilWorker(tab, 'disabled');
    }
  });

  it('can be imported by a module', async () => {
    const { site, tab } = await withSiteWorker({
      worker: siteWorker(`import '${KIT}';`),
      register: `navigator.serviceWorker.register('${SITES}', { type: 'module' })`,
    });
    await expectCopy(site, tab);
    await site.setStatus({ available: true, enabled: false });
    await tab.provider('check');
    await untilFootprint(tab, { scripts: [SITES], caches: ['own'], databases: [] });
  });

  it("does not let the site's messages through before a later script listens", async () => {
    const { site, tab } = await withSiteWorker({
      worker: siteWorker(
        LINE,
        `addEventListener('message', ({ source }) => { source.postMessage('news'); fetch('/sent'); });`,
      ),
      routes: {
        '/late.js': {
          type: 'text/javascript',
          hold: true,
          body: `navigator.serviceWorker.addEventListener('message', ({ data }) => (window.news ||= data === 'news'));`,
        },
        '/news': {
          page: {
            head: `<script>customElements.whenDefined('offline-mode-provider').then(() => navigator.serviceWorker.controller.postMessage('hello'))</script>
              <script src="/offline-mode/offline-mode.js"></script>`,
            body: '<script src="/late.js" defer></script>',
          },
        },
      },
    });
    await tab.eval(() => void setTimeout(() => location.assign('/news')));
    await until(
      async () => (await site.log()).filter((line) => /\/(sent|late\.js)$/.test(line)).length === 2,
    );
    await site.release('/late.js');
    await tab.until(() => window.news);
    await untilWorker(tab, 'active');
  });
});

const WAYS = {
  'the status document': (site, on) => site.setStatus({ available: true, enabled: !on }),
  'the disabled attribute': (site, on) => site.configure({ attributes: { disabled: on ? '' : null } }),
  async 'the safety worker'(site, on, tab) {
    await site.route(KIT, on ? { file: 'dist/offline-mode-safety-worker.js' } : null);
    await update(tab);
  },
};

describe("the kill switch in a site's own worker", () => {
  for (const [way, turn] of Object.entries(WAYS)) {
    it(`by ${way} wipes the kit, leaves the site's worker, outlasts a restart, and can be taken back`, async () => {
      const { site, tab, keeper } = await withSiteWorker({ attributes: { 'poll-interval': 1 } });
      await keeper.eval(async () => {
        await new Promise((resolve) => (indexedDB.open('own').onsuccess = resolve));
        window.first = await navigator.serviceWorker.getRegistration();
      });
      const onlyTheSites = { scripts: [SITES], preload: false, caches: ['own'], databases: ['own'] };

      // The second time, it is a worker that has been stopped which comes back.
      for (const restarts of [false, true]) {
        expect(await savedPaths(tab)).to.deep.equal(['/today']);
        await turn(site, true, keeper);
        await tab.goto('/rooms');
        await untilWorker(tab, 'disabled');
        await untilFootprint(tab, onlyTheSites);

        if (restarts) await tab.stopWorkerIfAble();
        await site.forget();
        await tab.goto('/staff');
        await untilWorker(tab, 'disabled');
        expect((await site.log()).filter((line) => line === 'GET /staff')).to.have.length(1);
        expect(await footprint(tab)).to.deep.equal(onlyTheSites);
        expect(await tab.events('error')).to.deep.equal([]);
        expect(await tab.fetch('/mine')).to.include({ text: 'mine' });
        await site.fail(502);
        expect(await tab.goto('/today')).to.equal(502);
        await site.mend();

        await turn(site, false, keeper);
        await tab.goto('/today');
      }
      await expectCopy(site, tab);
      expect(
        await keeper.eval(async () => window.first === (await navigator.serviceWorker.getRegistration())),
      ).to.equal(true);
    });
  }

  it('by the status document, once taken back, brings the kit back to an open tab', async () => {
    const { site, tab } = await withSiteWorker({ attributes: { 'poll-interval': 1 } });
    await declare(site, tab, { enabled: false });
    await untilWorker(tab, 'disabled');
    await site.setStatus({ available: false });
    await untilWorker(tab, 'active');
    await tab.untilPhase('incident');
    // The page has read the status itself, a moment before the worker.
    await until(async () => (await tab.fetch('/api/a', { method: 'POST' })).status === 503, 'a refusal');
  });

  it('gives back a navigation preload that the site had switched on', async () => {
    const enable = `addEventListener('activate', (event) => event.waitUntil(registration.navigationPreload.enable()));`;
    const { site, tab } = await withSiteWorker({ worker: siteWorker(LINE, enable) });
    await declare(site, tab);
    await untilFootprint(tab, { preload: false });
    await declare(site, tab, { enabled: false });
    await untilFootprint(tab, { preload: true, caches: ['own'] });
  });

  for (const [path, scripts] of [
    ['/offline-mode-worker.3fa9c1.js', []],
    ['/bundle.js', ['/bundle.js']],
  ]) {
    it(`${scripts.length ? 'only wipes' : 'unregisters'} the kit's code at ${path}`, async () => {
      const { site, tab } = await journey({
        routes: { [path]: { file: 'dist/offline-mode-worker.js' } },
        attributes: { 'worker-url': path },
      });
      await declare(site, tab, { enabled: false });
      await untilWorker(tab, 'disabled');
      await untilFootprint(tab, { scripts, preload: false, caches: [], databases: [] });
    });
  }
});

describe("the site's registration", () => {
  /** Its script is held, so that the kit's page finds an empty scope, or the kit's own worker. */
  const held = { '/sw.js': { ...siteWorker(), hold: true } };
  const head = `<script>${REGISTER}</script>`;
  async function letSiteWorkerCome(site) {
    await until(async () => (await site.log()).includes(`GET ${SITES}`));
    await site.route('/sw.js', siteWorker());
    await site.release('/sw.js');
  }

  for (const workerUrl of [null, '/sw.js']) {
    it(`stays when the kit's is queued behind it, with ${workerUrl ? 'worker-url naming it' : 'no worker-url'}`, async () => {
      const { site, tab } = await journey({
        visit: [],
        head,
        routes: held,
        attributes: { 'worker-url': workerUrl },
      });
      await tab.goto('/today', { ready: false });
      await tab.until(
        async () =>
          (await navigator.locks.query()).held.length || (await navigator.serviceWorker.getRegistration()),
      );
      await letSiteWorkerCome(site);
      await untilWorker(tab, 'active');
      await untilFootprint(tab, { scripts: [SITES] });
      await tab.goto('/rooms');
      expect(await footprint(tab)).to.deep.include({ scripts: [SITES] });
      expect(await savedPaths(tab)).to.include('/rooms');
    });
  }

  it("takes over from the kit's own worker, with its copies", async () => {
    const { site, visitor, tab } = await journey({ routes: { '/sw.js': siteWorker() } });
    await holdCaches(tab);
    await tab.stopWorkerIfAble();
    await tab.eval(`async () => void (await ${REGISTER})`);
    await untilFootprint(tab, { scripts: [SITES] });
    const other = await visitor.open('/rooms', { window: true });
    expect(await savedPaths(other)).to.deep.equal(['/rooms', '/today']);
    await declare(site, tab, { enabled: false });
    await untilFootprint(tab, { scripts: [SITES], preload: false, caches: ['own'] });
  });

  it('stays when its worker gains the line and loses it again, and an open page follows', async () => {
    const without = siteWorker('', 'skipWaiting();');
    const { site, tab } = await withSiteWorker({ worker: without, attributes: { 'worker-url': '/sw.js' } });
    expect((await tab.events('error'))[0].message)
      .to.include(SITES)
      .and.include('importScripts');
    await site.route('/sw.js', siteWorker());
    await update(tab);
    await untilWorker(tab, 'active');
    await tab.goto('/rooms');
    expect(await savedPaths(tab)).to.deep.equal(['/rooms']);

    await site.route('/sw.js', without);
    await update(tab);
    await untilWorker(tab, 'unavailable');
    await site.configure({ attributes: { disabled: '' } });
    await tab.goto('/rooms');
    await untilFootprint(tab, { scripts: [SITES], preload: false, caches: ['own'], databases: [] });
  });

  it("is not unregistered by the kit's own worker while it is on its way", async () => {
    const { site, tab } = await journey({ routes: held });
    await tab.eval(`() => void ${REGISTER}`);
    await declare(site, tab, { enabled: false });
    await untilWorker(tab, 'disabled');
    await letSiteWorkerCome(site);
    await tab.until(() => navigator.serviceWorker.controller.scriptURL.includes('/sw.js'));
    expect(await footprint(tab)).to.deep.include({ scripts: [SITES], caches: ['own'] });
  });
});
