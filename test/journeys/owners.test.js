import {
  declare,
  engine,
  expect,
  journey,
  MOVABLE_CLOCK,
  savedPaths,
  skipAhead,
  until,
  workerWith,
} from '../support/journey.js';

/** Alice has pages, data and an image saved. */
async function aliceBrowsed(options) {
  const trip = await journey({ visit: ['/today', '/rooms'], ...options });
  await trip.tab.fetch('/api/staff');
  await until(async () => (await trip.tab.stored()).includes('"user":"alice"}'));
  return trip;
}

const untilWiped = (tab) => until(async () => !(await tab.stored()).includes('Secrets of'), 'the wipe');

async function expectNothingOfAlice(site, tab) {
  await site.fail(502);
  for (const url of ['/today', '/rooms']) {
    await tab.goto(url);
    expect(await tab.eval(() => document.documentElement.outerHTML)).not.to.match(/alice|\/rooms/);
  }
  // The fallback page's CSP forbids requests, so they are made from a page that allows them.
  await site.mend();
  await site.route('/api/staff', { status: 502 });
  await site.route('/photo.svg', { status: 502 });
  await tab.goto('/welcome');
  expect((await tab.fetch('/api/staff')).text).not.to.include('alice');
  expect(await tab.image('/photo.svg')).to.equal(0);
  expect(await tab.stored()).not.to.match(/Secrets of <b id="who">alice|"user":"alice"}|<!--alice/);
}

async function signIn(tab, user) {
  await tab.goto('/welcome');
  await tab.type('[name=user]', user);
  await tab.follow('button');
}

describe('nothing of the first user can be reached', () => {
  it('after signing out', async () => {
    const { site, tab } = await aliceBrowsed();
    await tab.follow('#sign-out');
    expect(await tab.image('/photo.svg')).to.equal(0);
    await expectNothingOfAlice(site, tab);
  });

  it('not even her name, or where she has been', async () => {
    const { tab } = await aliceBrowsed();
    await tab.follow('#sign-out');
    await until(async () => !/alice|rooms/.test(await tab.stored()));
  });

  it('after signing out with the worker stopped', async () => {
    const { site, tab } = await aliceBrowsed();
    await tab.stopWorker();
    await tab.goto('/logout');
    await expectNothingOfAlice(site, tab);
  });

  it("after a script posts to the site's own sign-out URL, with the worker stopped", async () => {
    const { site, visitor, tab } = await aliceBrowsed({ attributes: { logout: '/api/leave' } });
    await tab.stopWorker();
    await tab.fetch('/api/leave', { method: 'POST' });
    await visitor.setUser('');
    await untilWiped(tab);
    await expectNothingOfAlice(site, tab);
  });

  it('after a script signs out with FormData', async () => {
    await engine.needs("a request's stream");
    const { site, visitor, tab } = await aliceBrowsed();
    await tab.eval(async () => {
      const body = new FormData();
      body.set('action', 'logout');
      await fetch('/api/ajax', { method: 'POST', body });
    });
    await visitor.setUser('');
    await untilWiped(tab);
    await expectNothingOfAlice(site, tab);
  });

  it("after signing out while the worker's state cannot be read", async () => {
    const unreadable = `const list = indexedDB.databases.bind(indexedDB); let first = true;
      indexedDB.databases = async () => {
        if (first && !(first = false) && (await caches.delete('broken'))) throw new DOMException('Lost', 'UnknownError');
        return list();
      };`;
    const { site, tab } = await aliceBrowsed({ routes: workerWith(unreadable) });
    await tab.eval(async () => void (await caches.open('broken')));
    await tab.stopWorker();
    await tab.follow('#sign-out');
    await untilWiped(tab);
    await tab.stopWorker();
    await expectNothingOfAlice(site, tab);
  });

  it('after a link signs someone else in, and leads to a page that is broken', async () => {
    const headers = { location: '/today', 'set-cookie': 'user=bob; Path=/' };
    for (const link of ['/auth/callback?code=1', '/l/8f3a']) {
      const { site, tab } = await aliceBrowsed({
        routes: { [link.split('?')[0]]: { status: 302, headers } },
      });
      await site.route('/today', { status: 500, body: 'Broken' });
      await tab.goto(link);
      expect(await tab.text()).to.equal('Broken');
    }
  });

  it('after signing out in an outage, by Back either, and the fallback page warns of the session', async () => {
    const { site, tab } = await aliceBrowsed({ headers: { 'cache-control': 'private, no-cache' } });
    await site.fail(502);
    await tab.goto('/today');
    await tab.follow('#sign-out');
    await tab.eval(() => void setTimeout(() => history.back()));
    expect(await tab.untilText('may still have you signed in')).not.to.include('alice');
    await expectNothingOfAlice(site, tab);
  });

  it('after a change of user, even from her old tab', async () => {
    const { site, visitor, tab } = await aliceBrowsed();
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

  it('after a live page shows that she is signed out', async () => {
    const { site, visitor, tab } = await aliceBrowsed();
    await visitor.setUser('');
    await tab.goto('/public');
    await expectNothingOfAlice(site, tab);
  });

  it('after the browser is closed, without max-age', async () => {
    const { site, visitor } = await aliceBrowsed({ profile: true });
    const [cookie] = (await visitor.cookies()).filter(({ name }) => name !== 'user');
    expect(cookie).to.include({ name: 'offline-mode-session', session: true });
    await visitor.restart();
    await expectNothingOfAlice(site, await visitor.newTab());
  });

  it('after the browser is closed, where the worker cannot read cookies', async () => {
    const blind = workerWith('Object.defineProperty(self, "cookieStore", {});');
    const { site, visitor, tab } = await aliceBrowsed({ profile: true, routes: blind });
    await declare(site, tab);
    const fresh = await visitor.newTab();
    await fresh.goto('/welcome');
    await tab.close();
    await fresh.stopWorker();
    await site.fail(502);
    await fresh.goto('/today', { ready: false });
    await fresh.untilText('Secrets of alice');

    await visitor.restart();
    await expectNothingOfAlice(site, await visitor.newTab());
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
    const { site, visitor, tab } = await aliceBrowsed();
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
});

describe('copies', () => {
  it('outlive the browser with max-age, and need no cookie', async () => {
    const { site, visitor } = await journey({ profile: true, attributes: { 'max-age': 3600 } });
    expect((await visitor.cookies()).map(({ name }) => name)).to.deep.equal(['user']);
    await visitor.restart();
    await site.fail('refuse');
    expect(await (await visitor.open('/today')).text()).to.include('Secrets of alice');
  });

  it('end at max-age, and leave the disk', async () => {
    const { site, tab } = await journey({ attributes: { 'max-age': 2, 'poll-interval': 1 } });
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
    expect(newest).to.have.keys('url', 'title', 'savedAt').and.include({ title: 'Page /rooms' });
    await tab.provider('clear');
    expect(await tab.stored()).not.to.match(/Secrets of|\/api\/staff/);
  });

  it('of a signed-out visitor are kept when they are public, with no cookie', async () => {
    const { site, visitor, tab } = await journey({ user: '', visit: ['/public'], assetCache: 'no-cache' });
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

describe('the owner is not changed by', () => {
  const bySelector = { user: null, 'user-selector': '#who' };
  const ways = {
    'an error page with the tag injected': async ({ site, tab }) => {
      await site.route('/broken', { status: 502, page: { user: '' } });
      await tab.goto('/broken');
    },
    'an error page that answers a form': async ({ site, tab }) => {
      await site.route('/book', { status: 500, page: { user: '' } });
      await tab.follow('#save');
    },
    'a popup': async ({ site, visitor, tab }) => {
      await site.route('/popup', { page: { user: '' } });
      await tab.clickToRun(() => open('/popup', 'popup', 'width=300'));
      await (await visitor.popup('/popup')).close();
    },
    'a frame': async ({ site, tab }) => {
      await site.route('/frame', { page: { user: 'bob' } });
      await tab.eval(async () => {
        const frame = document.body.appendChild(
          Object.assign(document.createElement('iframe'), { src: '/frame' }),
        );
        await new Promise((resolve) => (frame.onload = resolve));
        await frame.contentDocument.querySelector('offline-mode-provider').ready;
      });
    },
    'a search for "logout"': ({ tab }) => tab.fetch('/api/search?q=logout'),
    'an icon named logout.svg': ({ tab }) => tab.image('/icons/logout.svg'),
  };
  for (const [name, act] of Object.entries(ways)) {
    it(name, async () => {
      const trip = await journey({ attributes: bySelector, visit: ['/today', '/rooms'] });
      await act(trip);
      await trip.site.fail(502);
      await trip.tab.goto('/today');
      expect(await savedPaths(trip.tab)).to.deep.equal(['/rooms', '/today']);
    });
  }

  it('a page restored by Back, or an old tab whose attributes change', async () => {
    const { visitor, tab } = await journey({ headers: { 'cache-control': 'private, max-age=0' } });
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
    const { visitor, tab } = await journey({ attributes: bySelector });
    await visitor.setUser('');
    await tab.goto('/public');
    expect(await tab.stored()).not.to.match(/Secrets of|Page \/public/);
  });
});

describe('copies are withheld until a live page names the same user, after', () => {
  const signs = {
    'a saved page redirects': async ({ visitor, tab }) => {
      await visitor.setUser('');
      await tab.goto('/rooms');
    },
    'saved data answers 401': async ({ visitor, tab }) => {
      await visitor.setUser('');
      await tab.fetch('/api/staff');
    },
    'a saved fragment tells htmx to go elsewhere': async ({ site, tab }) => {
      await site.route('/api/staff', { type: 'application/json', headers: { 'hx-redirect': '/welcome' } });
      await tab.fetch('/api/staff');
    },
    'the return from single sign-on': async ({ site, tab }) => {
      await site.route('/auth/callback', { body: 'Signed in' });
      await tab.goto('/auth/callback?code=1');
    },
    'an error page names someone else': async ({ site, tab }) => {
      await site.route('/missing', { status: 404, page: { user: 'bob' } });
      await tab.goto('/missing');
    },
    'a script posts a password from a page without the provider': async ({ tab }) => {
      await tab.goto('/welcome');
      await tab.fetch('/api/enter', {
        method: 'POST',
        body: 'password=x',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
      });
    },

    'a form is posted from a page without the provider': async ({ site, tab }) => {
      await site.route('/', { body: 'Signed in' });
      await signIn(tab, 'bob');
    },
  };
  for (const [name, act] of Object.entries(signs)) {
    it(name, async () => {
      const trip = await aliceBrowsed();
      const { site, visitor, tab } = trip;
      await act(trip);
      await until(async () => (await tab.stored()).includes('"withheld":true'));
      await tab.stopWorkerIfAble();
      await site.fail(502);
      expect(await tab.goto('/today')).to.equal(503);
      expect(await tab.text()).not.to.include('Page /');

      await site.mend();
      await visitor.setUser('alice');
      await tab.goto('/back-again');
      expect(await savedPaths(tab)).to.deep.equal(['/back-again', '/rooms', '/today']);
    });
  }

  it('but not after a heartbeat from a page without the provider', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/welcome'] });
    await tab.fetch('/api/ajax', {
      method: 'POST',
      body: 'action=heartbeat',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
    });
    await site.fail(502);
    expect(await tab.goto('/today')).to.equal(200);
  });

  it("but not after a form from the owner's own page", async () => {
    const { site, tab } = await journey({ routes: { '/book': { body: 'Thank you' } } });
    await tab.follow('#save');
    await site.fail(502);
    expect(await tab.goto('/today')).to.equal(200);
  });
});

describe('signing out', () => {
  const form = (action, button = '', more = '') =>
    `<form method="post" action="${action}" ${more}><button id="go" ${button}>Go</button></form>`;
  const ways = {
    'a link': ['/accounts/sign_out/', '<a id="go" href="/accounts/sign_out/">Go</a>'],
    'an action parameter': ['/wp-login.php', '<a id="go" href="/wp-login.php?action=logout">Go</a>'],
    'a logout pattern': ['/bye', '<a id="go" href="/bye">Go</a>'],
    'a form': ['/log-out', form('/log-out')],
    'deleting the session, as Rails does': [
      '/session',
      '<form method="post" action="/session"><input type="hidden" name="_method" value="delete"><button id="go">Go</button></form>',
    ],

    "a button's name": ['/account', form('/account', 'name="logout"')],
    "a button's name in a multipart form": [
      '/account',
      form('/account', 'name="signout"', 'enctype="multipart/form-data"'),
    ],
  };
  const clearing = { 'clear-site-data': '"storage"' };

  for (const [way, [path, control]] of Object.entries(ways)) {
    it(`by ${way} works through a guard in an incident, and wipes the copies`, async () => {
      const { site, tab } = await journey({
        body: `<readonly-guard>${control}</readonly-guard>`,
        attributes: { logout: '/bye' },
        routes: { [path]: { body: 'Goodbye' } },
      });
      await declare(site, tab);
      await tab.goto('/today');
      await tab.follow('#go');
      expect(await tab.text()).to.equal('Goodbye');
      await until(async () => !(await tab.stored()).includes('Secrets of'));
    });

    for (const redirect of [false, true]) {
      it(`by ${way} lands on Clear-Site-Data after one request, ${redirect ? 'with' : 'without'} a redirect`, async () => {
        const landing = { headers: clearing, body: '<link rel="icon" href="data:,">Goodbye' };
        const { site, tab } = await journey({
          body: control,
          attributes: { logout: '/bye' },
          routes: {
            [path]: redirect ? { status: 303, headers: { location: '/gone' } } : landing,
            '/gone': landing,
          },
        });
        await site.forget();
        await tab.follow('#go');
        expect(await tab.text()).to.equal('Goodbye');
        const paths = (await site.requests())
          .filter(({ method }) => method !== 'HEAD')
          .map((request) => request.path);
        expect(paths).to.deep.equal(redirect ? [path, '/gone'] : [path]);
      });
    }
  }

  it("by the site's own URL lands on Clear-Site-Data, with the worker stopped", async () => {
    const routes = { '/bye': { body: 'Bye', headers: { 'clear-site-data': '"storage"' } } };
    const { site, tab } = await journey({ routes, attributes: { logout: '/bye' } });
    await tab.stopWorker();
    await tab.goto('/bye');
    expect(await tab.text()).to.equal('Bye');
    expect((await site.log()).filter((line) => line === 'GET /bye')).to.have.length(1);
  });

  it('by the server, which redirects to a page with Clear-Site-Data, lands', async () => {
    const routes = { '/expired': { body: 'Expired', headers: { 'clear-site-data': '"storage"' } } };
    const { site, tab } = await journey({ routes });
    await site.route('/today', { status: 302, headers: { location: '/expired' } });
    await tab.goto('/today');
    expect(await tab.text()).to.equal('Expired');
  });

  it('is not what a redirect to a page of expired contracts means: that page is saved', async () => {
    const routes = { '/contracts': { status: 302, headers: { location: '/contracts/expired' } } };
    const { tab } = await journey({ routes, visit: ['/today', '/contracts'] });
    expect(await savedPaths(tab)).to.deep.equal(['/contracts/expired', '/today']);
  });

  it('is not followed by a second request for a step of signing in, which may send a code', async () => {
    const routes = { '/billing': { status: 302, headers: { location: '/login/verify' } } };
    const { site } = await journey({ routes, visit: ['/today', '/billing'] });
    expect((await site.log()).filter((line) => line.includes('verify'))).to.have.length(1);
  });

  it('is followed by a sign-in that saves pages as before, each fetched once', async () => {
    const { site, tab } = await journey();
    await tab.follow('#sign-out');
    await site.forget();
    await signIn(tab, 'alice');
    expect(await savedPaths(tab)).to.deep.equal(['/']);
    expect((await site.log()).filter((line) => line === 'GET /')).to.have.length(1);
  });
});
