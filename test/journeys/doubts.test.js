import { expect, journey, savedPaths, until, workerWith } from '../support/journey.js';
import {
  aliceBrowsed,
  expectAllOfAlice,
  expectNothingOfAlice,
  expectNotServed,
  questions,
  signIn,
  untilConfirmed,
  untilState,
  untilWithheld,
} from './alice.js';

// What each piece of evidence means is in `test/worker`. These show that a browser delivers it.

const BY_SELECTOR = { user: null, 'user-selector': '#who' };
const redirect = (location, headers) => ({ status: 302, headers: { location, ...headers } });
const SESSION_ENDS = { 'set-cookie': 'user=; Path=/' };
const TWO_PAGES = ['/rooms', '/today'];

/** The worker learns so late which tabs are open that a probe started at the same time ends first. */
const SLOW_TO_LIST_TABS = `const matchAll = clients.matchAll.bind(clients);
  clients.matchAll = (options) => new Promise((resolve) => setTimeout(resolve, 100)).then(() => matchAll(options));`;

describe('copies are withheld until a live page names the same user, after', () => {
  /** Alice's session ends unseen, and then `act` gives a sign of it. */
  async function withheldAfter(act, { site, visitor, tab }) {
    await visitor.setUser('');
    await act();
    await expectNotServed(site, tab);
    await untilWithheld(tab);
  }

  async function expectBackWithAlice({ site, visitor, tab }) {
    await site.mend();
    await visitor.setUser('alice');
    await tab.goto('/back-again');
    expect(await savedPaths(tab)).to.deep.equal(['/back-again', '/today']);
  }

  it('a page that was never saved redirects to a sign-in page, though the worker is then stopped', async () => {
    const trip = await journey();
    await withheldAfter(() => trip.tab.goto('/unseen'), trip);
    await trip.tab.stopWorkerIfAble();
    await expectNotServed(trip.site, trip.tab);
    await expectBackWithAlice(trip);
  });

  it("one redirects to another site's, though an outage is noticed before that is judged", async () => {
    const trip = await journey({
      routes: { '/sso': { body: 'Identity provider' }, ...workerWith(SLOW_TO_LIST_TABS) },
    });
    await trip.site.route('/unseen', redirect(`${await trip.site.elsewhere()}/sso`));
    await withheldAfter(() => trip.tab.goto('/unseen'), trip);
    await expectBackWithAlice(trip);
  });

  it('saved data answers 401', async () => {
    const trip = await journey();
    const { tab } = trip;
    await tab.fetch('/api/staff');
    await until(async () => (await tab.stored()).includes('"kind":"data"'));
    await withheldAfter(() => tab.fetch('/api/staff').then(() => untilWithheld(tab)), trip);
    await expectBackWithAlice(trip);
  });

  const signs = {
    'a link in words that nobody knows signs out': async ({ site, tab }) => {
      await site.route('/hwyl', redirect('/public/bare'));
      await site.route('/public/bare', { body: 'Hwyl fawr' });
      await tab.goto('/hwyl');
    },
    'a script does, and moves on': async ({ site, tab }) => {
      await site.route('/public/bare', { body: 'Home' });
      await tab.fetch('/api/calls', { method: 'POST' });
      await tab.goto('/public/bare');
    },
    'a form is posted from a page without the provider': async ({ site, tab }) => {
      await site.route('/session', { body: 'Wrong password' });
      await tab.goto('/welcome');
      await signIn(tab, 'bob');
    },
  };
  for (const [name, act] of Object.entries(signs)) {
    it(name, async () => {
      const trip = await journey();
      await withheldAfter(() => act(trip), trip);
      await expectBackWithAlice(trip);
    });
  }
});

describe('a harmless doubt is settled by one question, and costs no copies:', () => {
  for (const [way, attributes] of [
    ['user', {}],
    ['user-selector', BY_SELECTOR],
  ]) {
    it(`a form that ends on a page without the provider, with ${way}`, async () => {
      const { site, tab } = await aliceBrowsed({ attributes, routes: { '/book': { body: 'Thank you' } } });
      await tab.follow('#save');
      await untilConfirmed(site, tab);
      expect(await questions(site)).to.deep.equal(['/today']);
      await expectAllOfAlice(site, tab);
    });
  }

  it('a public page in a guest layout, or by two where a script gets no layout', async () => {
    const { site, tab } = await aliceBrowsed({ routes: { '/public': { page: { user: '' } } } });
    await tab.goto('/public');
    expect(await questions(site)).to.deep.equal(['/today']);
    await untilWithheld(tab, false);

    await site.forget();
    await site.route('/today', ({ headers }) =>
      headers['x-requested-with'] ? { body: 'Only the timetable' } : { page: {} },
    );
    await tab.goto('/public');
    expect(await questions(site), 'with no layout').to.deep.equal(['/today', '/today']);
    await expectAllOfAlice(site, tab);
  });
});

describe('no question is asked, and the copies are served, after', () => {
  // Those of one journey come in turn. No page of hers follows the first, so none lifts an earlier one's doubt.
  const journeys = [
    {
      'a popup names nobody, and a frame someone else': async ({ site, visitor, tab }) => {
        await site.route('/popup', { page: { user: '' } });
        await site.route('/frame', { page: { user: 'bob' } });
        await tab.clickToRun(() => open('/popup', 'popup', 'width=300'));
        await (await visitor.popup('/popup')).close();
        await tab.eval(async () => {
          const frame = document.body.appendChild(
            Object.assign(document.createElement('iframe'), { src: '/frame' }),
          );
          await new Promise((resolve) => (frame.onload = resolve));
          await frame.contentDocument.querySelector('offline-mode-provider').ready;
        });
      },
      'a CDN gives its stale page, which names nobody': async ({ site, tab }) => {
        await site.route('/public', { page: { user: '' }, headers: { age: '300' } });
        await tab.goto('/public');
      },
      'a bypassed page is opened while the worker sleeps': async ({ site, tab }) => {
        await site.route('/live/login', { body: 'Another application' });
        await tab.stopWorkerIfAble();
        await tab.goto('/live/login');
      },
      'a signed link to a download redirects': async ({ site, tab }) => {
        await site.route('/stored', { type: 'text/plain', body: 'File' });
        for (const target of ['/stored', `${await site.elsewhere()}/stored`]) {
          await site.route('/files/1', redirect(target));
          await tab.goto('/files/1?token=abc');
        }
      },
    },
    {
      'a form and a redirect end on her own pages': async ({ site, tab }) => {
        await site.route('/old', redirect('/today'));
        await tab.goto('/old');
        await tab.follow('#save');
      },
      'an error page with the tag injected answers a form': async ({ site, tab }) => {
        await site.route('/book', { status: 500, page: { user: '' } });
        await tab.follow('#save');
      },
    },
    {
      'a bypassed form is the first to meet the outage': async ({ site, tab }) => {
        await tab.eval(() => void (document.forms[0].action = '/live/book'));
        await site.fail(502);
        await tab.follow('#save');
        await untilState(tab, /"phase":"incident"/);
      },
    },
  ];
  for (const ways of journeys) {
    it(Object.keys(ways).join('; '), async () => {
      const trip = await journey({ attributes: { ...BY_SELECTOR, bypass: '/live/*' } });
      const { site, tab } = trip;
      for (const [name, act] of Object.entries(ways)) {
        await act(trip);
        expect(await questions(site), name).to.deep.equal([]);
      }
      await site.fail(502);
      expect(await tab.goto('/today')).to.equal(200);
      expect(await questions(site)).to.deep.equal([]);
    });
  }
});

describe('a question', () => {
  it('leaves the flash message of a script for the page that it goes to', async () => {
    const { site, tab } = await journey();
    await site.route('/booked', { page: {}, stall: 1000 });
    await site.forget();
    await tab.fetch('/api/sessions/12', { method: 'DELETE' });
    await tab.goto('/booked');
    await untilConfirmed(site, tab);
    const pages = (await site.log()).filter((line) => /^GET \/(today|booked)/.test(line));
    expect(pages.slice(0, 2)).to.deep.equal(['GET /booked', 'GET /today']);
  });

  it("is a script's request that follows no redirect, so a sign-in returns where it would have", async () => {
    const routes = { '/book': { body: '<link rel="icon" href="data:,">Bye', headers: SESSION_ENDS } };
    const { site, tab } = await journey({ routes, visit: TWO_PAGES });
    await site.forget();
    await tab.follow('#save');
    await untilState(tab, /"signingInAt":/);
    const asked = (await site.requests())
      .filter(({ method }) => method === 'GET')
      .filter(({ path }) => /today|rooms|welcome/.test(path));
    expect(asked.map(({ path, headers }) => `${path} ${headers['x-requested-with']}`)).to.deep.equal([
      '/today XMLHttpRequest',
      '/rooms XMLHttpRequest',
    ]);
    await expectNotServed(site, tab);
  });

  it('is not asked while someone is at the sign-in page that a link has led to', async () => {
    const routes = { '/welcome': { page: { body: '<input type="password">' } } };
    const { site, visitor, tab } = await journey({ routes, visit: TWO_PAGES });
    await visitor.setUser('');
    await tab.goto('/rooms');
    await tab.goto('/public');
    expect(await questions(site)).to.deep.equal([]);
    await expectNotServed(site, tab);
  });
});

describe('the copies are wiped once the server', () => {
  it("agrees with a page that names nobody, which is then a visitor's", async () => {
    const { site, visitor, tab } = await aliceBrowsed();
    await visitor.setUser('');
    await tab.goto('/public');
    expect(await savedPaths(tab)).to.deep.equal(['/public']);
    await expectNothingOfAlice(site, tab);
  });

  it('names the user whom a script has switched to, whose data is never filed under Alice', async () => {
    const routes = { '/users/7/impersonate': { headers: { 'set-cookie': 'user=bob; Path=/' }, body: 'OK' } };
    const { site, tab } = await aliceBrowsed({ routes });
    await tab.fetch('/users/7/impersonate', { method: 'POST' });
    expect((await tab.fetch('/api/rooms')).text).to.include('bob');
    await until(async () => {
      const stored = await tab.stored();
      expect(stored).not.to.include('/api/rooms');
      return !stored.includes('Secrets of');
    });
    await expectNothingOfAlice(site, tab);
  });
});
