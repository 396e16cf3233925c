import {
  declare,
  expect,
  HALF_DRAWS,
  journey,
  MOVABLE_CLOCK,
  recover,
  savedPaths,
  skipAhead,
  until,
  workerWith,
} from '../support/journey.js';

const json = (value, more) => ({ type: 'application/json', body: JSON.stringify(value), ...more });
const NEVER = { 'preload-delay': '3600' };
const AT_ONCE = { 'preload-delay': '0' };
const FIVE = ['/api/1', '/api/2', '/api/3', '/api/4', '/api/5'];

const preloading = (preload, attributes = NEVER, options) =>
  journey({ ...options, attributes: { preload: preload.join('\n'), ...attributes } });
const preloadedAt = (tab) =>
  tab.until(() => document.querySelector('offline-mode-provider').state.preloadedAt);
const untilAsked = (site, count) => until(async () => (await site.preloads()).length >= count);
const errors = async (tab) => (await tab.events('error')).map(({ message }) => message);

/** A run that has saved /api/1 and /api/2, and waits for the next two. */
async function midRun() {
  const routes = { '/api/3': json('third', { hold: true }), '/api/4': json('fourth', { hold: true }) };
  const trip = await preloading(FIVE, AT_ONCE, { routes });
  await untilAsked(trip.site, 4);
  const letGo = async () => {
    for (const path of Object.keys(routes)) {
      await trip.site.route(path, null);
      await trip.site.release(path);
    }
  };
  return { ...trip, letGo };
}

describe('a preload', () => {
  it('saves data and pages that nobody has opened, with what their styles and modules pull in', async () => {
    const svg = (width) => ({
      type: 'image/svg+xml',
      body: `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`,
    });
    const head =
      '<link rel="stylesheet" href="/css/week.css"><script type="module" src="/js/week.js"></script>';
    const { site, tab } = await preloading(['/api/staff', '/week', '/map.svg'], AT_ONCE, {
      routes: {
        '/week': {
          page: {
            head,
            body: '<img id="set" srcset="/1x.svg 1x, /2x.svg 2x"><p style="background: url(/inline.svg)">',
          },
        },
        '/css/week.css': { type: 'text/css', body: '@import url(deep/more.css);' },
        '/css/deep/more.css': { type: 'text/css', body: 'h1 { order: 5; background: url("../mark.svg") }' },
        '/js/week.js': { type: 'text/javascript', body: 'import { n } from "./part.js"; window.part = n;' },
        '/js/part.js': { type: 'text/javascript', body: 'export const n = 7;' },
        ...Object.fromEntries(
          ['/css/mark.svg', '/1x.svg', '/2x.svg', '/inline.svg', '/map.svg'].map((path) => [path, svg(4)]),
        ),
      },
    });
    await preloadedAt(tab);
    expect((await tab.events('preload')).map(({ done, total }) => `${done}/${total}`)).to.deep.equal([
      '1/3',
      '2/3',
      '3/3',
    ]);
    await declare(site, tab);
    await site.forget();

    await tab.goto('/week');
    expect(await tab.text())
      .to.include('saved copy')
      .and.include('Page /week');
    expect(
      await tab.eval(() => [getComputedStyle(document.querySelector('h1')).order, window.part]),
    ).to.deep.equal(['5', 7]);
    for (const src of ['/css/mark.svg', '/2x.svg', '/inline.svg', '/map.svg'])
      expect(await tab.image(src)).to.equal(4);
    const axios = {
      headers: { accept: 'application/json, text/plain, */*', 'x-requested-with': 'XMLHttpRequest' },
    };
    for (const options of [undefined, axios])
      expect((await tab.fetch('/api/staff', options)).text).to.include('alice');
    const byXhr = () =>
      new Promise((resolve) => {
        const request = Object.assign(new XMLHttpRequest(), {
          responseType: 'json',
          onload: () => resolve(request.response),
        });
        request.open('GET', '/api/staff');
        request.send();
      });
    expect(await tab.eval(byXhr)).to.include({ user: 'alice' });
    expect(await site.log()).to.deep.equal([]);
  });

  it('fetches a shared asset once, and runs once for several tabs', async () => {
    const { site, visitor, tab } = await preloading(['/a', '/b', '/c', '/d', '/e', '/f'], NEVER, {
      assets: true,
    });
    const other = await visitor.open('/today', { window: true });
    await site.route('/a', { hold: true, page: {} });
    const refreshed = [tab.provider('refresh'), other.provider('refresh')];
    await until(async () => (await site.preloads()).includes('/f'));
    await site.release('/a');
    await Promise.all(refreshed);
    const asked = await site.preloads();
    expect(asked)
      .to.have.members([...new Set(asked)])
      .and.include.members(['/a', '/style.css', '/tile.svg']);
    expect(await other.provider('state')).to.have.property('preloadedAt');
  });

  it('saves data with no tab open', async () => {
    const { site, tab } = await preloading(FIVE, { 'preload-delay': '2' });
    await tab.goto('about:blank');
    expect(await site.preloads()).to.deep.equal([]);
    await untilAsked(site, 5);
  });

  it('is neither restarted nor skipped by reloads and worker restarts during its wait', async () => {
    const routes = workerWith(HALF_DRAWS + MOVABLE_CLOCK);
    const { site, tab } = await preloading(['/api/1'], { 'preload-delay': '100 200' }, { routes });
    const reloadAfter = async (seconds) => {
      await skipAhead(tab, seconds * 1000);
      await tab.reload();
      return site.preloads();
    };
    for (const seconds of [50, 100]) {
      await tab.stopWorker();
      expect(await reloadAfter(seconds), `after ${seconds} of 150 s`).to.deep.equal([]);
    }
    await tab.stopWorker();
    expect(await site.preloads()).to.deep.equal([]);
    // If any of them had restarted the wait, this would never end.
    await until(async () => (await reloadAfter(150)).length, 'the preload');
  });

  it('is due again after its interval, and after an incident', async () => {
    const { site, tab } = await preloading(['/api/1'], { ...AT_ONCE, 'preload-interval': 1 });
    await untilAsked(site, 2);
    const [first, second] = (await site.requests()).filter(({ path }) => path === '/api/1');
    expect(second.at - first.at).to.be.at.least(1000);

    await site.configure({ attributes: { 'preload-interval': 3600 } });
    await tab.goto('/today');
    await tab.provider('refresh');
    await declare(site, tab);
    await site.forget();
    await tab.provider('refresh');
    expect(await site.preloads()).to.deep.equal([]);
    await recover(site, tab);
    await untilAsked(site, 1);
  });

  it('that is due still runs when the next page has no list, and a longer list fetches only what is new', async () => {
    const { site, tab } = await preloading(['/api/1'], { 'preload-delay': '2' });
    await site.configure({ attributes: { preload: null } });
    await tab.goto('/rooms');
    await preloadedAt(tab);
    await site.configure({ attributes: { preload: '/api/1 /api/2' } });
    await tab.goto('/today');
    expect(await tab.provider('state')).not.to.have.property('preloadedAt');
    await preloadedAt(tab);
    expect(await site.preloads()).to.deep.equal(['/api/1', '/api/2']);
  });

  it('of more than 1,000 URLs is refused, with an error that says so', async () => {
    const { site, tab } = await preloading(Array.from({ length: 1001 }, (_, n) => `/api/${n}`));
    await tab.provider('refresh');
    expect((await errors(tab)).join())
      .to.include('1001 URLs')
      .and.include('1,000');
    expect(await site.preloads()).to.deep.equal([]);
  });
});

describe('in the middle of a preload', () => {
  it('a stopped worker resumes it, without fetching again what is in', async () => {
    const { site, tab, letGo } = await midRun();
    await tab.stopWorker();
    await site.forget();
    await letGo();
    await preloadedAt(tab);
    expect(await site.preloads()).to.have.members(FIVE.slice(2));
  });

  it('two requests are under way and no more; an incident stops them, and what is in is served', async () => {
    const { site, tab, letGo } = await midRun();
    await tab.goto('/rooms');
    expect(await site.preloads()).to.have.members(FIVE.slice(0, 4));
    expect(await tab.provider('state')).not.to.have.property('preloadedAt');

    await declare(site, tab);
    await site.forget();
    await letGo();
    await tab.goto('/today');
    expect((await tab.fetch('/api/2')).text).to.include('alice');
    expect(await site.log()).to.deep.equal([]);
    expect(await tab.provider('state')).not.to.have.property('preloadedAt');
    await recover(site, tab);
    await preloadedAt(tab);
  });

  it('a server that dies stops it too, with no error for each URL', async () => {
    const { site, tab } = await midRun();
    await site.fail('refuse');
    await tab.untilPhase('incident');
    await tab.provider('refresh');
    expect(await errors(tab)).to.deep.equal([]);
  });

  it('a change of user ends it, and nothing of it reaches the new user', async () => {
    const { site, visitor, letGo } = await midRun();
    await visitor.setUser('bob');
    await site.configure({ attributes: { preload: '/api/bobs' } });
    const bob = await visitor.open('/today');
    await letGo();
    await preloadedAt(bob);
    expect(await bob.stored()).not.to.match(/third|fourth|\/api\/\d/);
    expect(await site.preloads()).not.to.include('/api/5');
  });

  it('a page that names another user ends it, and wipes the copies', async () => {
    const { site, visitor, tab } = await preloading(['/week', '/api/slow', '/api/later'], NEVER, {
      routes: { '/api/slow': json(1, { hold: true }) },
    });
    await visitor.setUser('bob');
    await tab.provider('refresh');
    expect(await tab.stored()).not.to.include('Secrets of');
    expect(await site.preloads()).not.to.include('/api/later');
  });
});

describe('a preload URL in trouble', () => {
  const troubles = [
    ['fails', { status: 500 }, 'answered 500'],
    ['is gone', { status: 404 }, 'answered 404'],
    ['redirects to a sign-in page', { status: 302, headers: { location: '/welcome' } }, 'redirects'],
    ['gives a page in the place of data', { body: '<h1>Sign in</h1>' }, 'wrong type'],
    ["gives the user's own error page", { page: {} }, 'wrong type'],
    ['gives plain text', { type: 'text/plain', body: 'Maintenance' }, 'wrong type: text/plain'],
  ];

  it('is reported with its cause; the others go on and the old copy stays', async () => {
    const { site, tab } = await preloading(['/api/1', '/api/2', '/api/3']);
    await tab.provider('refresh');
    const before = await preloadedAt(tab);
    for (const [turn, [trouble, reply, cause]] of troubles.entries()) {
      await site.route('/api/1', reply);
      await site.route('/api/3', json(`newer ${turn}`));
      await tab.provider('refresh');
      const [error, ...more] = (await tab.events('error')).slice(turn);
      expect(more, trouble).to.deep.equal([]);
      expect(error, trouble).to.include({ attribute: 'preload', url: `${await site.origin()}/api/1` });
      expect(error.message, trouble).to.include('/api/1').and.include(cause);
      expect(await preloadedAt(tab), trouble).to.equal(before);
      await declare(site, tab);
      expect((await tab.fetch('/api/1')).text, trouble).to.equal('{"path":"/api/1","user":"alice"}');
      expect((await tab.fetch('/api/3')).text, trouble).to.equal(`"newer ${turn}"`);
      await recover(site, tab);
      await tab.until(() => !document.querySelector('offline-mode-provider').state.readonly);
    }
  });

  it('that would sign out, or is bypassed, is never asked for', async () => {
    const { site, tab } = await preloading(['/logout', '/live/a'], { ...NEVER, bypass: '/live/*' });
    await tab.provider('refresh');
    expect(await errors(tab)).to.have.length(2);
    expect(await site.preloads()).to.deep.equal([]);
  });

  it('whose stylesheet fails keeps the old page', async () => {
    const { site, tab } = await preloading(['/week']);
    await tab.provider('refresh');
    await site.route('/week', { page: { title: 'Newer', head: '<link rel="stylesheet" href="/new.css">' } });
    await site.route('/new.css', { status: 500 });
    await tab.provider('refresh');
    expect((await errors(tab)).join()).to.include('/new.css');
    await declare(site, tab);
    await tab.goto('/week');
    expect(await tab.text('h1')).to.equal('Page /week');
  });

  it('because the session has ended withholds the copies, and no preload runs meanwhile', async () => {
    const { site, visitor, tab } = await preloading(['/week']);
    await tab.provider('refresh');
    await visitor.setUser('');
    await tab.provider('refresh');
    await site.forget();
    await tab.provider('refresh');
    expect(await site.preloads()).to.deep.equal([]);
    expect(await savedPaths(tab)).to.deep.equal([]);
  });
});

describe('tenants', () => {
  /** The session holds the branch, so both get their staff from one URL. */
  async function enter(site, visitor, tenant) {
    await site.configure({ attributes: { tenant, preload: `/api/${tenant}/week /api/staff` } });
    await site.route('/api/staff', json(`${tenant} staff`));
    return visitor.open(`/${tenant}`, { window: true });
  }

  it('keep their own data and their own marker, and a page with no tenant gets the newest', async () => {
    const { site, visitor } = await journey({ attributes: NEVER });
    const north = await enter(site, visitor, 'north');
    await north.provider('refresh');
    const south = await enter(site, visitor, 'south');
    expect(await south.provider('state')).not.to.have.property('preloadedAt');
    await south.provider('refresh');
    expect(await preloadedAt(south)).to.be.above(await preloadedAt(north));

    // The session is now the south's, whichever tab asks.
    await north.provider('refresh');
    await north.fetch('/api/staff');
    await declare(site, south);
    await site.fail(502);
    const staffOf = async (url) => (await (await visitor.open(url)).fetch('/api/staff')).text;
    expect([await staffOf('/north'), await staffOf('/south'), await staffOf('/today')]).to.deep.equal([
      '"north staff"',
      '"south staff"',
      '"south staff"',
    ]);
    expect(await south.fetch('/api/north/week')).to.include({ status: 502 });
  });

  it("save an older tab's data only where the request names its tenant", async () => {
    const { site, visitor } = await journey({ attributes: NEVER });
    const north = await enter(site, visitor, 'north');
    await enter(site, visitor, 'south');
    for (const url of ['/api/rooms', '/api/rooms?branch=north']) await north.fetch(url);
    await until(async () => (await north.stored()).includes('branch=north'));
    await declare(site, north);
    await site.fail(502);
    expect(await north.fetch('/api/rooms')).to.include({ status: 502 });
    expect(await north.fetch('/api/rooms?branch=north')).to.include({ status: 200 });
  });

  it('with URLs of their own are both preloaded, though only one page is open', async () => {
    const { site, tab } = await preloading(['/api/north'], { 'preload-delay': '2', tenant: 'north' });
    await site.configure({ attributes: { tenant: 'south', preload: '/api/south' } });
    await tab.goto('/south');
    await preloadedAt(tab);
    expect(await site.preloads()).to.deep.equal(['/api/north', '/api/south']);
  });
});
