import {
  declare,
  expect,
  journey,
  journeyWithAssets,
  MOVABLE_CLOCK,
  remote,
  savedPaths,
  skipAhead,
  tidy,
  until,
  workerWith,
} from '../support/journey.js';
import { aliceBrowsed, browse, expectAllOfAlice, expectNothingOfAlice, expectNotServed } from './alice.js';

it('the search for a leak finds each kind, when the worker is made to miss a sign-out', async () => {
  const deaf = `const listen = addEventListener;
    self.addEventListener = (type, listener) =>
      listen(type, (event) => event.request?.url.endsWith('/logout') || listener(event));`;
  const { site, tab } = await aliceBrowsed({ routes: workerWith(deaf) });
  await tab.goto('/logout');
  await expectAllOfAlice(site, tab);
});

describe('nothing of the first user can be reached', () => {
  it('after a link signs someone else in, and leads to a page that is broken', async () => {
    const headers = { location: '/today', 'set-cookie': 'user=bob; Path=/' };
    for (const link of ['/auth/callback?code=1', '/l/8f3a']) {
      const { site, tab } = await journey({
        routes: { [link.split('?')[0]]: { status: 302, headers } },
      });
      await site.route('/today', { status: 500, body: 'Broken' });
      await tab.goto(link);
      expect(await tab.text()).to.equal('Broken');
    }
  });

  it('after a change of user, even from her old tab', async () => {
    const { site, visitor, tab } = await aliceBrowsed({ assets: true });
    await visitor.setUser('bob');
    const bob = await visitor.open('/bobs');
    expect(await savedPaths(bob)).to.deep.equal(['/bobs']);
    await bob.fetch('/api/bobs');
    await until(async () => (await bob.stored()).includes('/api/bobs'));
    await site.fail(502);
    await bob.goto('/bobs');
    await bob.untilPhase('incident');
    expect(await bob.fetch('/api/staff')).to.include({ status: 502 });
    expect(await bob.image('/photo.svg')).to.equal('bob'.length);
    expect(await tab.fetch('/api/bobs')).to.include({ status: 502 });
    expect(await savedPaths(tab)).to.deep.equal([]);
    await expectNothingOfAlice(site, bob);
  });

  it('through her saved script, by a live page that has not yet said whose it is', async () => {
    const me = ({ user }) => ({
      type: 'text/javascript',
      body: `window.me = "${user}"`,
      headers: { 'cache-control': 'no-cache', vary: 'Cookie' },
    });
    const { site, visitor, tab } = await journey({
      head: '<script src="/me.js"></script>',
      routes: { '/me.js': me },
    });
    await declare(site, tab);
    await visitor.setUser('bob');
    await tab.goto('/unseen');
    expect(await tab.eval(() => window.me)).to.equal('bob');
  });

  it("through the HTTP cache, for a lazy image that the next user's page has not loaded", async () => {
    const me = ({ user }) => ({
      type: 'image/svg+xml',
      body: `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><!--face of ${user}--></svg>`,
      headers: { 'cache-control': 'private, max-age=3600' },
    });
    const body = '<div style="height: 9000px"></div><img loading="lazy" src="/me.svg">';
    const { visitor, tab } = await journey({ body, routes: { '/me.svg': me } });
    expect(await tab.stored()).to.include('face of alice');
    await visitor.setUser('bob');
    await tab.goto('/today');
    expect(await tab.stored())
      .to.include('face of bob')
      .and.not.include('face of alice');
  });

  it('through a response that was still in flight', async () => {
    const { site, visitor, tab } = await journey();
    await site.route('/api/slow', { hold: true, type: 'application/json', body: '"for alice only"' });
    const slow = tab.fetch('/api/slow');
    await until(async () => (await site.log()).includes('GET /api/slow'));
    await visitor.setUser('bob');
    const bob = await visitor.open('/bobs');
    await site.release('/api/slow');
    await slow;
    await bob.goto('/later');
    expect(await bob.stored()).not.to.include('for alice only');
  });

  it('through a write that storage held up until the next user had come', async () => {
    const stalling = `const open = caches.open.bind(caches); let stalled; const news = new BroadcastChannel('stall');
      news.onmessage = ({ data }) => (data === 'next' ? (stalled = true) : stalled());
      caches.open = async (name) => {
        if (stalled !== true || !name.endsWith(':pages')) return open(name);
        await new Promise((resolve) => news.postMessage(void (stalled = resolve)));
        return open(name).finally(() => news.postMessage('opened'));
      };`;
    const { site, visitor, tab } = await aliceBrowsed({ routes: workerWith(stalling) });
    await tab.eval(() => {
      window.news = Object.assign(new BroadcastChannel('stall'), {
        onmessage: ({ data }) => (window.heard = data ?? 'stalled'),
      });
      window.news.postMessage('next');
    });
    const late = await visitor.open('/late', { window: true, ready: false });
    await tab.until(() => window.heard === 'stalled');
    await visitor.setUser('bob');
    const bob = await visitor.open('/bobs', { window: true });
    await tab.eval(() => window.news.postMessage('go on'));
    await tab.until(() => window.heard === 'opened');
    await late.until(() => window.kitConsole.join().includes('/late is not saved: its user has changed'));
    await bob.goto('/more');
    expect(await savedPaths(bob)).to.deep.equal(['/bobs', '/more']);
    await expectNothingOfAlice(site, bob);
  });
});

// Starting a browser is costly, so three sites share one.
it('closing the browser ends the copies, even where the worker cannot read cookies, but not with max-age', async () => {
  const { site: lasting, visitor } = await journey({ profile: true, attributes: { 'max-age': 3600 } });
  expect(
    (await visitor.cookies()).map(({ name }) => name),
    'with max-age',
  ).to.deep.equal(['user']);

  const start = () => tidy(remote('Site').start({ assets: false }));
  const [usual, blind] = [await start(), await start()];
  const tab = await visitor.newTab();
  await browse(usual, tab);
  const [cookie] = (await visitor.cookies()).filter(({ name }) => name !== 'user');
  expect(cookie).to.include({ name: 'offline-mode-session', session: true });

  const [route] = Object.entries(workerWith('Object.defineProperty(self, "cookieStore", {});'));
  await blind.route(...route);
  await browse(blind, tab);
  await declare(blind, tab);
  const fresh = await visitor.open(`${await blind.origin()}/welcome`);
  await tab.close();
  await fresh.stopWorker();
  await blind.fail(502);
  await fresh.goto(`${await blind.origin()}/today`, { ready: false });
  await fresh.untilText('Secrets of alice');

  await visitor.restart();
  // The sites share their cookies, so both are tried before any page that names her can set a new one.
  const [first, second] = [await visitor.newTab(), await visitor.newTab({ window: true })];
  await expectNotServed(usual, first);
  await expectNotServed(blind, second);
  await expectNothingOfAlice(usual, first);
  await expectNothingOfAlice(blind, second);
  await lasting.fail('refuse');
  await first.goto('/today');
  expect(await first.text(), 'with max-age').to.include('Secrets of alice');
});

describe('copies', () => {
  it('end at max-age, and leave the disk', async () => {
    const { site, tab } = await journeyWithAssets({ attributes: { 'max-age': 2, 'poll-interval': 1 } });
    expect(await savedPaths(tab)).to.deep.equal(['/today']);
    await until(async () => !(await tab.stored()).match(/Secrets of|<!--alice/));
    await site.fail(502);
    expect(await tab.goto('/today')).to.equal(503);
  });

  it('end after 24 hours without max-age', async () => {
    const { tab } = await journey({ routes: workerWith(MOVABLE_CLOCK) });
    const skip = (hours) => skipAhead(tab, hours * 3600_000);
    await skip(23.9);
    expect(await savedPaths(tab)).to.deep.equal(['/today']);
    await skip(24.1);
    expect(await savedPaths(tab)).to.deep.equal([]);
  });

  it('are made in a window that a portal opened, when nobody else is the owner', async () => {
    const { visitor, tab } = await journey({ visit: ['/welcome'] });
    await tab.clickToRun(() => open('/today', 'app'));
    expect(await savedPaths(await visitor.popup('/today'))).to.deep.equal(['/today']);
  });

  it('are listed with their titles, and clear() wipes them', async () => {
    const { tab } = await aliceBrowsed();
    const [newest] = await tab.provider('saved');
    expect(newest).to.have.keys('url', 'title', 'savedAt').and.include({ title: 'Page /today' });
    await tab.provider('clear');
    expect(await tab.stored()).not.to.match(/Secrets of|\/api\/staff/);
  });

  it('of a signed-out visitor are kept when they are public, with no cookie', async () => {
    const { site, visitor, tab } = await journeyWithAssets({
      user: '',
      visit: ['/public'],
      assetCache: 'no-cache',
    });
    await site.route('/public/private', { page: {}, headers: { 'cache-control': 'private' } });
    await tab.goto('/public/private');
    expect(await savedPaths(tab)).to.deep.equal(['/public']);
    expect((await tab.console()).join()).to.include('"user" is empty');
    expect(await visitor.cookies()).to.deep.equal([]);
  });

  it('are not made without user or user-selector, and the rest works', async () => {
    const { site, tab } = await journey({ attributes: { user: null }, visit: ['/today', '/rooms'] });
    expect(await tab.stored()).not.to.include('Secrets');
    expect((await tab.console()).join()).to.include('neither "user" nor "user-selector"');
    await declare(site, tab);
    expect(await tab.text('incident-banner')).to.include('The service is down');
  });

  it('are not made of a first page whose second fetch names someone else', async () => {
    const { tab } = await journey({
      routes: {
        '/today': ({ headers }) => ({
          page: { user: headers['sec-fetch-mode'] === 'navigate' ? 'alice' : 'bob' },
        }),
      },
    });
    expect(await savedPaths(tab)).to.deep.equal([]);
  });
});

it("in an outage, Back does not show the last user's page from the HTTP cache", async () => {
  // Browsers do not keep such a page in memory.
  const { site, visitor, tab } = await journey({
    goesBack: true,
    head: '<script>addEventListener("unload", () => {}); navigator.locks.request("busy", () => new Promise(() => {}))</script>',
    headers: { 'cache-control': 'private, max-age=0' },
  });
  await visitor.setUser('bob');
  await tab.goto('/bobs');
  await declare(site, tab);
  await site.fail(502);
  await tab.pressBack();
  await tab.untilText('Pages you can still read');
});

describe('the owner is not changed by', () => {
  it('a page restored by Back, or an old tab whose attributes change', async () => {
    const { visitor, tab } = await journey({
      goesBack: true,
      headers: { 'cache-control': 'private, max-age=0' },
    });
    const old = await visitor.open('/old');
    await tab.show();
    await visitor.setUser('bob');
    await tab.goto('/bobs');
    await tab.back();
    expect(await tab.text('#who')).to.equal('alice');
    await old.eval(() => document.querySelector('offline-mode-provider').setAttribute('timeout', '5'));
    await old.ready();
    expect(await savedPaths(await visitor.open('/more'))).to.deep.equal(['/bobs', '/more']);
  });

  it('but a live page where user-selector finds nobody is signed out, and not saved', async () => {
    const { visitor, tab } = await journey({ attributes: { user: null, 'user-selector': '#who' } });
    await visitor.setUser('');
    await tab.goto('/public');
    await until(async () => !(await tab.stored()).includes('Secrets of'));
    expect(await tab.stored()).not.to.include('Page /public');
  });
});

describe('a copy is whole again after one healthy view, when the site has deleted', () => {
  const ways = {
    'every cache': async () =>
      void (await Promise.all((await caches.keys()).map((name) => caches.delete(name)))),
    'the records': async () => {
      const { name } = (await indexedDB.databases()).find(({ name }) => name.includes('copies'));
      await new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = () => resolve()));
    },
  };
  for (const [name, remove] of Object.entries(ways)) {
    it(name, async () => {
      const { site, tab } = await journeyWithAssets({
        visit: ['/rooms', '/today'],
        assetCache: 'max-age=3600',
      });
      await tab.eval(remove);
      await tab.goto('/today');
      expect(await savedPaths(tab)).to.deep.equal(['/today']);
      expect(await tab.stored()).not.to.include('<h1>Page /rooms');
      await tab.clearHttpCache();
      await site.fail(502);
      await tab.goto('/today');
      const looks = () => [window.appRan, getComputedStyle(document.querySelector('main')).marginTop];
      expect(await tab.eval(looks)).to.deep.equal([true, '7px']);
    });
  }
});
