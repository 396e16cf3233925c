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

const script = (value, headers) => ({ type: 'text/javascript', body: `window.version = ${value}`, headers });
const image = (width) => ({
  type: 'image/svg+xml',
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`,
});

describe('a copy', () => {
  it('keeps its headers and its encoding, and is well formed if it is XHTML', async () => {
    const body = `<meta charset="windows-1252"><script src="/offline-mode/offline-mode.js" defer></script>
      <OFFLINE-MODE-PROVIDER\nuser=alice></OFFLINE-MODE-PROVIDER><h1>Café</h1><script>window.inline = true</script>`;
    const headers = { 'content-security-policy': "script-src 'self'", vary: '*' };
    const xhtml = `<html xmlns="http://www.w3.org/1999/xhtml"><body><script src="/offline-mode/offline-mode.js"></script>
      <offline-mode-provider user="alice"/><h1>Strict</h1></body></html>`;
    const { site, tab } = await journey({
      visit: ['/today', '/strict'],
      routes: {
        '/today': { type: 'text/html', encoding: 'latin1', headers, body },
        '/strict': { type: 'application/xhtml+xml', body: xhtml },
      },
    });
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.text('h1')).to.equal('Café');
    expect(await tab.eval(() => 'inline' in window)).to.equal(false);
    expect(await tab.provider('state')).to.have.property('savedAt');
    await tab.goto('/strict');
    expect(await tab.text(), 'XHTML').to.equal('Strict');
  });

  it('keeps the assets that a release has deleted', async () => {
    const { site, tab } = await journey({
      head: '<script src="/app.1.js"></script>',
      routes: { '/app.1.js': script(1) },
    });
    await site.route('/app.1.js', { status: 404 });
    await site.route('/app.2.js', script(2));
    await site.configure({ head: '<script src="/app.2.js"></script>' });
    await tab.goto('/rooms');
    await site.route('/today', { status: 500 });
    await tab.goto('/today');
    expect(await tab.eval(() => window.version)).to.equal(1);

    await site.route('/today', null);
    await tab.goto('/today');
    expect(await tab.stored()).not.to.include('window.version = 1');
  });

  it("gets the newest version of a no-store or no-cache asset, and keeps a CDN's, of which an opaque one is never replaced", async () => {
    const caching = ['no-store', 'no-cache'];
    const { site, tab } = await journey({
      visit: [],
      routes: { '/cors.js': script(1, { 'access-control-allow-origin': '*' }) },
    });
    const cdn = await site.elsewhere();
    const own = caching.map((cache) => `<script src="/${cache}.js"></script>`).join('');
    await site.configure({
      head: `${own}<script type="module" src="${cdn}/cors.js"></script>`,
      body: `<img id="cdn" src="${cdn}/opaque.svg">`,
    });
    const version = (number) => (cache) => ({
      type: 'text/javascript',
      body: `window['${cache}'] = ${number}`,
    });
    for (const [url, reply, opaque] of [
      ['/today', version(1), image(7)],
      ['/rooms', version(2), image(8)],
      ['/later', () => ({ body: '<h1>Sign in</h1>' }), image(8)],
    ]) {
      for (const cache of caching)
        await site.route(`/${cache}.js`, { ...reply(cache), headers: { 'cache-control': cache } });
      await site.route('/opaque.svg', opaque);
      await tab.goto(url);
    }
    await site.route('/cors.js', { status: 404 });
    await site.fail(502);
    await tab.goto('/today');
    for (const cache of caching) expect(await tab.eval((name) => window[name], cache), cache).to.equal(2);
    expect(await tab.eval(() => window.version), 'the CDN, with CORS').to.equal(1);
    expect(await tab.eval(() => document.querySelector('#cdn').naturalWidth), 'the CDN, opaque').to.equal(7);
  });

  it("still gets a CDN's stylesheet that the worker's own CSP keeps it from saving", async () => {
    const worker = {
      file: 'dist/offline-mode-worker.js',
      headers: { 'content-security-policy': "default-src 'self'" },
    };
    const { site, tab } = await journey({
      visit: [],
      routes: {
        '/offline-mode-worker.js': worker,
        '/cdn.css': { type: 'text/css', body: 'h1 { order: 6 }' },
      },
    });
    await site.configure({ head: `<link rel="stylesheet" href="${await site.elsewhere()}/cdn.css">` });
    await tab.goto('/today');
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.eval(() => getComputedStyle(document.querySelector('h1')).order)).to.equal('6');
  });

  for (const quota of [undefined, 5e6]) {
    it(`of a page with 150 opaque assets keeps only some, with ${quota ? 'a small' : 'the usual'} quota`, async () => {
      const { site, tab } = await journeyWithAssets({ visit: [], routes: { '/cdn/*': image(3) } });
      if (quota) await tab.limitQuota(quota);
      await tab.goto('/rooms');
      const cdn = await site.elsewhere();
      await site.configure({
        body: Array.from({ length: 150 }, (_, n) => `<img src="${cdn}/cdn/${n}.svg">`).join(''),
      });
      await tab.goto('/today');
      expect(await tab.eval(() => [...document.images].every((shown) => shown.naturalWidth))).to.equal(true);
      expect((await tab.stored()).split('"opaque":1').length - 1).to.be.within(quota ? 0 : 1, 24);
      expect(await savedPaths(tab)).to.deep.equal(['/rooms', '/today']);
    });
  }

  it('has what its stylesheets pull in, though the browser had them in memory', async () => {
    await engine.needs('the HTTP cache');
    const { site, visitor, tab } = await journeyWithAssets({
      assetCache: 'max-age=3600',
      visit: ['/public', '/public'],
      user: '',
    });
    await visitor.setUser('alice');
    for (const url of ['/today', '/today']) await tab.goto(url);
    expect(await tab.stored())
      .to.include('margin-top: 7px')
      .and.include('/tile.svg\n');
    expect((await site.log()).filter((line) => /imported|tile/.test(line))).to.have.length(2);
  });

  it('keeps redirected assets working, even one that a cache refuses, and an image that came later', async () => {
    const { site, tab } = await journey({
      head: '<link rel="stylesheet" href="/latest.css">',
      body: '<img src="/logo.svg">',
      routes: {
        '/logo.svg': { status: 302, headers: { location: '/v2/logo.svg' } },
        '/v2/logo.svg': { ...image(9), headers: { vary: '*' } },
        '/latest.css': { status: 302, headers: { location: '/v2/main.css' } },
        '/v2/main.css': { type: 'text/css', body: '@import "more.css";' },
        '/v2/more.css': { type: 'text/css', body: 'h1 { order: 4 }' },
        '/late.svg': image(6),
      },
    });
    await tab.image('/late.svg');
    await until(async () => (await tab.stored()).includes('width="6"'));
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.eval(() => getComputedStyle(document.querySelector('h1')).order)).to.equal('4');
    expect(await tab.image('/logo.svg'), 'with Vary: *').to.equal(9);
    expect(await tab.image('/late.svg')).to.equal(6);
  });

  it('is found whatever the order of the query and its ignored parameters, and one rule hides its frozen flash message', async () => {
    const { site, tab } = await journey({
      visit: ['/today', '/rows?b=2&a=x+y&_filters=1'],
      attributes: { 'ignore-params': '_filters utm_*' },
      head: '<style>:has(offline-mode-provider:state(saved)) .flash { display: none }</style>',
      body: '<p class="flash">Booked!</p>',
    });
    expect(await tab.text(), 'the live page').to.include('Booked!');
    await site.fail(502);
    expect(await tab.goto('/rows?a=x%20y&utm_source=mail&b=2#top')).to.equal(200);
    expect(await tab.text(), 'the copy')
      .to.include('Page /rows')
      .and.not.include('Booked!');
    expect(await tab.goto('/rows?a=x+y&b=3')).to.equal(503);
  });

  it('configures nothing, since its attributes are old', async () => {
    const { site, tab } = await journey({ attributes: { bypass: '/rooms' } });
    await site.configure({ attributes: { bypass: null } });
    await tab.goto('/rooms');
    await declare(site, tab);
    await tab.goto('/today');
    await tab.goto('/rooms');
    expect(await tab.provider('state')).to.have.property('savedAt');
  });
});

describe('data', () => {
  async function withData(requests, options) {
    const trip = await journey(options);
    for (const [url, init] of requests) await trip.tab.fetch(url, init);
    await until(async () => (await trip.tab.stored()).match(/"kind":"data"/g)?.length === requests.length);
    return trip;
  }

  it('comes from the copy once the probe confirms an outage, and the live page says so', async () => {
    const { site, tab } = await withData([['/api/staff']]);
    await site.fail('refuse');
    expect(JSON.parse((await tab.fetch('/api/staff')).text)).to.deep.equal({
      path: '/api/staff',
      user: 'alice',
    });
    expect(await tab.provider('state')).to.have.property('savedAt');
    await tab.untilText('saved copy from');
    await recover(site, tab);
    expect(await tab.provider('state'))
      .to.include({ readonly: false })
      .and.not.have.property('savedAt');
    await tab.untilText('Reload');
  });

  it('fails as it is when only its own URL is broken, unless the page is a copy', async () => {
    const { site, tab } = await withData([['/api/staff']]);
    await site.route('/api/staff', { status: 500 });
    expect(await tab.fetch('/api/staff')).to.include({ status: 500 });
    await site.route('/today', { status: 500 });
    await tab.goto('/today');
    expect(await tab.fetch('/api/staff')).to.include({ status: 200 });
  });

  it('that a page fetched before its provider spoke is saved, and served on its copy', async () => {
    const head = '<script>window.early = fetch("/api/early").then((response) => response.text())</script>';
    const { site, tab } = await journey({ head, visit: ['/rooms', '/today'] });
    await until(async () => (await tab.stored()).includes('"kind":"data"'));
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.eval(() => window.early)).to.include('/api/early');
  });

  it('is not given to a live page before it has said whose it is', async () => {
    const { site, visitor, tab } = await withData([['/api/staff']], { assets: true });
    await declare(site, tab);
    await visitor.setUser('bob');
    await site.route('/api/staff', { status: 502 });
    await site.configure({
      head: '<script>window.early = fetch("/api/staff").then(({ status }) => status)</script>',
    });
    await tab.goto('/unseen');
    expect(await tab.eval(() => window.early)).to.equal(502);
    expect(await tab.eval(() => document.querySelector('#photo').naturalWidth)).to.equal('bob'.length);
  });

  it("under a page's URL goes back to its own kind of request", async () => {
    const kinds = [
      { 'hx-request': 'true' },
      { 'turbo-frame': 'a' },
      { 'turbo-frame': 'b' },
      { 'x-inertia': 'true' },
      { accept: 'application/json' },
      { 'x-view': '1' },
      { 'x-view': '2' },
    ];
    const reply = ({ headers }) => {
      const kind = ['hx-request', 'turbo-frame', 'x-inertia', 'x-view'].find((name) => headers[name]);
      if (kind)
        return {
          body: `${kind}=${headers[kind]}`,
          headers: { vary: kind === 'x-view' ? 'X-View' : 'Cookie' },
        };
      return headers.accept === 'application/json'
        ? { type: 'application/json', body: 'accept=application/json' }
        : { page: {} };
    };
    const { site, tab } = await withData(
      kinds.map((headers) => ['/today', { headers }]),
      { routes: { '/today': reply } },
    );
    await site.fail(502);
    await tab.goto('/today');
    expect(await tab.text('h1')).to.equal('Page /today');
    for (const headers of kinds) {
      expect((await tab.fetch('/today', { headers })).text).to.equal(Object.entries(headers)[0].join('='));
    }
    expect(await tab.fetch('/today', { headers: { 'turbo-frame': 'c' } })).to.include({ status: 502 });
  });

  it('with a cache-buster is not saved, unless that parameter is ignored', async () => {
    const { site, tab } = await journey({ attributes: { 'ignore-params': 't' } });
    await tab.fetch(`/api/polled?_=${Date.now()}`);
    await tab.fetch(`/api/staff?t=${Date.now()}`);
    await until(async () => (await tab.stored()).includes('/api/staff'));
    expect(await tab.stored()).not.to.include('/api/polled');
    await declare(site, tab);
    await site.fail(502);
    expect(await tab.fetch('/api/staff?t=1')).to.include({ status: 200 });
  });

  it('is not replaced by a sign-in page or an error, and is given at a walking pace to a long poll, which would spin on it', async () => {
    const { site, tab } = await withData([['/api/staff']]);
    for (const reply of [
      { body: '<h1>Sign in</h1>' },
      { status: 404 },
      { status: 202, type: 'application/json' },
    ]) {
      await site.route('/api/staff', reply);
      await tab.fetch('/api/staff');
    }
    await tab.goto('/rooms');
    await declare(site, tab);
    expect((await tab.fetch('/api/staff')).text).to.include('alice');

    const answers = await tab.eval(async () => {
      // Counts the answers until a timer has had its turn between a request and its answer.
      for (let count = 1; count < 500; count++) {
        const slow = AbortSignal.timeout(900);
        await (await fetch('/api/staff')).text();
        if (slow.aborted) return count;
      }
    });
    expect(answers, 'answers to a long poll').to.be.below(60);
  });
});

describe('the provider', () => {
  const policies = {
    "default-src 'self'": "default-src 'self'",
    'a nonce policy':
      "default-src 'none'; script-src 'nonce-abc' 'strict-dynamic'; style-src 'nonce-abc'; connect-src 'self'; img-src 'self'",
    'Trusted Types': "require-trusted-types-for 'script'; trusted-types lit-html offline-mode-kit",
  };
  for (const [name, policy] of Object.entries(policies)) {
    it(`works under ${name}`, async () => {
      const body = `<script nonce="abc" src="/offline-mode/offline-mode.js" defer></script><offline-mode-provider user="alice">
        <incident-banner position="top"></incident-banner><readonly-guard><form method="post"><button>Save</button></form></readonly-guard>`;
      const { site, tab } = await journey({
        routes: { '/today': { body, headers: { 'content-security-policy': policy } } },
      });
      expect(await tab.events('violation')).to.deep.equal([]);
      await site.fail(502);
      await tab.goto('/today');
      await tab.untilText('The service is down');
      const looks = await tab.eval(() => [
        getComputedStyle(document.querySelector('incident-banner').shadowRoot.querySelector('[part=banner]'))
          .position,
        getComputedStyle(document.querySelector('button')).opacity,
      ]);
      expect(looks).to.deep.equal(['fixed', '0.5']);
      expect(await tab.events('violation')).to.deep.equal([]);
    });
  }

  it('works as a module, and is harmless if loaded twice', async () => {
    const src = 'src="/offline-mode/offline-mode.js"';
    const { site, tab } = await journey({
      kit: false,
      head: `<script type="module" ${src}></script><script ${src}></script>`,
    });
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilText('The service is down');
    expect((await tab.console()).join()).not.to.include('Uncaught');
  });

  it('names each invalid attribute, and goes on with its default', async () => {
    const { tab } = await journey({ attributes: { timeout: 'soon', 'poll-interval': 0, 'max-size': '-1' } });
    expect((await tab.events('error')).map(({ attribute }) => attribute)).to.have.members([
      'timeout',
      'poll-interval',
      'max-size',
    ]);
    expect(await savedPaths(tab)).to.deep.equal(['/today']);
  });

  it('still has its page saved when a framework rebuilds it at once', async () => {
    const head = '<script type="module">document.body.innerHTML = document.body.innerHTML</script>';
    const { tab } = await journey({ head, visit: ['/today', '/rooms?day=2'] });
    expect(await savedPaths(tab)).to.deep.equal(['/rooms?day=2', '/today']);
  });

  it('keeps to its scope', async () => {
    const { site, tab } = await journey({
      visit: ['/app/today', '/outside'],
      attributes: { 'worker-url': '/app/worker.js' },
      routes: { '/app/worker.js': { file: 'dist/offline-mode-worker.js' } },
    });
    expect(await savedPaths(tab)).to.deep.equal(['/app/today']);
    await site.fail(502);
    expect(await tab.goto('/outside')).to.equal(502);
    expect(await tab.goto('/app/today')).to.equal(200);
    await tab.follow('#sign-out');
    expect(await tab.goto('/app/today')).to.equal(503);
  });
});
