import {
  declare,
  expect,
  journey,
  journeyWithAssets,
  recover,
  savedPaths,
  until,
} from '../support/journey.js';

const LINKS = ['today', 'rooms', 'staff', 'unseen']
  .map((name) => `<a id="${name}" href="/${name}">${name}</a>`)
  .join(' ');
const FORM =
  '<readonly-guard><form method="post" action="/book"><input type="hidden" name="token" value="first"><input name="client"><button id="save">Save</button></form></readonly-guard>';

const SIGN_OUT = '<form method="post" action="/logout"><button id="leave">Leave</button></form>';

const LIBRARIES = {
  Turbo: {
    head: '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">',
    body: `${LINKS}${FORM}${SIGN_OUT}<a id="part" href="/rooms" data-turbo-frame="target">Part</a><turbo-frame id="target"></turbo-frame>`,
  },
  htmx: {
    head: '<script src="/htmx.js"></script>',
    body: `<div hx-boost="true">${LINKS}${FORM}${SIGN_OUT}</div><button id="part" hx-get="/rooms" hx-target="#target">Part</button><div id="target"></div>`,
  },
};

const routes = {
  '/rooms': ({ headers }) => {
    if (headers['turbo-frame']) return { body: '<turbo-frame id="target">Only the rooms</turbo-frame>' };
    return headers['hx-target'] ? { body: 'Only the rooms' } : { page: {} };
  },
};

/** Follows a link or sends a form within the same document. */
async function swap(tab, selector, title) {
  await tab.eval(() => void (window.before = document.querySelector('offline-mode-provider')));
  await tab.click(selector);
  await tab.until(
    (title) =>
      window.before?.isConnected === false &&
      !document.documentElement.hasAttribute('data-turbo-preview') &&
      !document.querySelector('[aria-busy], .htmx-settling') &&
      document.querySelector('h1').textContent === title,
    title,
  );
  await tab.ready();
}

/** Counts the timers, and the listeners on window, document and the worker container, that the kit's script holds. */
const CENSUS = `<script>
  window.held = new Set();
  const byKit = () => new Error().stack.split('\\n')[3]?.includes('/offline-mode/');
  const { addEventListener: add, removeEventListener: remove } = EventTarget.prototype;
  for (const target of [window, document, navigator.serviceWorker]) {
    target.addEventListener = (type, listener, options) => {
      const entry = { listener, type };
      if (byKit() && !options?.signal?.aborted) held.add(entry);
      options?.signal?.addEventListener('abort', () => held.delete(entry));
      add.call(target, type, listener, options);
    };
    target.removeEventListener = (type, listener, options) => {
      for (const entry of held) if (entry.listener === listener) held.delete(entry);
      remove.call(target, type, listener, options);
    };
  }
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (action, ms) => {
    const id = set(() => (held.delete(id), action()), ms);
    if (byKit()) held.add(id);
    return id;
  };
  window.clearTimeout = (id) => (held.delete(id), clear(id));
</script>`;

for (const [library, markup] of Object.entries(LIBRARIES)) {
  describe(`with ${library}`, () => {
    /** Follows the links of these names from /today. */
    async function browsed(names, options) {
      const trip = await journey({ ...markup, routes, ...options });
      for (const name of names) await swap(trip.tab, `#${name}`, `Page /${name}`);
      return trip;
    }

    async function loadPart(tab) {
      await tab.click('#part');
      await tab.untilText('Only the rooms');
      await until(async () => (await tab.stored()).includes('Only the rooms'));
    }

    it('pages and fragments come back through an outage, under the banner, and are live after it, when the page that a form leads to replaces its older copy', async () => {
      const { site, tab } = await browsed(['rooms', 'staff'], { visit: ['/booked', '/today'] });
      await loadPart(tab);
      await site.fail(502);
      await swap(tab, '#rooms', 'Page /rooms');
      await tab.untilText('The service is down', 'incident-banner');
      await swap(tab, '#today', 'Page /today');
      expect(await tab.text('incident-banner')).to.include('saved copy from');
      await tab.click('#part');
      expect(await tab.untilText('Only the rooms', '#target')).to.equal('Only the rooms');
      await tab.type('[name=client]', 'Ann');
      await tab.click('#save');
      await tab.untilText('That change was not sent');

      await recover(site, tab);
      await swap(tab, '#staff', 'Page /staff');
      expect(await tab.provider('state')).to.include({ readonly: false });
      expect(await tab.text('incident-banner')).to.equal('');
      await swap(tab, '#today', 'Page /today');
      expect(await tab.value('[name=client]')).to.equal('Ann');
      await site.route('/booked', { page: { title: 'Edited' } });
      await swap(tab, '#save', 'Edited');
      expect((await site.log()).filter((line) => line.startsWith('POST'))).to.deep.equal(['POST /book']);
      await site.fail(502);
      await tab.goto('/booked');
      expect(await tab.text('h1'), 'the copy of the page after the form').to.equal('Edited');
    });

    it('the first full load after signing out and in again gets its copy', async () => {
      const { site, visitor, tab } = await browsed(['staff']);
      await site.route('/welcome', { page: {} });
      await swap(tab, '#leave', 'Page /welcome');
      await visitor.setUser('alice');
      await swap(tab, '#staff', 'Page /staff');
      await site.fail(502);
      expect(await tab.goto('/staff')).to.equal(200);
    });

    it("a swap that names another user wipes the copies, and Back to the first user's snapshot changes nothing", async () => {
      const { visitor, tab } = await browsed(['staff']);
      await visitor.setUser('bob');
      await swap(tab, '#unseen', 'Page /unseen');
      await tab.eval(() => history.back());
      await tab.untilText('Page /staff');
      await tab.ready();
      expect(await savedPaths(await visitor.open('/bobs'))).to.deep.equal(['/bobs', '/unseen']);
    });

    it('replaced elements leave no listeners or timers behind', async () => {
      const { site, tab } = await browsed(['rooms', 'staff'], { head: CENSUS + markup.head });
      await loadPart(tab);
      await declare(site, tab);
      await recover(site, tab, { maxSeconds: 3600 });
      for (const name of ['today', 'rooms', 'staff', 'today']) await swap(tab, `#${name}`, `Page /${name}`);
      expect(await tab.eval(() => window.held.size)).to.be.above(10);
      await tab.eval(() => document.body.replaceChildren());
      await tab.until(() => window.held.size === 0 && document.adoptedStyleSheets.length === 0);
    });
  });
}

describe("Turbo's other requests", () => {
  it('by Turbo.fetch are data, apart from the page at the same URL', async () => {
    const orders = ({ headers }) =>
      headers.accept.includes('json') ? { type: 'application/json', body: '[7]' } : { page: {} };
    const { site, tab } = await journey({
      ...LIBRARIES.Turbo,
      routes: { '/orders': orders },
      visit: ['/today', '/orders'],
    });
    const get = () =>
      tab.eval(async () =>
        (await window.Turbo.fetch('/orders', { headers: { accept: 'application/json' } })).text(),
      );
    await get();
    await until(async () => (await tab.stored()).includes('[7]'));
    await declare(site, tab);
    await site.fail(502);
    expect(await get()).to.equal('[7]');
  });

  it('by a search form lead to the fallback page in an outage', async () => {
    const body = '<form action="/search"><input name="q" value="ann"><button id="find">Find</button></form>';
    const { site, tab } = await journey({ ...LIBRARIES.Turbo, body });
    await site.fail(502);
    await tab.click('#find');
    await tab.untilText('Pages you can still read');
    expect(await tab.eval(() => location.search)).to.equal('?q=ann');
  });

  it('that fail do not bring back the text of a form that went through', async () => {
    const body = `${FORM}<form action="/search"><button id="find">Find</button></form>`;
    const routes = {
      '/book': { type: 'text/vnd.turbo-stream.html' },
      '/search': { status: 502, body: 'No search' },
    };
    const { tab } = await journey({ ...LIBRARIES.Turbo, body, routes });
    await tab.type('[name=client]', 'Ann');
    await tab.eval(() => addEventListener('turbo:submit-end', () => (window.sent = true)));
    await tab.click('#save');
    await tab.until(() => window.sent);
    await tab.click('#find');
    await tab.untilText('No search');
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('');
  });

  it('that prefetch a broken page leave the live page its fresh assets', async () => {
    const { site, tab } = await journeyWithAssets({ ...LIBRARIES.Turbo, visit: ['/rooms', '/today'] });
    await site.route('/rooms', { status: 500 });
    await site.route('/logo.svg', { status: 404 });
    const headers = { accept: 'text/html', 'x-turbo-request-id': '1', 'x-sec-purpose': 'prefetch' };
    expect(await tab.fetch('/rooms', { headers })).to.include({ status: 200 });
    expect(await tab.image('/logo.svg?utm_x')).to.equal(0);
  });
});

describe('a boosted link', () => {
  const targets = {
    'has an id': ['/htmx.js', 'hx-target="#target"'],
    'has no id': ['/htmx.js', 'hx-target="next section"'],
    'is named to htmx 4': ['/htmx4.js', 'hx-target="#target"'],
  };
  for (const [kind, [script, attribute]] of Object.entries(targets)) {
    it(`loads the saved page in full when its target ${kind}`, async () => {
      const body = `<a id="rooms" href="/rooms" hx-boost="true" ${attribute}>Rooms</a><section></section><div id="target"></div>`;
      const head = `<script src="${script}"></script>`;
      const { site, tab } = await journey({ head, body, routes, visit: ['/rooms', '/today'] });
      await declare(site, tab);
      await site.forget();
      await tab.click('#rooms');
      await tab.untilText('Page /rooms');
      expect(await tab.eval(() => document.querySelectorAll('h1').length)).to.equal(1);
      expect(await site.log()).to.deep.equal([]);
    });
  }

  it('keeps its own fragment, when that is newer than the page', async () => {
    const body =
      '<a id="rooms" href="/rooms" hx-boost="true" hx-target="#target" hx-push-url="false">Rooms</a><div id="target"></div>';
    const { site, tab } = await journey({ ...LIBRARIES.htmx, body, routes, visit: ['/rooms', '/today'] });
    await tab.click('#rooms');
    await until(async () => (await tab.stored()).includes('Only the rooms'));
    await tab.goto('/today');
    await declare(site, tab);
    await site.fail(502);
    await tab.click('#rooms');
    await tab.untilText('Only the rooms', '#target');
    expect(await tab.text('h1')).to.equal('Page /today');
  });

  it("gets the newest copy, though a full load saved it, and so does htmx's history", async () => {
    const { site, tab } = await journey({ ...LIBRARIES.htmx });
    const headers = { 'hx-request': 'true', 'hx-history-restore-request': 'true' };
    await swap(tab, '#staff', 'Page /staff');
    await site.route('/staff', { page: { title: 'Restored once' } });
    await tab.fetch('/staff', { headers });
    await until(async () => (await tab.stored()).includes('Restored once'));
    await site.route('/staff', { page: { title: 'Edited' } });
    await tab.goto('/staff');
    await tab.goto('/today');
    await declare(site, tab);
    await swap(tab, '#staff', 'Edited');
    expect(await tab.text('incident-banner')).to.include('saved copy from');
    await site.fail(502);
    expect((await tab.fetch('/staff', { headers })).text).to.include('Edited');
  });
});
