import {
  declare,
  engine,
  expect,
  HALF_DRAWS,
  journey,
  journeyWithAssets,
  MOVABLE_CLOCK,
  recover,
  skipAhead,
  until,
  workerWith,
} from '../support/journey.js';

const HOUR_LONG = { type: 'jitter', maxSeconds: 3600 };

const fixedDraw = workerWith(HALF_DRAWS);

describe('a declared incident', () => {
  it('costs the origin nothing for saved pages, with the worker warm or just stopped', async () => {
    const { site, tab } = await journeyWithAssets({ visit: ['/today', '/rooms'] });
    await tab.fetch('/api/staff');
    await until(async () => (await tab.stored()).includes('/api/staff'));
    await declare(site, tab);
    await site.forget();
    for (const worker of ['warm', 'just stopped']) {
      for (const url of ['/today', '/rooms', '/today']) {
        if (worker !== 'warm') await tab.stopWorkerIfAble();
        await tab.goto(url);
        expect(await tab.text(), worker)
          .to.include(`Page ${url}`)
          .and.include('The service is down');
        if (worker !== 'warm') await tab.stopWorkerIfAble();
        expect((await tab.fetch('/api/staff')).text, worker).to.include('alice');
      }
      expect(await site.log(), worker).to.deep.equal([]);
    }
  });

  it('costs three visible tabs one status request per interval', async () => {
    const { site, visitor, tab } = await journey({ attributes: { 'poll-interval': 1 } });
    const tabs = [
      tab,
      await visitor.open('/today', { window: true }),
      await visitor.open('/today', { window: true }),
    ];
    await site.setStatus({ available: false });
    for (const each of tabs) {
      await each.untilPhase('incident');
      expect(await each.eval(() => document.visibilityState)).to.equal('visible');
    }
    await site.forget();
    const times = await until(async () => (await site.statusLog()).length >= 5 && site.statusLog());
    expect(times[4] - times[0]).to.be.above(3500);
  });

  it('costs a hidden tab no status request, until it is shown', async () => {
    await engine.needs('a hidden tab');
    const { site, visitor, tab } = await journey({ attributes: { 'poll-interval': 1 } });
    await visitor.open('/welcome');
    await tab.until(() => document.hidden);
    // Another site's polls are the clock.
    const clock = await journey({ attributes: { 'poll-interval': 1 } });
    await site.forget();
    await site.setStatus({ available: false });
    await until(async () => (await clock.site.statusLog()).length >= 4);
    expect(await site.statusLog()).to.deep.equal([]);
    await tab.show();
    await tab.untilPhase('incident');
  });

  it("shows the operator's message and estimate, and is neither started nor ended by an unreachable document, a captive portal's page or an ambiguous one", async () => {
    const { site, tab } = await journey({ lang: 'ru' });
    for (const phase of ['normal', 'incident']) {
      for (const status of [null, '<html>Sign in to the Wi-Fi</html>', '{"available": "maybe"}']) {
        await site.setStatus(status);
        await tab.provider('check');
        expect(await tab.provider('state'), status).to.include({ phase });
      }
      await declare(site, tab, { message: { en: 'Soon', ru: 'Скоро' }, eta: '2031-01-01T10:00:00Z' });
      expect(await tab.provider('state')).to.include({ message: 'Скоро', eta: Date.UTC(2031, 0, 1, 10) });
      expect(await tab.untilText('Скоро', 'incident-banner')).to.include('Ожидаем');
    }
    const errors = await tab.events('error');
    expect(errors.map(({ attribute }) => attribute)).to.deep.equal(Array(6).fill('status-url'));
  });

  it('that went unwatched is checked by the document, or by a probe if that is unreachable, and ends with no wait', async () => {
    const { site, tab } = await journey({ routes: workerWith(MOVABLE_CLOCK) });
    for (const [turn, status] of [{ available: true, strategy: HOUR_LONG }, null].entries()) {
      await declare(site, tab);
      await tab.goto('/welcome');
      await site.setStatus(status);
      await skipAhead(tab, (turn + 1) * 200_000);
      await tab.goto('/today');
      expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
    }
  });
});

describe('the status document', () => {
  it('costs a first visit one request, is refused over 1 MB, may be a failing health check but not a gateway that cannot find one, and raises an error for a delay over an hour', async () => {
    const { site, tab } = await journey();
    expect(await site.statusLog()).to.have.length(1);
    await declare(site, tab, { message: 'x'.repeat(2 ** 20) });
    expect(await tab.provider('state'), 'over 1 MB').to.include({ phase: 'normal' });
    for (const [status, phase] of [
      [404, 'normal'],
      [503, 'incident'],
    ]) {
      await site.route('/status.json', { status, body: '{"status": "error"}' });
      await tab.provider('check');
      expect(await tab.provider('state'), `a ${status}`).to.include({ phase });
    }

    await site.route('/status.json', null);
    await declare(site, tab, { strategy: { maxSeconds: 3601 } });
    expect((await tab.events('error')).map(({ message }) => message).join()).to.match(
      /larger than 1 MB.*over an hour/,
    );
  });

  it('may be a Statuspage, whose component may vanish', async () => {
    const { site, tab } = await journey({ attributes: { 'status-component': 'Web' } });
    await site.setStatus({ page: {}, components: [{ name: 'Web', status: 'major_outage' }] });
    await tab.provider('check');
    expect(await tab.provider('state')).to.include({ phase: 'incident' });
    await site.setStatus({ page: {}, components: [] });
    await tab.provider('check');
    await tab.untilPhase('normal');
  });
});

describe('recovering', () => {
  it('draws one deadline, which reloads, other tabs and a restarted worker keep', async () => {
    const { site, visitor, tab } = await journeyWithAssets({ routes: fixedDraw });
    await declare(site, tab);
    const before = Date.now();
    await recover(site, tab, HOUR_LONG);
    const { phase, until: deadline } = await tab.provider('state');
    expect(phase).to.equal('recovering');
    expect(deadline - 1800_000).to.be.within(before, Date.now());
    expect(await tab.text('incident-banner')).to.match(/coming back.*Reconnecting in (30:00|29:\d\d)/);

    await site.forget();
    await tab.reload();
    await tab.stopWorker();
    const other = await visitor.open('/today');
    await other.provider('check');
    for (const each of [tab, other]) expect(await each.provider('state')).to.include({ until: deadline });
    expect(await site.log()).to.deep.equal([]);
  });

  it("ends by itself, with the manager's events in order and no reload; follows the exponential strategy, and is dropped by a relapse", async () => {
    const { site, tab } = await journey({ routes: fixedDraw });
    await tab.eval(() => {
      window.heard = [];
      const { manager } = document.querySelector('offline-mode-provider');
      for (const step of ['activated', 'deactivating', 'deactivated']) {
        manager.addEventListener(`enhanced-mode-${step}`, () => window.heard.push(step));
      }
    });
    await declare(site, tab);
    await recover(site, tab, { maxSeconds: 2 });
    await tab.untilPhase('normal');
    expect(await tab.eval(() => window.heard)).to.deep.equal(['activated', 'deactivating', 'deactivated']);
    const { state, previous } = (await tab.events('change')).at(-1);
    expect([previous.phase, state.phase]).to.deep.equal(['recovering', 'normal']);
    expect(await tab.text('incident-banner')).to.equal('');

    await declare(site, tab);
    await recover(site, tab, { type: 'exponential', baseSeconds: 100, stepSeconds: 3600, capSeconds: 300 });
    expect((await tab.provider('state')).until - Date.now(), 'exponential').to.be.within(40_000, 51_000);
    await declare(site, tab);
    expect(await tab.provider('state'), 'a relapse')
      .to.include({ phase: 'incident' })
      .and.not.have.property('until');
  });
});

describe('a detected incident', () => {
  it('is ended by a probe, and not by the status document', async () => {
    const { site, tab } = await journey();
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilPhase('incident');
    expect(await tab.text('incident-banner')).to.match(/Next check in 0:\d\d/);
    await tab.click('incident-banner >>> [part~=retry]');
    await tab.provider('check');
    expect(await tab.provider('state')).to.include({ phase: 'incident' });
    await site.mend();
    await tab.click('h1');
    expect(await tab.untilPhase('normal')).to.include({ readonly: true });
    await tab.untilText('The service is back');
  });

  it('that ended while no page was open shows no copy', async () => {
    const { site, tab } = await journey({
      routes: workerWith(MOVABLE_CLOCK),
      attributes: { bypass: '/live/*' },
    });
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilPhase('incident');
    await tab.goto('/live/bare');
    await site.mend();
    await skipAhead(tab, 200_000);
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ readonly: false });
  });

  it('needs no status document, and probes by a HEAD without credentials', async () => {
    const { site, tab } = await journey({ attributes: { 'status-url': null, 'probe-url': '/health' } });
    await site.fail(504);
    await tab.fetch('/api/staff');
    await tab.untilPhase('incident');
    const probes = (await site.requests()).filter(({ path }) => path === '/health');
    expect(probes.length).to.be.at.least(2);
    for (const { method, headers } of probes)
      expect([method, headers.cookie]).to.deep.equal(['HEAD', undefined]);
  });

  it('is noticed through a failed write, which the worker never sees', async () => {
    await engine.needs("a response's status");
    const { site, tab } = await journey();
    await site.fail(502);
    expect(await tab.fetch('/book', { method: 'POST' })).to.include({ status: 502 });
    await tab.untilPhase('incident');
  });

  it('is never started by a probe that has never worked', async () => {
    const { site, tab } = await journey({
      attributes: { 'probe-url': '/health' },
      routes: { '/health': { status: 503 } },
    });
    await site.route('/broken', { status: 502 });
    expect(await tab.goto('/broken')).to.equal(502);
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'normal' });
  });

  it('is called offline while the browser reports no network, which alone proves nothing', async () => {
    const { site, tab } = await journey();
    const setOnline = (online) =>
      tab.eval((online) => {
        Object.defineProperty(navigator, 'onLine', { value: online, configurable: true });
        dispatchEvent(new Event(online ? 'online' : 'offline'));
      }, online);
    await site.forget();
    await setOnline(false);
    await until(async () => (await site.log()).includes('HEAD /'));
    await tab.provider('check');
    expect(await tab.provider('state')).to.include({ phase: 'normal' });

    await site.fail('refuse');
    await setOnline(false);
    expect(await tab.untilPhase('incident')).to.include({ cause: 'offline' });
    await tab.untilText('You are offline');
    await site.mend();
    await setOnline(true);
    await tab.untilPhase('normal');
  });
});

describe('without a service worker', () => {
  it('the page follows the incident itself, and keeps its deadline and its text through a reload', async () => {
    const { site, tab } = await journey({ insecure: true });
    expect(await tab.provider('state')).to.include({ worker: 'unavailable' });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await tab.click('#save');
    await tab.untilText('That change was not sent');
    expect((await tab.console()).join()).to.include('service workers need HTTPS');
    await recover(site, tab, HOUR_LONG);
    const { until: deadline } = await tab.provider('state');
    await tab.reload();
    expect(await tab.provider('state')).to.include({ phase: 'recovering', until: deadline });
    expect(await tab.value('[name=client]')).to.equal('Ann');
    expect(await site.log()).not.to.include('POST /book');
  });

  it('a failed request and a failed probe are an incident', async () => {
    await engine.needs("a response's status");
    const { site, tab } = await journey({ insecure: true });
    await site.fail(502);
    await tab.fetch('/api/staff');
    expect(await tab.untilPhase('incident')).to.include({ cause: 'detected' });
    await site.mend();
    await tab.untilPhase('normal');
  });

  it('tabs share what one of them learns', async () => {
    const { site, visitor, tab } = await journey({ insecure: true });
    const other = await visitor.open('/rooms');
    await declare(site, other);
    await tab.untilPhase('incident');
    expect(await site.statusLog()).to.have.length(2);
  });

  it('a healthy site gets one probe, however long the page stays open', async () => {
    const { site } = await journey({ insecure: true, attributes: { 'poll-interval': 1 } });
    await until(async () => (await site.statusLog()).length >= 4);
    expect((await site.log()).filter((line) => line === 'HEAD /')).to.have.length(1);
  });

  it('a missing worker file is reported', async () => {
    const { tab } = await journey({ routes: { '/offline-mode-worker.js': { status: 404 } } });
    expect(await tab.provider('state')).to.include({ worker: 'unavailable' });
    expect((await tab.events('error'))[0]).to.include({ attribute: 'worker-url' });
  });
});
