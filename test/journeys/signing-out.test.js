import {
  declare,
  engine,
  expect,
  journey,
  MOVABLE_CLOCK,
  posts,
  recover,
  savedPaths,
  skipAhead,
  until,
  untilDrafts,
  workerWith,
} from '../support/journey.js';
import {
  aliceBrowsed,
  expectAllOfAlice,
  expectNothingOfAlice,
  questions,
  signIn,
  untilConfirmed,
  untilState,
  untilWiped,
  untilWithheld,
} from './alice.js';

const SESSION_ENDS = { 'set-cookie': 'user=; Path=/' };
const NOTICE = 'may still have you signed in';
const link = (href, more = '') => `<a id="go" href="${href}" ${more}>Go</a>`;
const form = (action, button = '', more = '') =>
  `<form method="post" action="${action}" ${more}><button id="go" ${button}>Go</button></form>`;
const requestsTo = async (site, path) => (await site.requests()).filter((request) => request.path === path);

/** Alice also has text that has met an outage, which is over. */
async function aliceHasDraft(options) {
  const trip = await aliceBrowsed(options);
  const { site, tab } = trip;
  await declare(site, tab);
  await tab.type('[name=client]', 'Ann');
  await untilDrafts(tab, 1);
  await recover(site, tab);
  return trip;
}

describe('nothing of Alice can be reached after she signs out', () => {
  it('by a link: not her name, where she has been, or what she was typing', async () => {
    const { site, tab } = await aliceBrowsed({ assets: true });
    await tab.type('[name=client]', 'Annabel');
    await tab.untilAttended();
    await tab.follow('#sign-out');
    expect(await tab.image('/photo.svg')).to.equal(0);
    await until(async () => !/alice|rooms|Annabel/.test(await tab.stored()));
    await expectNothingOfAlice(site, tab);
  });

  it('to a goodbye page that was rendered for her', async () => {
    const { site, tab } = await aliceHasDraft({
      routes: { '/abmelden': { page: {}, headers: SESSION_ENDS } },
    });
    await tab.goto('/abmelden');
    await untilDrafts(tab, 0);
    expect(await requestsTo(site, '/abmelden')).to.have.length(1);
    await expectNothingOfAlice(site, tab);
  });

  it('to a sign-in page, which needs no question', async () => {
    const routes = {
      '/logout/42': { status: 302, headers: { location: '/login', ...SESSION_ENDS } },
      '/login': { body: 'Sign in' },
    };
    const { site, tab } = await aliceBrowsed({ routes });
    await tab.goto('/logout/42');
    await untilWiped(tab);
    expect(await questions(site)).to.deep.equal([]);
  });

  it('by a request so slow that the server has confirmed her meanwhile', async () => {
    const routes = {
      '/logout': { hold: true, status: 302, headers: { location: '/gone', ...SESSION_ENDS } },
      '/gone': { body: 'Goodbye' },
      ...workerWith(MOVABLE_CLOCK),
    };
    const { site, visitor, tab } = await aliceHasDraft({ routes });
    const other = await visitor.open('/welcome', { window: true });
    await tab.eval(() => void setTimeout(() => document.querySelector('#sign-out').click()));
    await untilWithheld(other);
    await skipAhead(other, 10_000);
    await untilConfirmed(site, other);
    await site.release('/logout');
    await untilDrafts(other, 0);
    await expectNothingOfAlice(site, other);
  });

  it('by way of another site, which may be the one to end the session', async () => {
    const { site, visitor, tab } = await aliceBrowsed({
      routes: { '/provider': { body: 'Signing you out' } },
    });
    const other = await visitor.open('/welcome', { window: true });
    await site.route('/logout', { status: 302, headers: { location: `${await site.elsewhere()}/provider` } });
    await tab.follow('#sign-out');
    await untilWiped(other);
    expect(await questions(site)).to.deep.equal([]);
  });

  it('by a JSON call', async () => {
    const { site, tab } = await aliceBrowsed({
      routes: { '/livewire/update': { headers: SESSION_ENDS, body: '{}' } },
    });
    const body = JSON.stringify({ components: [{ calls: [{ method: 'logout' }] }] });
    await tab.fetch('/livewire/update', {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    });
    await expectNothingOfAlice(site, tab);
  });

  it("by a script's FormData", async () => {
    await engine.needs("a request's stream");
    const { site, tab } = await aliceBrowsed({ routes: { '/api/ajax': { headers: SESSION_ENDS } } });
    await tab.eval(async () => {
      const body = new FormData();
      body.set('action', 'logout');
      await (await fetch('/api/ajax', { method: 'POST', body })).text();
    });
    await expectNothingOfAlice(site, tab);
  });

  it("by a script, at the site's own URL, with the worker stopped before and after", async () => {
    const { site, tab } = await aliceBrowsed({
      attributes: { logout: '/api/leave' },
      routes: { '/api/leave': { headers: SESSION_ENDS } },
    });
    await tab.stopWorker();
    await tab.fetch('/api/leave', { method: 'POST' });
    await untilState(tab, /"withheld":true|signedOutAt":\d/);
    await tab.stopWorker();
    await tab.goto('/welcome');
    await expectNothingOfAlice(site, tab);
  });

  it("while the worker's state cannot be read", async () => {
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

  it('in the profile folder, though her copies have just been read', async () => {
    const { site, visitor, tab } = await aliceBrowsed({ profile: true });
    await site.fail(502);
    await tab.goto('/today');
    for (const url of ['/api/staff', '/api/report']) expect((await tab.fetch(url)).text).to.include('alice');
    await tab.follow('#sign-out');
    await untilState(tab, /"wiping":false,"signedOutAt":\d/);
    const texts = ['Secrets of', 'report for alice', '"path":"/api/staff"', '<!--alice'];
    expect(await visitor.filesWith(...texts)).to.deep.equal([]);
  });

  it('in another tab that shows a copy, though a live page stays', async () => {
    const { site, visitor, tab } = await journey({ visit: ['/rooms'] });
    const live = await visitor.open('/staff', { window: true });
    await site.route('/rooms', { status: 500, body: 'Broken' });
    const copy = await visitor.open('/rooms', { window: true });
    await copy.type('[name=client]', 'Annabel');
    await tab.follow('#sign-out');
    await copy.untilText('Broken');
    await until(async () => !(await copy.stored()).includes('Annabel'));
    expect(await live.text('#who')).to.equal('alice');
  });

  it('in the record of a tab that stays open, which a restarted worker still looks after', async () => {
    const { site, visitor, tab } = await journey();
    const live = await visitor.open('/rooms', { window: true });
    await tab.follow('#sign-out');
    await until(async () => !/alice|rooms/.test(await tab.stored()));
    await tab.stopWorker();
    await declare(site, live);
    expect(await live.fetch('/api/book', { method: 'POST' })).to.include({ status: 503 });
    expect(await posts(site)).to.deep.equal([]);
    expect(await live.text('#who')).to.equal('alice');
    expect(await tab.stored()).not.to.match(/alice|rooms/);
  });

  it('with no worker, once a page names nobody', async () => {
    const routes = { '/welcome': { page: {} } };
    const { site, tab } = await journey({ insecure: true, routes });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await untilDrafts(tab, 1);
    await tab.follow('#sign-out');
    await untilDrafts(tab, 0);
  });
});

describe('nothing is lost to', () => {
  it('a wiki page called Logout, a list of sign-outs or calls by script, then or in an outage', async () => {
    const { site, tab } = await aliceHasDraft({ head: link('/wiki/Logout') });
    await tab.follow('#go');
    expect(await savedPaths(tab)).to.include('/wiki/Logout');
    await tab.follow('#go');
    expect(await questions(site), 'about the wiki page').to.deep.equal(['/today']);

    await site.forget();
    await site.route('/today', { status: 302, headers: { location: '/rooms' } });
    await tab.goto('/audit?action=logout');
    expect(await questions(site), 'where the first page has moved').to.deep.equal(['/today', '/rooms']);
    await site.route('/today', null);
    for (const [url, method] of [
      ['/api/sessions/12', 'DELETE'],
      ['/api/events?action=logout', 'GET'],
    ]) {
      await site.forget();
      await tab.fetch(url, { method });
      await untilConfirmed(site, tab);
    }

    await site.fail(502);
    await tab.fetch('/api/events?action=logout');
    await tab.reload();
    await tab.goto('/today');
    for (const from of ['another page', 'its own copy']) {
      await tab.follow('#go');
      expect(await tab.text('h1'), `from ${from}`).to.equal('Page /wiki/Logout');
    }
    expect(await tab.draftCount()).to.equal(1);
    await expectAllOfAlice(site, tab);
  });

  it('a link in an outage to such a page, which was saved before the worker could suspect it', async () => {
    const { site, tab } = await journey({ visit: ['/wiki/Logout', '/today'], head: link('/wiki/Logout') });
    await site.fail(502);
    await tab.follow('#go');
    expect(await savedPaths(tab)).to.deep.equal(['/today', '/wiki/Logout']);
  });

  it('such a page that is first opened in an outage, though the copies are on hold until that ends', async () => {
    const { site, tab } = await aliceHasDraft({ head: link('/wiki/Logout') });
    await site.fail(502);
    await tab.follow('#go');
    await tab.untilText('This page has no saved copy');
    expect(await tab.goto('/rooms')).to.equal(503);
    await site.mend();
    await until(async () => (await tab.goto('/staff')) === 200);
    await recover(site, tab);
    expect(await tab.draftCount()).to.equal(1);
    await expectAllOfAlice(site, tab);
  });

  it("a script's call for such a page, which a gateway fails only after the question has gone unanswered", async () => {
    const { site, tab } = await aliceHasDraft();
    const untilGivenUp = (questions) =>
      untilState(tab, new RegExp(`^(?!.*"suspicion").*"asked":\\[(\\d+,){${questions - 1}}`));
    for (const path of ['/', '/today', '/rooms']) await site.route(path, { status: 504 });
    await site.route('/api/audit', { status: 504, hold: true });
    await tab.eval(() => void fetch('/api/audit?action=logout').then((answer) => answer.text()));
    await untilGivenUp(1);
    await site.release('/api/audit');
    await untilGivenUp(2);
    for (const path of ['/', '/today', '/rooms']) await site.route(path, null);
    await recover(site, tab);
    await tab.goto('/staff');
    expect(await tab.draftCount()).to.equal(1);
    await expectAllOfAlice(site, tab);
  });

  it('a sign-in page that only asks whether she means it', async () => {
    const { site, tab } = await journey({ routes: { '/wp-login.php': { status: 403, body: 'Really?' } } });
    await tab.goto('/wp-login.php?action=logout');
    await untilConfirmed(site, tab);
    await site.fail(502);
    expect(await tab.goto('/today')).to.equal(200);
  });

  it('a prefetch, an icon, another origin, bypass or a control marked data-write, and no question is needed', async () => {
    const { site, tab } = await journey({ visit: [], attributes: { bypass: '/live/*' } });
    await site.route('/tagged/logout', { body: 'Elsewhere' });
    await site.route('/sessions/12', { status: 502 });
    await site.configure({
      body: `${link(`${await site.elsewhere()}/tagged/logout`)}<a id="live" href="/live/logout">Live</a>
        <button id="cancel" data-write onclick="fetch('/sessions/12', { method: 'DELETE' }).then(() => (window.done = true))">Cancel</button>`,
    });
    for (const control of ['#go', '#live']) {
      await tab.goto('/today');
      await tab.follow(control);
    }
    await tab.goto('/today');
    await tab.fetch('/accounts/logout/', {
      headers: { accept: 'text/html', 'x-turbo-request-id': '1', 'x-sec-purpose': 'prefetch' },
    });
    await site.fail(502);
    await tab.image('/icons/logout.svg');
    await tab.click('#cancel');
    await tab.until(() => window.done);
    expect(await tab.goto('/today')).to.equal(200);
    expect(await questions(site)).to.deep.equal([]);
  });

  it('signing a thing out, which an outage refuses like any write', async () => {
    const body = `<readonly-guard>${form('/equipment/12/sign-out')}${form('/sign-out', 'data-write').replace('"go"', '"marked"')}</readonly-guard>`;
    const { site, tab } = await aliceBrowsed({ body });
    await declare(site, tab);
    await tab.until(() => document.querySelectorAll('[aria-disabled=true]').length === 2);
    expect(await tab.fetch('/api/rooms/7/sessions', { method: 'DELETE' })).to.include({ status: 503 });
    await recover(site, tab);
    await expectAllOfAlice(site, tab);
  });
});

describe('signing out in an outage takes the page away, says so, and is sent once:', () => {
  const controls = {
    link: link('/logout'),
    form: form('/logout'),
    script: `<button id="go" onclick="fetch('/logout', { method: 'POST' }).catch(() => {})">Go</button>`,
  };
  for (const [control, failure, known] of [
    ['link', 502, false],
    ['form', 'refuse', false],
    ['link', 'hang', false],
    ['script', 502, false],
    ['form', 'hang', true],
    ['script', 'hang', true],
  ]) {
    it(`by a ${control}, with the server at ${failure}, ${known ? 'in an incident' : 'before anyone has noticed'}`, async () => {
      const { site, tab } = await journey({ body: controls[control], attributes: { timeout: 1 } });
      await site.fail(failure);
      if (known) await tab.goto('/today');
      if (known) await tab.untilPhase('incident');
      // A driver may wait for the navigation that a click of its own starts.
      await tab.eval(() => void setTimeout(() => document.querySelector('#go').click()));
      expect(await tab.untilText(NOTICE)).not.to.include('alice');
      await untilWiped(tab);
      await site.mend();
      await tab.reload();
      expect(await requestsTo(site, '/logout')).to.have.length(failure === 'refuse' ? 0 : 1);
    });
  }

  it('other tabs and Back show nothing either, and the next page that names her says so again', async () => {
    const { site, visitor, tab } = await aliceBrowsed({
      goesBack: true,
      headers: { 'cache-control': 'private, no-cache' },
    });
    await site.fail(502);
    const other = await visitor.open('/rooms', { window: true });
    await other.type('[name=client]', 'Annabel');
    await tab.goto('/rooms');
    await tab.follow('#sign-out');
    await other.untilText(NOTICE);
    await tab.untilText(NOTICE);
    await tab.eval(() => void (window.left = setTimeout(() => history.back())));
    await tab.until(() => !window.left);
    expect(await tab.untilText(NOTICE)).not.to.include('alice');
    await until(async () => !/alice|Annabel/.test(await other.stored()));

    await site.mend();
    await site.route('/public', { page: { user: '' } });
    for (const url of ['/public', '/today']) await tab.goto(url);
    await tab.untilText('You are still signed in', 'incident-banner');
    await tab.goto('/rooms');
    expect(await tab.text('incident-banner')).not.to.include('signed in');
    expect(await requestsTo(site, '/logout')).to.have.length(1);
  });
});

describe('signing out', () => {
  // Which words count is in `test/core/sign-out.test.js`. These are the ways in which a browser sends them.
  const ways = {
    'a link': ['/bye', link('/bye')],
    'a form': ['/log-out', form('/log-out')],
    "a button's name": ['/account', form('/account', 'name="logout"')],
    "a button's name in a multipart form": [
      '/account',
      form('/account', 'name="signout"', 'enctype="multipart/form-data"'),
    ],
  };
  const goodbye = {
    headers: { 'clear-site-data': '"storage"', ...SESSION_ENDS },
    body: '<link rel="icon" href="data:,">Goodbye',
  };

  for (const [way, [path, control]] of Object.entries(ways)) {
    const body = `<readonly-guard>${control}</readonly-guard>`;

    it(`by ${way} works through a guard in an incident, and wipes the copies`, async () => {
      const routes = { [path]: { body: 'Goodbye', headers: SESSION_ENDS } };
      const { site, tab } = await journey({ body, attributes: { logout: '/bye' }, routes });
      await declare(site, tab);
      await tab.goto('/today');
      await tab.follow('#go');
      expect(await tab.text()).to.equal('Goodbye');
      await untilWiped(tab);
    });

    for (const redirect of [false, true]) {
      it(`by ${way} lands on Clear-Site-Data, ${redirect ? 'with' : 'without'} a redirect`, async () => {
        const routes = {
          [path]: redirect ? { status: 303, headers: { location: '/gone' } } : goodbye,
          '/gone': goodbye,
          // Where the worker loses its race in Chromium, a form's page is loaded again.
          '/today': ({ user }) => (user ? { page: {} } : { body: 'Goodbye' }),
        };
        const { site, tab } = await journey({ body, attributes: { logout: '/bye' }, routes });
        await tab.eval(() => void setTimeout(() => document.querySelector('#go').click()));
        await tab.untilText('Goodbye');
        expect(await posts(site)).to.have.length(way === 'a link' ? 0 : 1);
      });
    }
  }

  it('is not what a redirect means that leads to expired contracts, or to a step of signing in', async () => {
    const routes = {
      '/contracts': { status: 302, headers: { location: '/contracts/expired' } },
      '/billing': { status: 302, headers: { location: '/login/verify' } },
    };
    const { site, tab } = await journey({ routes, visit: ['/today', '/contracts'] });
    await untilWithheld(tab, false);
    expect(await savedPaths(tab)).to.deep.equal(['/contracts/expired', '/today']);
    await tab.goto('/billing');
    expect(await requestsTo(site, '/login/verify'), 'each may send a code').to.have.length(1);
  });

  it('is followed by a sign-in that saves pages as before, each fetched once', async () => {
    const { site, tab } = await journey();
    await tab.follow('#sign-out');
    await untilWiped(tab);
    await site.forget();
    await signIn(tab, 'alice');
    expect(await savedPaths(tab)).to.deep.equal(['/']);
    expect((await site.log()).filter((line) => line === 'GET /')).to.have.length(1);
    expect(await tab.text('incident-banner')).to.equal('');
  });
});
