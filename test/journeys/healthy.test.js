import {
  declare,
  engine,
  expect,
  journeyWithAssets as journey,
  savedPaths,
  until,
  workerWith,
} from '../support/journey.js';

describe('with the server healthy', () => {
  const BODY = `<a id="next" href="/rooms">Rooms</a> <a id="old" href="/old">Old</a>
    <a id="file" href="/files/plan.pdf">Plan</a> <a id="live" href="/live/board">Board</a>
    <form method="post" action="/book"><input type="hidden" name="token" value="first"><button id="save">Save</button></form>`;

  const KIT_COOKIE = /; offline-mode-session=\w+|offline-mode-session=\w+; /;

  async function browse(options) {
    const routes = {
      '/old': { status: 302, headers: { location: '/rooms?day=2' } },
      '/files/plan.pdf': { status: 204 },
    };
    // A busy machine must not look like a slow server.
    const attributes = { bypass: '/live/*', timeout: 60 };
    const { site, tab } = await journey({ ...options, routes, body: BODY, attributes });
    const firstVisit = await site.requests();
    await site.forget();
    await tab.follow('#old');
    await tab.fetch('/api/staff');
    await tab.fetch('/api/staff', { method: 'PUT' });
    await tab.follow('#save');
    if (options.kit) await tab.stopWorkerIfAble();
    await tab.follow('#live');
    await tab.follow('#next');
    await tab.eval(() => void setTimeout(() => document.querySelector('#file').click()));
    await until(async () => (await site.log()).includes('GET /files/plan.pdf'));
    await tab.follow('#sign-out');
    const host = (await site.origin()).slice('http://'.length);
    const theirs = (requests) =>
      requests
        .filter(({ method, url }) => method !== 'HEAD' && !url.includes('offline-mode'))
        .map(({ method, url, headers }) => ({
          line: `${method} ${url}`,
          headers: JSON.parse(JSON.stringify(headers).replaceAll(host, 'site').replace(KIT_COOKIE, '')),
        }))
        .sort((a, b) => a.line.localeCompare(b.line));
    return { firstVisit: theirs(firstVisit), later: theirs(await site.requests()) };
  }

  const linesOf = (requests) => requests.map(({ line }) => line);

  /** The table in docs/requests.md. */
  function namedDifferences({ line, headers }) {
    const inFirefox = headers['user-agent'].includes('Firefox') ? ['priority', 'sec-fetch-user'] : [];
    if (line.startsWith('POST'))
      return [
        'sec-fetch-dest',
        'sec-fetch-user',
        ...inFirefox,
        ...(inFirefox.length ? ['sec-fetch-mode'] : []),
      ];
    if (/AppleWebKit\/6/.test(headers['user-agent']))
      return line.startsWith('PUT') || line.includes('/api') ? [] : ['sec-fetch-dest'];
    if (headers['sec-fetch-dest'] === 'document') return ['service-worker-navigation-preload', ...inFirefox];
    if (line.startsWith('GET /api')) return ['sec-ch-ua', 'sec-ch-ua-mobile', 'sec-ch-ua-platform'];
    return line.startsWith('GET') ? ['sec-fetch-dest', ...inFirefox] : [];
  }

  for (const assetCache of ['no-store', 'no-cache', 'max-age=3600']) {
    it(`the server sees the same requests and headers as without the kit, with assets that are ${assetCache}`, async () => {
      if (assetCache !== 'no-store') await engine.needs('the HTTP cache');
      const without = await browse({ assetCache, kit: false });
      const { firstVisit, later } = await browse({ assetCache, kit: true });
      expect(linesOf(later)).to.deep.equal(linesOf(without.later));
      const differences = without.later.flatMap((plain, place) => {
        const { line, headers } = later[place];
        return Object.keys({ ...plain.headers, ...headers })
          .filter((name) => plain.headers[name] !== headers[name] && !namedDifferences(plain).includes(name))
          .map((name) => `${line}: ${name} is ${headers[name]}, not ${plain.headers[name]}`);
      });
      expect([...new Set(differences)]).to.deep.equal([]);
      // On a first visit the worker saw nothing, and may fetch each thing once more.
      expect([...new Set(linesOf(firstVisit))]).to.deep.equal(linesOf(without.firstVisit));
      expect(firstVisit.length).to.be.at.most(2 * without.firstVisit.length);
    });
  }

  it('requests that a page aborts free their connections, and are no sign of trouble', async () => {
    const { site, tab } = await journey({
      assets: false,
      routes: { '/api/search': { hold: true } },
      attributes: { timeout: 60 },
    });
    for (let letters = 0; letters < 8; letters++) {
      await tab.eval((letters) => {
        window.search?.abort();
        fetch(`/api/search?${letters}`, { signal: (window.search = new AbortController()).signal }).catch(
          String,
        );
      }, letters);
      await until(async () => (await site.log()).includes(`GET /api/search?${letters}`));
    }
    expect(await tab.fetch('/api/staff')).to.include({ status: 200 });
    expect(await tab.provider('state')).to.include({ phase: 'normal' });
  });

  const CLEARING = {
    headers: { 'clear-site-data': '"storage"' },
    body: '<link rel="icon" href="data:,">Cleared',
  };
  const ENDED_FIRST = `const { respondWith } = FetchEvent.prototype;
    FetchEvent.prototype.respondWith = function (answer) {
      respondWith.call(this, this.request.url.endsWith('/reset') ? new Promise(() => {}) : answer);
    };`;

  it('a link to any page with Clear-Site-Data lands, though the worker is ended before it can answer', async () => {
    const { tab } = await journey({
      assets: false,
      body: '<a id="go" href="/old">Go</a>',
      routes: {
        ...((await engine.has('clearing storage')) && workerWith(ENDED_FIRST)),
        '/old': { status: 302, headers: { location: '/reset' } },
        '/reset': CLEARING,
      },
    });
    await tab.eval(() => void setTimeout(() => document.querySelector('#go').click()));
    await tab.untilText('Cleared');
  });

  it('a typed address is asked for again when storage goes before its answer', async () => {
    await engine.needs('clearing storage');
    const routes = { '/reset': { open: true, hold: true } };
    const { site, visitor, tab } = await journey({ assets: false, routes, attributes: { timeout: 60 } });
    const opening = (await visitor.newTab({ window: true })).goto('/reset');
    await until(async () => (await site.log()).includes('GET /reset'));
    await site.route('/reset', { body: 'Landed' });
    await tab.clearDatabases();
    expect(await opening).to.equal(200);
  });

  it('a page that speculation rules prefetch is fetched once, and saved', async () => {
    await engine.needs('speculation rules');
    const body = `<a id="go" href="/rooms?day=2">Go</a><script type="speculationrules">{"prefetch":[{"urls":["/rooms?day=2"]}]}</script>`;
    const { site, tab } = await journey({ assets: false });
    await site.route('/list', { page: { body } });
    await tab.goto('/list');
    await until(async () => (await site.log()).includes('GET /rooms?day=2'));
    await tab.follow('#go');
    expect(await savedPaths(tab)).to.include('/rooms?day=2');
    const requests = (await site.requests()).filter(({ path }) => path === '/rooms');
    expect(requests.map(({ headers }) => headers['sec-purpose'])).to.deep.equal(['prefetch']);
  });

  it('a page that is too large to save says so', async () => {
    const { site, tab } = await journey({ assets: false, attributes: { 'max-size': 1 } });
    await site.route('/today', { page: { body: `<!--${'x'.repeat(300_000)}-->` } });
    await tab.goto('/today');
    expect((await tab.console()).join()).to.match(
      /today is not saved: it is larger than \d+ bytes, a quarter of "max-size"/,
    );
  });

  it('pages, data and assets are always fresh', async () => {
    const { site, tab } = await journey({ visit: ['/today', '/today'] });
    await tab.fetch('/api/staff');
    await site.route('/today', { page: { title: 'Changed' } });
    await site.route('/api/staff', { type: 'application/json', body: '"changed"' });
    await site.route('/app.js', { type: 'text/javascript', body: 'window.appRan = "changed"' });
    await tab.goto('/today');
    expect(await tab.text('h1')).to.equal('Changed');
    expect(await tab.eval(() => window.appRan)).to.equal('changed');
    expect((await tab.fetch('/api/staff')).text).to.equal('"changed"');
    expect(await tab.console()).to.deep.equal([]);
  });

  it('a tracking pixel counts once, and an asset that cannot be saved is not fetched on every view', async () => {
    const pixel = {
      type: 'image/gif',
      encoding: 'base64',
      body: 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==',
    };
    const { site, tab } = await journey({
      assets: false,
      visit: [],
      routes: { '/pixel': pixel, '/gone.png': { status: 404 } },
    });
    const tracker = await site.elsewhere();
    await site.configure({
      body: `<img src="${tracker}/pixel?tag"><script>new Image().src = "${tracker}/pixel?script"</script>
        <div style="height: 9000px"></div><img loading="lazy" src="/gone.png">`,
    });
    for (const url of ['/a', '/b', '/c']) await tab.goto(url);
    const count = async (part) => (await site.log()).filter((line) => line.includes(part)).length;
    expect([await count('/pixel'), await count('/gone.png')]).to.deep.equal([6, 1]);
  });

  it('a beacon and an event stream are not asked for as assets, on a first visit or later', async () => {
    const stream = { type: 'text/event-stream', body: 'retry: 60000\n\n' };
    const { site, tab } = await journey({
      visit: [],
      routes: {
        '/hit.php': { body: 'ok' },
        '/hit.gif': { body: 'ok' },
        '/hits': stream,
        '/job': { type: 'text/javascript', body: '// A job' },
      },
    });
    const sent = ['/hit.php?own', `${await site.elsewhere()}/hit.gif?far`];
    await site.configure({
      body: `<script>for (const url of ${JSON.stringify(sent)}) navigator.sendBeacon(url);
        const source = new EventSource('/hits'); source.onerror = () => source.close();
        new Worker('/job')</script>`,
    });
    for (const url of ['/a', '/b']) {
      await tab.goto(url);
      await tab.until(
        () => performance.getEntries().filter(({ name }) => name.includes('/hit.')).length === 2,
      );
      // An image that comes after them is saved after them.
      await site.route(`${url}.svg`, {
        type: 'image/svg+xml',
        body: `<svg xmlns="http://www.w3.org/2000/svg"/>`,
      });
      await tab.image(`${url}.svg`);
      await until(async () => (await tab.stored()).includes(`${url}.svg asset`));
    }
    await until(async () => (await tab.stored()).includes('// A job'), 'an asset with as plain a name');
    const hits = (await site.log()).filter((line) => line.includes('/hit'));
    expect(hits.map((line) => line.split(' ')[0]).sort(), hits.join()).to.deep.equal([
      ...['GET', 'GET'],
      ...['POST', 'POST', 'POST', 'POST'],
    ]);
  });

  it('such an asset stays with the pages that Turbo brings after the worker has stopped', async () => {
    const { tab } = await journey({
      head: `<script src="/turbo.js"></script><script>new Worker('/job')</script>`,
      routes: { '/job': { type: 'text/javascript', body: '// A job' } },
      visit: ['/a', '/b'],
    });
    await until(async () => (await tab.stored()).includes('// A job'));
    await tab.stopWorkerIfAble();
    await tab.eval(() => window.Turbo.visit('/later'));
    const recordOf = async () =>
      (await tab.stored()).split('\n').find((line) => /"id":"[^"]*\/later\b/.test(line));
    expect(await until(recordOf, 'its copy')).to.include('/job');
  });

  it('the first bytes of a response arrive before it ends, and an upload reports its progress', async () => {
    const { tab } = await journey({
      assets: false,
      routes: { '/api/feed': { open: true, type: 'application/json', body: '[1,' } },
    });
    const first = await tab.eval(async () => {
      const { value } = await (await fetch('/api/feed')).body.getReader().read();
      return new TextDecoder().decode(value);
    });
    expect(first).to.equal('[1,');

    const loaded = await tab.eval(
      () =>
        new Promise((resolve) => {
          const request = new XMLHttpRequest();
          const form = new FormData();
          form.append('file', new Blob([new Uint8Array(2e6)]));
          let loaded = 0;
          request.upload.onprogress = (event) => (loaded = event.loaded);
          request.onloadend = () => resolve(loaded);
          request.open('POST', '/api/upload');
          request.send(form);
        }),
    );
    expect(loaded, 'the upload').to.be.above(2e6);
  });

  it('streams that a page gives up free their connections', async () => {
    await engine.needs("a page's abort");
    const { tab } = await journey({
      assets: false,
      routes: { '/api/tail': { open: true, type: 'application/json', body: '[1,' } },
    });
    await tab.eval(async () => {
      for (let n = 0; n < 8; n++) {
        const stop = new AbortController();
        await (await fetch(`/api/tail?${n}`, { signal: stop.signal })).body.getReader().read();
        stop.abort();
      }
    });
    expect(await tab.goto('/rooms')).to.equal(200);
  });

  it('long polls end with their pages, with or without the provider', async () => {
    const head = "<script>fetch('/api/wait?' + location.pathname).catch(() => {})</script>";
    const routes = { '/api/wait': { hold: true }, '/bare/*': { page: { kit: false } } };
    // With no status document, nothing else has the worker look at its pages.
    const attributes = { 'status-url': null, timeout: 60 };
    const { site, tab } = await journey({ goesBack: true, head, routes, attributes });
    for (const path of ['page', 'bare'].flatMap((kind) =>
      [1, 2, 3, 4, 5, 6, 7].map((n) => `/${kind}/${n}`),
    )) {
      await tab.goto(path, { ready: false });
      await until(async () => (await site.log()).includes(`GET /api/wait?${path}`));
    }
  });

  it('a page that is named like a download is fetched once', async () => {
    const { site, tab } = await journey({ assets: false, visit: ['/today', '/files/plan.pdf'] });
    expect((await site.log()).filter((line) => line.includes('plan'))).to.have.length(1);
    expect(await savedPaths(tab)).to.deep.equal(['/files/plan.pdf', '/today']);
  });

  it('a page whose assets are saved is saved with no further request, and writes none of them again', async () => {
    await engine.needs('the HTTP cache');
    const routes = workerWith(`const put = Cache.prototype.put;
      Cache.prototype.put = function (url, response) {
        new BroadcastChannel('puts').postMessage(new URL(url).pathname);
        return put.call(this, url, response);
      };`);
    for (const assetCache of ['no-store', 'max-age=3600']) {
      const { site, visitor, tab } = await journey({ routes, assetCache, visit: ['/today', '/today'] });
      await tab.eval(() => {
        window.puts = [];
        new BroadcastChannel('puts').onmessage = ({ data }) => window.puts.push(data);
      });
      await site.forget();
      await visitor.open('/rooms', { window: true });
      await tab.until(() => window.puts.length > 1);
      expect(await tab.eval(() => window.puts), 'the page and its words').to.deep.equal(['/rooms', '/rooms']);
      const log = await site.log();
      expect(log).to.deep.equal([...new Set(log)]);
    }
  });

  it("a redirect to another origin's sign-in page is followed, and is no incident", async () => {
    const { site, tab } = await journey({ assets: false, routes: { '/sso': { body: 'Identity provider' } } });
    await site.route('/today', { status: 302, headers: { location: `${await site.elsewhere()}/sso` } });
    await tab.goto('/today');
    expect(await tab.text()).to.equal('Identity provider');
    await tab.goto('/rooms');
    expect(await tab.provider('state')).to.include({ phase: 'normal' });
  });

  it("an image that redirects to a host which only the page's CSP allows still loads", async () => {
    const worker = {
      file: 'dist/offline-mode-worker.js',
      headers: { 'content-security-policy': "default-src 'self'" },
    };
    const { site, tab } = await journey({
      assets: false,
      routes: { '/offline-mode-worker.js': worker },
      attributes: { 'status-url': null },
    });
    await site.route('/stored.svg', {
      type: 'image/svg+xml',
      body: '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    });
    await site.route('/avatar', {
      status: 302,
      headers: { location: `${await site.elsewhere()}/stored.svg` },
    });
    expect(await tab.image('/avatar')).to.equal(9);
    await tab.goto('/welcome');
    await tab.stopWorkerIfAble();
    expect(await tab.image('/avatar?cold')).to.equal(9);
  });
});

describe('what is never saved, and passes untouched in an incident', () => {
  const kinds = {
    'a range': [
      '/api/film',
      { status: 206, headers: { 'content-range': 'bytes 0-5/9' } },
      { headers: { range: 'bytes=0-5' } },
    ],
    'an event stream': [
      '/api/events',
      { type: 'text/event-stream' },
      { headers: { accept: 'text/event-stream' } },
    ],
    'a download': ['/api/export', { type: 'text/csv', headers: { 'content-disposition': 'attachment' } }],
    'a bypassed URL': ['/live/feed', { type: 'application/json' }],
  };
  it(Object.keys(kinds).join(', '), async () => {
    const { site, tab } = await journey({ assets: false, attributes: { bypass: '/live/*' } });
    for (const [path, reply, options] of Object.values(kinds)) {
      await site.route(path, { ...reply, body: 'Marker' });
      await tab.fetch(path, options);
    }
    await tab.goto('/rooms');
    await declare(site, tab);
    for (const [kind, [path, reply, options]] of Object.entries(kinds)) {
      await site.route(path, { ...reply, body: 'during' });
      expect((await tab.fetch(path, options)).text, kind).to.equal('during');
    }
    expect(await tab.stored()).not.to.include('Marker');
  });

  it('a page without the provider, a bypassed page, and the answer to a form', async () => {
    const { site, tab } = await journey({
      assets: false,
      visit: ['/today', '/welcome', '/live/board', '/today'],
      attributes: { bypass: '/live/*' },
      routes: { '/book': { page: {} } },
    });
    await tab.follow('#save');
    expect(await savedPaths(tab)).to.deep.equal(['/today']);
    expect(await site.log()).not.to.include('GET /book');
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilPhase('incident');
    expect(await tab.goto('/live/board')).to.equal(502);
  });
});

describe('when storage fails', () => {
  it('by hanging, pages still load', async () => {
    const { tab } = await journey({
      visit: [],
      routes: workerWith(
        'indexedDB.open = () => Object.create(IDBOpenDBRequest.prototype, { addEventListener: { value() {} } });',
      ),
    });
    await tab.goto('/today', { ready: false });
    await tab.until(() => !!navigator.serviceWorker.controller);
    await tab.goto('/rooms', { ready: false });
    expect(await tab.text('h1')).to.equal('Page /rooms');
    expect(await tab.fetch('/api/staff')).to.include({ status: 200 });
  });

  it('by being denied, pages load and the banner works', async () => {
    const deny =
      'const deny = () => { throw new DOMException("Denied", "SecurityError"); }; indexedDB.open = deny; caches.open = caches.match = caches.delete = async () => deny();';
    const { site, tab } = await journey({ visit: ['/today', '/rooms'], routes: workerWith(deny) });
    await declare(site, tab);
    await tab.goto('/today');
    expect(await tab.text())
      .to.include('Page /today')
      .and.include('The service is down');
  });

  it('by being evicted, the kit saves again', async () => {
    const { site, tab } = await journey();
    await tab.evictStorage();
    await tab.goto('/rooms');
    await until(async () => (await savedPaths(tab)).join() === '/rooms');
    await tab.stopWorkerIfAble();
    await site.fail(502);
    await tab.goto('/rooms');
    expect(await tab.eval(() => window.appRan)).to.equal(true);
  });
});
