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
import { untilWiped } from './alice.js';

const links = (...hrefs) => hrefs.map((href) => `<a class="ahead" href="${href}">${href}</a> `).join('');
const file = (name, body, type = 'application/pdf') => ({
  type,
  body,
  headers: { 'content-disposition': `attachment; filename="${name}"` },
});
const ticket = ({ path }) => ({
  page: { body: `<a class="ahead" href="/files/${path.split('/')[2]}">File</a>` },
});
const ROUTES = {
  '/tickets/*': ticket,
  '/files/*': ({ path, user }) => ({ type: 'text/plain', body: `report for ${user} at ${path}` }),
};

const queue = (body, { attributes, routes, ...options } = {}) =>
  journey({
    ...options,
    body: '',
    visit: [...(options.visit ?? []), '/queue'],
    attributes: { 'preload-links': '.ahead', 'preload-delay': 3600, ...attributes },
    routes: { ...ROUTES, '/queue': { page: { body } }, ...routes },
  });
const errors = async (tab) =>
  (await tab.events('error')).map(({ message }) => message.replace(/^.*?\d\//, '/'));
/** Apart from the pages' assets. */
const fetched = async (site) => (await site.preloads()).filter((path) => !/\.(js|png)$/.test(path));
const sorted = async (list) => (await list).toSorted();

describe('preload-links', () => {
  it('brings a queue its tickets and their files by the schedule, for this user, and no level more', async () => {
    const routes = {
      '/tickets/2': { page: { body: links('/deeper', '/queue', '/logout') } },
      '/deeper': { page: { body: links('/deepest') } },
    };
    const body = `${links('/tickets/1', '/tickets/2', '/logout', '/live')}<a href="/tickets/3">Not matched</a>`;
    const { site, tab } = await queue(body, { routes, attributes: { 'preload-delay': 0, bypass: '/live' } });
    await tab.until(() => document.querySelector('offline-mode-provider').state.preloadedAt);
    expect(await sorted(fetched(site))).to.deep.equal(['/deeper', '/files/1', '/tickets/1', '/tickets/2']);
    await until(async () =>
      (await tab.events('preload')).some(({ done, total }) => done === 5 && total === 5),
    );
    expect(await tab.console()).to.match(/leaves out \S+logout and 1 more/);
    await site.forget();

    await tab.eval(() =>
      document.body.insertAdjacentHTML('beforeend', '<a class="ahead" href="/tickets/4">Later</a>'),
    );
    await until(async () => (await savedPaths(tab)).includes('/files/4'));
    expect(await site.preloads(), 'nothing twice').to.deep.equal(['/tickets/4', '/files/4']);

    await declare(site, tab);
    await site.fail(502);
    await site.forget();
    await tab.goto('/tickets/1');
    await tab.follow('.ahead');
    expect([await tab.text(), await site.log()]).to.deep.equal([
      'report for alice at /files/1',
      await iconOf(site),
    ]);
    await site.mend();
    await tab.goto('/today');
    await tab.follow('#sign-out');
    await untilWiped(tab);
    await until(async () => !/tickets|files/.test(await tab.stored()), 'the links to go too');
  });

  /** A browser may ask for it beside a bare file. */
  const iconOf = async (site) => (await site.log()).filter((line) => line === 'GET /favicon.ico');

  it('adds up across pages and restarts, skips what is fresh or has just failed, and renews after the interval', async () => {
    const routes = {
      ...workerWith(MOVABLE_CLOCK),
      '/tickets/*': { page: { body: '<img alt="" src="/gone.png">' } },
      '/gone.png': { status: 404 },
      '/other': { page: { body: links('/tickets/1', '/tickets/2', '/gone') } },
      '/gone': { status: 404 },
    };
    const { site, tab } = await queue(links('/tickets/2', '/tickets/3'), {
      routes,
      visit: ['/tickets/1', '/other'],
    });
    await tab.stopWorkerIfAble();
    await tab.provider('refresh');
    await tab.provider('refresh');
    expect(await sorted(fetched(site))).to.deep.equal(['/gone', '/tickets/2', '/tickets/3']);
    expect(await errors(tab)).to.deep.equal(['/gone was not preloaded: it answered 404.']);

    await site.forget();
    await skipAhead(tab, 901_000);
    await tab.provider('refresh');
    expect(await sorted(fetched(site))).to.deep.equal(['/gone', '/tickets/1', '/tickets/2', '/tickets/3']);
    const broken = (await site.preloads()).filter((path) => path === '/gone.png');
    expect(broken.length, 'a broken image is not asked for with every page').to.be.within(1, 2);
  });

  it('never evicts what was opened, gives way to it, and stops fetching when it is full', async () => {
    const heavy = { page: { body: 'x'.repeat(200_000) } };
    const tickets = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `/tickets/${n}`);
    const routes = { '/tickets/*': heavy, '/opened/*': heavy };
    const { site, tab } = await queue(links(...tickets), {
      routes,
      visit: ['/opened/1', '/opened/2'],
      attributes: { 'max-size': 1 },
    });
    const count = async (kind) => (await savedPaths(tab)).filter((path) => path.includes(kind)).length;
    await tab.provider('refresh');
    expect([await count('opened'), await count('queue'), await count('tickets')]).to.deep.equal([2, 1, 2]);
    expect((await fetched(site)).length).to.be.within(5, 6);
    expect((await errors(tab))[0]).to.include('no room for it within "max-size"');
    await tab.goto('/opened/3');
    expect([await count('opened'), await count('tickets')]).to.deep.equal([3, 1]);
  });

  it('keeps what a view has shown, does not replace a newer copy, and stops when the server asks it to', async () => {
    const scripted = {
      page: {
        body: '<script>document.body.append(Object.assign(new Image(), { src: "/logo.svg" }))</script>',
      },
    };
    const routes = {
      ...workerWith(MOVABLE_CLOCK),
      '/tickets/1': scripted,
      '/tickets/2': { hold: true, page: { title: 'Old' } },
    };
    const { site, visitor, tab } = await queue(links('/tickets/1', '/tickets/2'), {
      routes,
      visit: ['/tickets/1'],
    });
    await skipAhead(tab, 901_000);
    const refreshed = tab.provider('refresh');
    await until(async () => (await fetched(site)).length === 2);
    await site.route('/tickets/2', { page: { title: 'New' } });
    // At the very same URL, the HTTP cache would have it wait.
    await visitor.open('/tickets/2?utm_source=mail', { window: true });
    await site.release('/tickets/2');
    await refreshed;
    expect((await tab.provider('saved')).map(({ title }) => title)).to.have.members([
      'New',
      'Page /tickets/1',
      'Page /queue',
    ]);
    expect(await tab.stored()).to.include('width="20"');

    await site.route('/busy/*', { status: 429 });
    await site.forget();
    await tab.provider('clear');
    await tab.eval(
      (markup) => void (document.querySelector('main').innerHTML = markup),
      links(...'123456789'.split('').map((n) => `/busy/${n}`)),
    );
    await tab.provider('refresh');
    expect((await fetched(site)).length).to.be.within(3, 4);
    expect((await tab.provider('state')).preloadedAt).to.equal(undefined);
  });

  it('stops at once when the session has ended, and reports a selector that is none', async () => {
    const tickets = Array.from({ length: 20 }, (_, n) => `/page/${n}`);
    const { site, visitor, tab } = await queue(links(...tickets), { visit: ['/today'] });
    await visitor.setUser('');
    await tab.provider('refresh');
    expect((await site.preloads()).filter((path) => path.includes('page'))).to.have.length.within(1, 2);

    await tab.eval(() => document.querySelector('offline-mode-provider').setAttribute('preload-links', 'a['));
    await until(async () =>
      (await tab.console()).some((line) => /preload-links.*expected a CSS selector/.test(line)),
    );
  });
});

describe('a file', () => {
  const routes = {
    '/export/1': file('Plan A.pdf', 'first'),
    '/export/2': file('export.html', '<p>second', 'text/html'),
    '/export/3.pdf': file('big.pdf', 'x'.repeat(300_000)),
    '/notes.txt': { type: 'text/plain', body: 'third' },
    '/live.pdf': file('live.pdf', 'live'),
  };
  const body = `<a id="listed" href="/export/1">1</a> <a id="linked" class="ahead" href="/export/2">2</a>
    <a id="large" class="ahead" href="/export/3.pdf">3</a> <a id="named" class="ahead" href="/notes.txt" download="Mine.txt">4</a>
    <a id="live" href="/live.pdf">5</a> <a id="missing" href="/live.pdf" download>6</a>`;

  async function withFiles() {
    const trip = await queue(body, { routes, attributes: { preload: '/export/1', 'max-size': 1 } });
    await trip.tab.provider('refresh');
    return trip;
  }

  it('is listed under its name, and one that is not saved gives the fallback page, though it is the first to meet the outage', async () => {
    const { site, tab } = await withFiles();
    const names = (await tab.provider('saved')).map(({ title }) => title);
    expect(names.sort()).to.deep.equal(['Page /queue', 'Plan A.pdf', 'export.html', 'notes.txt']);
    expect(await errors(tab)).to.match(/3.pdf was not preloaded: it is larger than/);
    await site.fail(502);
    for (const link of ['#large', '#missing']) {
      await tab.follow(link);
      expect(await tab.text(), link)
        .to.include('no saved copy')
        .and.include('Plan A.pdf');
      await tab.goto('/queue');
    }
  });

  it('downloads under its own name in an outage, and is not kept from a healthy download', async () => {
    await engine.needs('a saved download');
    const { site, tab } = await withFiles();
    expect(await tab.download('#live')).to.deep.equal({ name: 'live.pdf', text: 'live' });
    expect((await site.log()).filter((line) => line.includes('live'))).to.have.length(1);
    await site.fail(502);
    expect(await tab.download('#listed')).to.deep.equal({ name: 'Plan A.pdf', text: 'first' });
    await tab.untilPhase('incident');
    expect(await tab.download('#linked')).to.deep.equal({ name: 'export.html', text: '<p>second' });
    expect(await tab.download('#named')).to.deep.equal({ name: 'Mine.txt', text: 'third' });
    expect(await savedPaths(tab)).not.to.include('/live.pdf');
  });
});
