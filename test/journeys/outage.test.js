import {
  declare,
  engine,
  expect,
  HALF_DRAWS,
  journey,
  journeyWithAssets,
  recover,
  savedPaths,
  until,
  workerWith,
} from '../support/journey.js';

const wholePage = () => ({
  colour: getComputedStyle(document.querySelector('h1')).color,
  imported: getComputedStyle(document.querySelector('main')).marginTop,
  script: window.appRan,
  images: [...document.images].map(({ naturalWidth }) => naturalWidth),
});
const WHOLE = { colour: 'rgb(1, 2, 3)', imported: '7px', script: true, images: [20, 5] };

describe('after a single first visit', () => {
  for (const failure of [502, 500, 'refuse', 'hang']) {
    it(`the page comes back whole when the server does this: ${failure}`, async () => {
      const before = Date.now();
      const { site, tab } = await journeyWithAssets({ attributes: { timeout: 1 } });
      const after = Date.now();
      await site.fail(failure);

      expect(await tab.goto('/today')).to.equal(200);
      expect(await tab.eval(wholePage)).to.deep.equal(WHOLE);
      expect(await tab.image('/tile.svg')).to.equal(5);
      const { savedAt, readonly } = await tab.provider('state');
      expect(savedAt).to.be.within(before, after);
      expect(readonly).to.equal(true);
      const time = new Date(savedAt).toTimeString().slice(0, 5);
      expect(await tab.text('incident-banner'))
        .to.include('This is a saved copy from')
        .and.include(time);
      if (failure !== 500) expect(await tab.untilPhase('incident')).to.include({ cause: 'detected' });
    });
  }

  it('assets that the HTTP cache held are saved too, and not fetched again for that', async () => {
    await engine.needs('the HTTP cache');
    const { site, tab } = await journeyWithAssets({ assetCache: 'max-age=3600' });
    expect((await site.log()).filter((line) => line === 'GET /style.css')).to.have.length(1);
    await tab.clearHttpCache();
    await site.fail('refuse');
    await tab.goto('/today');
    expect(await tab.eval(wholePage)).to.deep.equal(WHOLE);
  });

  it("the site's root leads where it led before", async () => {
    const routes = { '/': { status: 302, headers: { location: '/rooms' } } };
    const { site, tab } = await journey({ routes, visit: ['/today', '/', '/rooms', '/staff'] });
    await site.fail(502);
    for (let time = 0; time < 2; time++) {
      await tab.goto('/');
      expect(await tab.text('h1')).to.equal('Page /rooms');
    }
  });

  it('a URL with a query is not fetched again, since it may be a one-time link', async () => {
    const { site, tab } = await journey({ visit: ['/today?token=1'] });
    expect((await site.log()).filter((line) => line.includes('/today'))).to.have.length(1);
    expect(await savedPaths(tab)).to.deep.equal([]);
  });
});

describe('one page in trouble', () => {
  it('a 500 shows as it is or shows the copy, replaces nothing and locks nothing else', async () => {
    const routes = { '/broken': { status: 500, body: 'Traceback' } };
    const { site, tab } = await journey({ routes, visit: ['/today', '/report'] });
    expect([await tab.goto('/broken'), await tab.text()]).to.deep.equal([500, 'Traceback']);
    await site.route('/report', { status: 500, body: 'Broken' });
    await tab.goto('/report');
    await tab.goto('/report');
    expect(await tab.text())
      .to.include('could not be loaded')
      .and.include('Page /report');
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  it('a slow page on a healthy server is waited for, well past the timeout', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/report'], attributes: { timeout: 1 } });
    await site.route('/report', { hold: true, page: { title: 'Fresh report' } });
    await site.forget();
    const started = Date.now();
    const opening = tab.goto('/report');
    await until(async () => (await site.log()).includes('HEAD /') && Date.now() - started > 1500);
    await site.release('/report');
    await opening;
    expect(await tab.text('h1')).to.equal('Fresh report');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  it('a slow page is waited for, though a broken URL has just used up the probe', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/report'], attributes: { timeout: 0.8 } });
    await site.route('/report', { hold: true, page: { title: 'Fresh report' } });
    await site.route('/broken', { status: 500 });
    await site.forget();
    await tab.fetch('/broken');
    const opening = tab.goto('/report');
    await until(async () => (await site.log()).filter((line) => line === 'HEAD /').length > 1);
    await site.release('/report');
    await opening;
    expect(await tab.text('h1')).to.equal('Fresh report');
  });

  it('a 401, 403, 404 or 410 is shown, and drops that copy', async () => {
    const statuses = [404, 403, 410, 401];
    const { site, tab } = await journey({
      visit: ['/today', ...statuses.map((status) => `/report/${status}`)],
    });
    for (const status of statuses) {
      await site.route(`/report/${status}`, { status, body: 'No' });
      expect(await tab.goto(`/report/${status}`)).to.equal(status);
    }
    await tab.goto('/today');
    await until(async () => (await savedPaths(tab)).join() === '/today', 'the copies to go');
  });

  it("a 429 shows the copy, and a CDN's challenge is shown and costs none", async () => {
    const { site, tab } = await journey({ visit: ['/today', '/report'] });
    for (const status of [503, 403]) {
      await site.route('/report', {
        status,
        headers: { 'cf-mitigated': 'challenge' },
        body: 'Just a moment',
      });
      await tab.goto('/report');
      expect(await tab.text()).to.equal('Just a moment');
    }
    await site.route('/report', { status: 429, body: 'Slow down' });
    await tab.goto('/report');
    expect([await tab.text('h1'), await site.trials()]).to.deep.equal(['Page /report', []]);
  });

  it('the home page is no incident, though the probe asks for it too', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/'] });
    await site.route('/', { status: 502 });
    await tab.goto('/');
    await until(async () => (await site.trials()).length, 'another page to be tried');
    await tab.provider('check');
    expect(await tab.text('incident-banner')).to.include('could not be loaded');
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  it('half a page does not replace a whole copy, and one that stalls gives way to it', async () => {
    const { site, tab } = await journey({ attributes: { timeout: 0.5 } });
    const half = `<script src="/offline-mode/offline-mode.js" defer></script><offline-mode-provider user="alice" timeout="0.5">Half`;
    await site.route('/today', { body: half });
    await tab.goto('/today');
    expect((await tab.console()).join()).to.include('stops before </body>');
    const empty = (await engine.has('a page with no bytes')) ? [''] : [];
    for (const body of [...empty, '<!doctype html><title>Today</title>']) {
      await site.route('/today', { open: true, body });
      await tab.eval(() => void (window.before = setTimeout(() => location.reload())));
      await tab.until(() => !window.before && document.querySelector('h1')?.textContent === 'Page /today');
      await tab.untilText('saved copy', 'incident-banner');
    }
  });
});

describe('a hung server', () => {
  it('costs later views no request, saved or not', async () => {
    const { site, tab } = await journeyWithAssets({
      visit: ['/today', '/rooms'],
      attributes: { timeout: 0.5 },
    });
    await site.fail('hang');
    await tab.goto('/today');
    await tab.untilPhase('incident');
    await site.forget();
    await tab.goto('/rooms');
    expect(await tab.text('h1')).to.equal('Page /rooms');
    expect(await tab.goto('/unseen')).to.equal(503);
    expect((await site.log()).filter((line) => line !== 'HEAD /')).to.deep.equal([]);
  });

  it('does not cost the timeout once the incident is declared', async () => {
    const { site, tab } = await journey({ attributes: { timeout: 600 } });
    await site.setStatus({ available: false });
    await site.fail('hang');
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'incident', cause: 'declared' });
  });

  it('does not hold up the reload after it, though the old request still hangs', async () => {
    const { site, tab } = await journey({ attributes: { timeout: 0.5 } });
    await site.fail('hang');
    await tab.goto('/today');
    await tab.untilPhase('incident');
    await recover(site, tab);
    await site.forget();
    await tab.pressReload();
    expect(await tab.provider('state')).to.include({ readonly: false });
    // A request that waits for the HTTP cache's lock looks slow, and prompts a probe.
    expect(await site.log()).not.to.include('HEAD /');
  });
});

describe('the fallback page', () => {
  it('explains the outage, lists the saved pages as text, and shows when the site is back', async () => {
    const title = '&lt;img src=x onerror=alert(1)&gt; "Rooms"';
    const { site, tab } = await journey({
      visit: ['/today', '/rooms'],
      routes: { '/rooms': { page: { title } }, ...workerWith(HALF_DRAWS) },
      attributes: { 'poll-interval': 1 },
    });
    await declare(site, tab, { message: '<b>Soon</b>' });
    await site.fail(502);
    expect(await tab.goto('/unseen')).to.equal(503);
    expect(await tab.text())
      .to.include('The service is down')
      .and.include('<b>Soon</b>')
      .and.include('<img src=x onerror=alert(1)> "Rooms"');
    await tab.follow('saved-pages >>> a[href$="/today"]');
    expect(await tab.text('h1')).to.equal('Page /today');

    await tab.goto('/unseen');
    await site.setStatus({ available: false, message: 'Later', eta: '2031-01-01T10:00:00Z' });
    await tab.untilText('Later Expected back: January 1');
    expect(await tab.violations()).to.deep.equal([]);
    await site.mend();
    await site.setStatus({ available: true, strategy: { maxSeconds: 4 } });
    expect(await tab.untilText('coming back')).to.match(/Reconnecting in 0:0\d/);
    await tab.untilText('The site is back');
    expect([await tab.eval(() => document.title), await tab.violations()]).to.deep.equal([
      'The site is back',
      [],
    ]);
    await tab.follow('button');
    expect(await tab.text('h1')).to.equal('Page /unseen');
  });

  for (const failure of [502, 'refuse', 'hang']) {
    it(`appears once the probe confirms an undeclared outage: ${failure}`, async () => {
      const { site, tab } = await journey({ attributes: { timeout: 0.5 }, lang: 'ru' });
      await site.fail(failure);
      await tab.goto('/unseen');
      expect(await tab.text('h1')).to.equal('Сервис недоступен');
    });
  }

  it("is the site's own, with its assets, if it names one", async () => {
    const { site, tab } = await journeyWithAssets({
      attributes: { 'fallback-url': '/sorry.html' },
      routes: {
        '/sorry.html': ({ user }) => ({
          body: `<link rel="stylesheet" href="/sorry.css"><h1>Sorry ${user}</h1>`,
        }),
        '/sorry.css': { type: 'text/css', body: 'h1 { color: rgb(9, 9, 9) }' },
      },
    });
    await site.fail('refuse');
    await tab.goto('/unseen');
    expect(await tab.text()).to.equal('Sorry');
    expect(await tab.eval(() => getComputedStyle(document.querySelector('h1')).color)).to.equal(
      'rgb(9, 9, 9)',
    );
  });

  it("is the built-in one, with an error, if the site's own cannot be saved", async () => {
    const { site, tab } = await journey({ attributes: { 'fallback-url': '/needs-sign-in' } });
    expect((await tab.events('error'))[0]).to.include({ attribute: 'fallback-url' });
    await site.fail(502);
    await tab.goto('/unseen');
    expect(await tab.text('h1')).to.equal('The service is down');
  });

  it('gives way to a page that the server can still render', async () => {
    const { site, tab } = await journey();
    await declare(site, tab);
    await tab.goto('/unseen');
    expect(await tab.text('h1')).to.equal('Page /unseen');
    expect(await tab.provider('state'))
      .to.include({ readonly: true })
      .and.not.have.property('savedAt');
  });
});

describe('a hard reload', () => {
  it('loses no copy, on a healthy site or in an outage', async () => {
    const { site, tab } = await journey({ visit: ['/rooms', '/today'] });
    await tab.hardReload();
    expect(await tab.provider('state')).to.include({ worker: 'active' });
    await site.fail(502);
    await tab.hardReload();
    await tab.goto('/rooms');
    expect(await savedPaths(tab)).to.deep.equal(['/rooms', '/today']);
  });
});
