import { declare, expect, holdCaches, journey, savedPaths, until, workerWith } from '../support/journey.js';

const WORKER = '/offline-mode-worker.js';
const SAFETY = { file: 'dist/offline-mode-safety-worker.js' };

const footprint = (tab) =>
  tab.eval(async () => ({
    workers: (await navigator.serviceWorker.getRegistrations()).length,
    caches: await caches.keys(),
    // Unsent text is the person's, and stays.
    databases: (await indexedDB.databases())
      .map(({ name }) => name)
      .filter((name) => !name.includes('drafts')),
  }));
const ONLY_THE_SITES_OWN = { workers: 0, caches: ['own'], databases: ['own'] };
async function untilGone(tab) {
  let left;
  await until(
    async () => (left = JSON.stringify(await footprint(tab))) === JSON.stringify(ONLY_THE_SITES_OWN),
    () => `the kit to be gone from ${left}`,
  );
}
const untilWorker = (tab, state) =>
  tab.until((state) => document.querySelector('offline-mode-provider').state.worker === state, state);

/** Alice has copies, the site has storage of its own, and a tab holds typed text. */
async function inUse(options) {
  const trip = await journey({
    ...options,
    attributes: { 'poll-interval': 1, ...options?.attributes },
  });
  await trip.tab.eval(async () => {
    await (await caches.open('own')).put('/own', new Response('mine'));
    await new Promise((resolve) => (indexedDB.open('own').onsuccess = resolve));
  });
  await trip.tab.type('[name=client]', 'Ann');
  return trip;
}

const WAYS = {
  'the status document': {
    on: (site) => site.setStatus({ available: true, enabled: false }),
    off: (site) => site.setStatus({ available: true }),
  },
  'the disabled attribute': {
    on: (site) => site.configure({ attributes: { disabled: '' } }),
    off: (site) => site.configure({ attributes: { disabled: null } }),
  },
  'the safety worker': { on: (site) => site.route(WORKER, SAFETY), off: (site) => site.route(WORKER, null) },
};

for (const [way, { on, off }] of Object.entries(WAYS)) {
  describe(`the kill switch, by ${way},`, () => {
    it("wipes only the kit's storage, reloads nothing, lets open tabs through, and lasts until taken back", async () => {
      const { site, visitor, tab } = await inUse();
      await site.route('/today', { status: 500 });
      const copy = await visitor.open('/today', { window: true });
      await site.route('/today', null);
      await on(site);
      const other = await visitor.open('/rooms', { window: true });
      for (const each of [tab, copy, other]) await untilWorker(each, 'disabled');
      await untilGone(tab);
      expect(await tab.value('[name=client]')).to.equal('Ann');
      expect((await visitor.cookies()).map(({ name }) => name)).to.deep.equal(['user']);

      await site.fail(502);
      for (const method of ['GET', 'POST'])
        expect(await tab.fetch('/api/staff', { method })).to.include({ status: 502 });
      expect(await other.goto('/today')).to.equal(502);
      await site.mend();
      await site.forget();
      await other.goto('/today');
      await untilWorker(other, 'disabled');
      await untilGone(other);
      expect(await other.events('error')).to.deep.equal([]);
      expect(await site.workerRequests()).to.be.at.most(way === 'the safety worker' ? 2 : 0);

      // Neither an open copy with the old attributes undoes it, nor the old worker starting again.
      await copy.stopWorkerIfAble();
      await copy.provider('check');
      for (const method of ['POST', 'GET'])
        expect(await copy.fetch('/api/staff', { method }), `a copy's ${method}`).to.include({ status: 200 });
      expect(await footprint(copy)).to.deep.equal(ONLY_THE_SITES_OWN);
      expect(await copy.provider('state')).to.include({ worker: 'disabled', readonly: true });

      await off(site);
      await other.goto('/today');
      await site.fail(502);
      expect(await other.goto('/today')).to.equal(200);
    });
  });
}

describe('the kill switch', () => {
  it('in the status document is obeyed with no page to help, in an incident too', async () => {
    const { site, tab } = await inUse();
    await declare(site, tab);
    await tab.goto('/welcome');
    await site.setStatus({ available: false, enabled: false });
    await until(async () => {
      await tab.goto('/welcome');
      return !(await footprint(tab)).workers;
    });
    await untilGone(tab);
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ worker: 'disabled', readonly: false });
  });

  it('in an outage does not say that the service is back', async () => {
    const { site, tab } = await journey();
    await declare(site, tab);
    await site.fail(502);
    await tab.goto('/today');
    await site.setStatus({ available: false, enabled: false });
    await tab.provider('check');
    await tab.untilText('This page could not be loaded just now', 'incident-banner');
  });

  it('in the status document, once taken back, brings the kit back to an open tab', async () => {
    const { site, tab } = await inUse();
    await WAYS['the status document'].on(site);
    await untilWorker(tab, 'disabled');
    await site.setStatus({ available: false });
    await untilWorker(tab, 'active');
    await tab.untilPhase('incident');
    expect(await tab.value('[name=client]')).to.equal('Ann');
  });

  it('follows the attribute when a script sets and removes it', async () => {
    const { tab } = await inUse();
    const toggle = () =>
      tab.eval(() => document.querySelector('offline-mode-provider').toggleAttribute('disabled'));
    await toggle();
    await untilGone(tab);
    await toggle();
    await tab.ready();
    expect(await savedPaths(tab)).to.deep.equal(['/today']);
  });

  const breakable = `let broken = false;
    addEventListener('message', (event) => { broken ||= event.data === 'break'; if (broken) event.stopImmediatePropagation(); });
    addEventListener('fetch', (event) => { if (broken) event.respondWith(Response.error()); });`;

  it('by the safety worker frees a site whose worker fails every request', async () => {
    const { site, visitor, tab } = await inUse({ routes: workerWith(breakable) });
    await tab.eval(() => navigator.serviceWorker.controller.postMessage('break'));
    await until(async () => (await tab.fetch('/api/staff')).status === 0);
    await site.route(WORKER, SAFETY);
    const other = await visitor.newTab({ window: true });
    // Even a navigation that fails makes the browser check the worker file.
    await other.goto('/today', { ready: false });
    await untilGone(tab);
    expect(await other.goto('/today')).to.equal(200);
  });

  it('by the safety worker leaves no registration to a page that hears of it while it is still starting', async () => {
    const { site, visitor, tab } = await inUse();
    // Chromium may send this event a second late, and the last message below stands in for it.
    const prepend = `addEventListener('activate', (event) => event.stopImmediatePropagation());`;
    await site.route(WORKER, { ...SAFETY, prepend });
    await tab.eval(async () => void (await (await navigator.serviceWorker.ready).update()));
    await untilWorker(tab, 'disabled');
    await untilGone(tab);

    await site.route('/status.json', { hold: true });
    await site.forget();
    const other = await visitor.open('/rooms', { window: true, ready: false });
    await until(async () => (await site.statusLog()).length);
    await tab.eval(() => navigator.serviceWorker.controller.postMessage({ kit: 'offline-mode-kit' }));
    await untilWorker(other, 'disabled');
    await site.release('/status.json');
    await other.ready();
    await untilGone(other);
  });

  it('by the attribute does not depend on the worker', async () => {
    const { site, tab } = await inUse({ routes: workerWith(breakable) });
    await tab.eval(() => navigator.serviceWorker.controller.postMessage('break'));
    await site.configure({ attributes: { disabled: '' } });
    await tab.hardReload();
    expect(await footprint(tab)).to.deep.equal(ONLY_THE_SITES_OWN);
    expect(await tab.goto('/rooms')).to.equal(200);
  });

  it('is not thrown again by Back to a page that still says so', async () => {
    // A held lock keeps the page out of the back/forward cache, so that its markup is parsed again.
    const head = '<script>navigator.locks.request(location.href, () => new Promise(() => {}))</script>';
    const headers = { 'cache-control': 'private, max-age=3600' };
    const { site, tab } = await journey({
      goesBack: true,
      visit: ['/old'],
      head,
      headers,
      attributes: { disabled: '' },
    });
    await site.configure({ attributes: { disabled: null } });
    await tab.goto('/today');
    await tab.back();
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.text('h1')).to.equal('Page /today');
  });

  it('with a tenant can be taken back on a site that names no user', async () => {
    const { site, tab } = await journey({ attributes: { user: null, tenant: 'north' } });
    for (const disabled of ['', null]) {
      await site.configure({ attributes: { disabled } });
      await tab.goto('/today');
    }
    await declare(site, tab);
    expect(await tab.provider('state')).to.include({ worker: 'active', phase: 'incident' });
  });

  it("with a tenant drops only that tenant's copies, and leaves its pages alone", async () => {
    const tenantOf = ({ path }) => ({ page: { attributes: { tenant: path.split('/')[2] } } });
    const { site, visitor, tab } = await journey({
      routes: { '/t/*': tenantOf },
      visit: ['/t/south', '/t/north'],
    });
    await site.route('/t/north', { page: { attributes: { tenant: 'north', disabled: '' } } });
    const north = await visitor.open('/t/north', { window: true });
    const south = await visitor.open('/t/south', { window: true });
    expect(await savedPaths(south)).to.deep.equal(['/t/south']);
    await declare(site, south);
    for (const each of [tab, north]) {
      expect(await each.provider('state')).to.include({ worker: 'disabled', readonly: false });
      expect(await each.fetch('/api/a', { method: 'POST' })).to.include({ status: 200 });
    }
    expect(await south.fetch('/api/a', { method: 'POST' })).to.include({ status: 503 });

    await site.route('/t/north', null);
    await north.goto('/t/north');
    expect(await savedPaths(north)).to.deep.equal(['/t/north', '/t/south']);
  });
});

describe('a site with another service worker on the scope', () => {
  it('keeps it, even under the kill switch, and otherwise gets a clear error', async () => {
    const { site, tab } = await journey({
      visit: ['/welcome'],
      routes: { '/push.js': { type: 'text/javascript' } },
    });
    await tab.eval(async () => {
      await navigator.serviceWorker.register('/push.js');
      await navigator.serviceWorker.ready;
    });
    for (const disabled of ['', null]) {
      await site.configure({ attributes: { disabled } });
      await tab.goto('/today');
      expect(
        await tab.eval(async () => (await navigator.serviceWorker.getRegistration()).active.scriptURL),
        disabled === null ? 'with the kit on' : 'under the kill switch',
      ).to.include('/push.js');
    }
    expect((await tab.events('error'))[0].message)
      .to.include('already has the service worker')
      .and.include('/push.js');
    await declare(site, tab);
    expect(await tab.provider('state')).to.include({ phase: 'incident', worker: 'unavailable' });
  });

  it("is not what the kit's own worker at an earlier URL is taken for", async () => {
    const { site, visitor, tab } = await journey({
      routes: { '/moved.js': { file: 'dist/offline-mode-worker.js' } },
    });
    await holdCaches(await visitor.open('/welcome', { window: true }));
    await site.configure({ attributes: { 'worker-url': '/moved.js' } });
    await tab.goto('/rooms');
    await tab.until(() => navigator.serviceWorker.controller.scriptURL.endsWith('/moved.js'));
    expect(await savedPaths(tab)).to.deep.equal(['/rooms', '/today']);
  });
});
