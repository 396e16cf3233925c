import { declare, engine, expect, journey, recover, until } from '../support/journey.js';

const BODY = `<div hx-boost="true"><a id="today" href="/today">Today</a> <a id="rooms" href="/rooms">Rooms</a>
  <form method="post" action="/book" autocomplete="off"><input name="client"><input name="note"></form></div>`;

const HTMX = '<script src="/htmx.js"></script>';
const SITES = {
  'full loads': {},
  Turbo: { head: '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">' },
  htmx: { head: HTMX },
  'htmx that keeps no snapshots': { head: `${HTMX}<meta hx-history="false">` },
};

async function untilPage(tab, path) {
  await tab.until(
    (path) =>
      document.querySelector('h1').textContent === `Page ${path}` &&
      !document.querySelector('[data-turbo-preview], [aria-busy], .htmx-settling') &&
      document.querySelector('offline-mode-provider').ready.then(() => true),
    path,
  );
}

async function visit(tab, name) {
  await tab.click(`#${name}`);
  await untilPage(tab, `/${name}`);
}

async function backTo(tab, path) {
  await tab.pressBack();
  await untilPage(tab, path);
}

/** Keeps pages out of the back/forward cache, as a lock or a socket does. */
const UNFROZEN = `<script>navigator.locks.request(location.href, () => new Promise(() => {})); onunload = () => {}</script>`;

for (const [kind, { head = UNFROZEN }] of Object.entries(SITES)) {
  describe(`text on a page that is left, with ${kind},`, () => {
    it('is forgotten on a healthy site, and comes back when a reload is the first to meet a failure', async () => {
      const { site, tab } = await journey({ head, body: BODY });
      await tab.type('[name=client]', 'Ann');
      await visit(tab, 'rooms');
      expect(await tab.draftCount()).to.equal(0);
      await visit(tab, 'today');
      expect(await tab.value('[name=client]')).to.equal('');
      await tab.type('[name=client]', 'Jo');
      await tab.reload();
      expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['', 0]);

      await tab.type('[name=client]', 'Ida');
      await tab.untilAttended();
      await site.route('/today', { status: 500 });
      await tab.reload();
      expect(await tab.value('[name=client]'), 'its page alone fails').to.equal('Ida');

      await tab.goto('/rooms');
      expect(await tab.provider('state')).to.include({ readonly: false });
      await tab.type('[name=client]', 'Bo');
      await tab.untilAttended();
      await site.fail(502);
      await tab.reload();
      await tab.untilText('saved copy', 'incident-banner');
      expect(await tab.value('[name=client]'), 'the site fails').to.equal('Bo');
    });

    it('comes back when a link meets the outage first, and outlasts further typing and the outage', async () => {
      const { site, tab } = await journey({ goesBack: true, head, body: BODY, visit: ['/rooms', '/today'] });
      await tab.type('[name=client]', 'Ann');
      await tab.untilAttended();
      await site.fail(502);
      await visit(tab, 'rooms');
      await backTo(tab, '/today');
      await tab.untilValue('[name=client]', 'Ann');
      await tab.type('[name=note]', 'Short');
      await tab.goto('/rooms');
      await recover(site, tab);
      await tab.goto('/today');
      expect([await tab.value('[name=client]'), await tab.value('[name=note]')]).to.deep.equal([
        'Ann',
        'Short',
      ]);
    });

    it('stays with its own page when Back is pressed in the middle of a word, and does not include what a script filled in', async () => {
      const body = `${BODY}<script>document.querySelector('[name=note]').value = 'Monday'</script>`;
      const { site, tab } = await journey({ goesBack: true, head, body });
      await visit(tab, 'rooms');
      await declare(site, tab);
      await tab.type('[name=client]', 'An');
      await backTo(tab, '/today');
      expect(await tab.value('[name=client]')).to.equal('');
      await visit(tab, 'rooms');
      expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['An', 1]);
    });
  });
}

it('abandoned text is forgotten in a Turbo session that began on an error page', async () => {
  const routes = { '/gone': { status: 404, page: {} } };
  const { tab } = await journey({ ...SITES.Turbo, body: BODY, routes, visit: ['/today', '/gone'] });
  await visit(tab, 'today');
  await tab.type('[name=client]', 'Ann');
  await visit(tab, 'rooms');
  expect(await tab.draftCount()).to.equal(0);
});

it('discarded text does not return from the back/forward cache', async () => {
  await engine.needs('the back/forward cache');
  const { site, tab } = await journey({
    goesBack: true,
    headers: { 'cache-control': 'no-cache' },
    visit: ['/rooms', '/today'],
  });
  await declare(site, tab);
  await tab.type('[name=client]', 'Ann');
  await tab.untilAttended();
  await site.configure({ body: '' });
  await tab.goto('/rooms');
  await recover(site, tab);
  for (const url of ['/today', '/rooms', '/today']) await tab.goto(url);
  await tab.click('incident-banner >>> [part~=discard]');
  await backTo(tab, '/rooms');
  await backTo(tab, '/today');
  await until(async () => !(await tab.text('incident-banner')));
  await tab.goto('/staff');
  expect(await tab.draftCount()).to.equal(0);
});

it('text that was sent with no submit event does not come back, though the next page fails', async () => {
  const buttons = {
    htmx: '<button hx-post="/add">Save</button>',
    script: '<button type="button" onclick="form.submit()">Save</button>',
  };
  const body = Object.entries(buttons)
    .map(
      ([way, button]) =>
        `<form id="by-${way}" method="post" action="/add"><input name="client">${button}</form>`,
    )
    .join('');
  const add = ({ headers }) =>
    headers['hx-request']
      ? { headers: { 'hx-redirect': '/rooms' } }
      : { status: 303, headers: { location: '/rooms' } };
  const { site, tab } = await journey({
    head: HTMX,
    body,
    routes: { '/add': add },
    visit: ['/rooms', '/today'],
  });
  await site.route('/rooms', { status: 500 });
  for (const way of Object.keys(buttons)) {
    await tab.type(`#by-${way} input`, 'Ann');
    await tab.follow(`#by-${way} button`);
    await tab.untilText('saved copy', 'incident-banner');
    await tab.goto('/today');
    expect([await tab.value(`#by-${way} input`), await tab.draftCount()], `by ${way}`).to.deep.equal(['', 0]);
  }
});

describe('Back in an outage, after another user has signed in,', () => {
  it("does not fill the second user's copy with the first user's text", async () => {
    const { site, visitor, tab } = await journey({ goesBack: true, head: UNFROZEN });
    await tab.type('[name=client]', 'Of Alice');
    await tab.goto('/rooms');
    await visitor.setUser('bob');
    await tab.goto('/today');
    await declare(site, tab);
    await tab.pressBack(2);
    await tab.until(
      () =>
        document.querySelector('offline-mode-provider').state.savedAt &&
        performance.getEntriesByType('navigation')[0].type !== 'back_forward',
    );
    await tab.ready();
    expect([await tab.text('#who'), await tab.value('[name=client]')]).to.deep.equal(['bob', '']);
    expect(await tab.eval(() => Object.values(sessionStorage).join())).not.to.include('bob');
  });

  it("keeps the second user's own text", async () => {
    const { site, visitor, tab } = await journey({ goesBack: true, head: UNFROZEN });
    await tab.type('[name=client]', 'Of Alice');
    await tab.untilAttended();
    await visitor.setUser('bob');
    await tab.goto('/staff');
    await tab.type('[name=client]', 'Of Bob');
    await tab.untilAttended();
    await tab.goto('/rooms');
    await declare(site, tab);
    await backTo(tab, '/staff');
    await tab.until(() => document.querySelector('[name=client]').value === 'Of Bob');
    expect(await tab.text('#who')).to.equal('bob');
  });

  for (const shown of ['live page', 'copy']) {
    it(`does not leave htmx's snapshot of the first user's ${shown} on screen`, async () => {
      const body = `${BODY}<a id="staff" href="/staff" hx-boost="true">Staff</a>`;
      const { site, visitor, tab } = await journey({
        goesBack: true,
        head: HTMX,
        body,
        visit: ['/rooms', '/today'],
      });
      if (shown === 'copy') await site.route('/rooms', { status: 500 });
      await visit(tab, 'rooms');
      await visitor.setUser('bob');
      await visit(tab, 'staff');
      await declare(site, tab);
      await site.fail(502);
      await tab.pressBack();
      expect(await tab.untilText('Pages you can still read')).not.to.include('alice');
    });
  }
});

it('text returns to a field that the browser has emptied on the way back from its memory', async () => {
  const { site, tab } = await journey({ body: BODY });
  await declare(site, tab);
  await tab.type('[name=client]', 'Ann');
  await tab.eval(() => {
    dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }));
    document.forms[0].client.value = '';
    dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }));
    // This makes the kit look at the form before it has heard from the worker.
    dispatchEvent(new Event('beforeunload'));
  });
  await tab.untilValue('[name=client]', 'Ann');
});

it('a choice is kept though it has the form drawn again at once', async () => {
  const redraw = `const { form, value } = this; setTimeout(() => {
    form.querySelector('[value=' + value + ']').defaultSelected = true; form.innerHTML += ''; window.drawn = true }, 30)`;
  const body = `<form method="post"><select name="room" onchange="${redraw}"><option>One<option value="two">Two</select></form>`;
  const { site, tab } = await journey({ body });
  await tab.type('[name=room]', 'T');
  await tab.until(() => window.drawn);
  await site.fail(502);
  await tab.reload();
  await tab.untilValue('[name=room]', 'two');
});
