import {
  declare,
  engine,
  expect,
  journey,
  journeyWithAssets,
  recover,
  savedPaths,
  until,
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
  it('a 500 shows the copy, replaces nothing and locks nothing else', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/report'] });
    await site.route('/report', { status: 500, body: 'Broken' });
    await tab.goto('/report');
    await tab.goto('/report');
    expect(await tab.text())
      .to.include('could not be loaded')
      .and.include('Page /report');
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  it('a 500 with no copy shows as it is', async () => {
    const { tab } = await journey({ routes: { '/broken': { status: 500, body: 'Traceback' } } });
    expect(await tab.goto('/broken')).to.equal(500);
    expect(await tab.text()).to.equal('Traceback');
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

  for (const status of [401, 403, 410]) {
    it(`a ${status} is shown, and drops that copy`, async () => {
      const { site, tab } = await journey({ visit: ['/today', '/report'] });
      await site.route('/report', { status, body: 'No' });
      expect(await tab.goto('/report')).to.equal(status);
      await tab.goto('/today');
      expect(await savedPaths(tab)).to.deep.equal(['/today']);
    });
  }

  it('a 404 is shown, and keeps the copy', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/report'] });
    await site.route('/report', { status: 404, page: { title: 'Not found' } });
    expect(await tab.goto('/report')).to.equal(404);
    await site.fail(502);
    await tab.goto('/report');
    expect(await tab.text('h1')).to.equal('Page /report');
  });
});

describe('a hung server', () => {
  it('costs later views no request', async () => {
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
      routes: { '/rooms': { page: { title } } },
      attributes: { 'poll-interval': 1 },
    });
    await declare(site, tab, { message: '<b>Soon</b>' });
    await site.fail(502);
    expect(await tab.goto('/unseen')).to.equal(503);
    expect(await tab.text())
      .to.include('The service is down')
      .and.include('<b>Soon</b>')
      .and.include('<img src=x onerror=alert(1)> "Rooms"');
    await tab.follow('a[href$="/today"]');
    expect(await tab.text('h1')).to.equal('Page /today');

    await tab.goto('/unseen');
    await site.mend();
    await site.setStatus({ available: true, strategy: { maxSeconds: 0 } });
    await tab.untilText('The site is back');
    await tab.follow('#back button');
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
