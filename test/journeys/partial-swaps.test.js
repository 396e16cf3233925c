import {
  comeBack,
  declare,
  expect,
  journey,
  journeyWithAssets,
  recover,
  savedPaths,
  until,
} from '../support/journey.js';

const links = (attributes) =>
  ['today', 'rooms']
    .map((name) => `<a id="${name}" href="/${name}" ${attributes(name)}>${name}</a>`)
    .join(' ');
const FORM = '<form method="post" action="/book"><input name="client"></form>';
const BOOKING = FORM.replace(
  '</form>',
  '<input type="hidden" name="token" value="first"><button id="save">Save</button></form>',
);
const MAIN = 'hx-target="main" hx-select="main" hx-swap="outerHTML"';
const head = '<script src="/htmx.js"></script>';

const PUSHING = links((name) => `hx-get="/${name}" hx-push-url="true" ${MAIN}`);

const SITES = {
  'a boosted link': { head, body: links(() => `hx-boost="true" ${MAIN}`) + FORM },
  "htmx 4's boosted link": {
    head: '<script src="/htmx4.js"></script>',
    body: links(() => `hx-boost="true" ${MAIN}`) + FORM,
  },
  'hx-push-url': { head, body: PUSHING + FORM },
};

async function visit(tab, name) {
  await tab.click(`#${name}`);
  await tab.until(
    (name) =>
      document.querySelector('h1').textContent === `Page /${name}` &&
      document.readyState === 'complete' &&
      !document.querySelector('.htmx-settling'),
    name,
  );
}

const untilSwapsSaved = (tab, count) =>
  until(async () => (await tab.stored()).split('"kind":"data"').length > count);
const untilClient = (tab, text) =>
  tab.until((text) => document.querySelector('[name=client]').value === text, text);

for (const [kind, markup] of Object.entries(SITES)) {
  describe(`a swap by ${kind} that changes the address and keeps the provider`, () => {
    async function leaveForCopy(tab) {
      await visit(tab, 'rooms');
      await tab.untilText('saved copy from', 'incident-banner');
    }

    it("keeps each page's draft apart, through an incident and after it, and gives none to the next user", async () => {
      const { site, visitor, tab } = await journey({ ...markup, visit: ['/rooms', '/today'] });
      for (const name of ['rooms', 'today']) await visit(tab, name);
      await untilSwapsSaved(tab, 2);
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await leaveForCopy(tab);
      expect(await tab.value('[name=client]')).to.equal('');
      await visit(tab, 'today');
      await untilClient(tab, 'Ann');
      await visit(tab, 'rooms');
      await recover(site, tab);
      await visit(tab, 'today');
      await untilClient(tab, 'Ann');

      await declare(site, tab);
      await leaveForCopy(tab);
      await recover(site, tab);
      await visitor.setUser('bob');
      await visitor.open('/staff');
      await tab.show();
      await visit(tab, 'today');
      await tab.provider('check');
      expect([await tab.text('#who'), await tab.value('[name=client]')]).to.deep.equal(['bob', '']);
    });
  });
}

for (const [version, markup] of [
  [2, SITES['a boosted link']],
  [4, SITES["htmx 4's boosted link"]],
]) {
  describe(`a boosted link of htmx ${version} that takes one part of a whole page`, () => {
    it('saves the page with no second request, so that a reload in an outage finds it whole, and for the user whom the server has answered for', async () => {
      const { site, visitor, tab } = await journeyWithAssets(markup);
      await visitor.setUser('bob');
      await visit(tab, 'rooms');
      await until(async () => String(await savedPaths(tab)) === '/rooms');
      expect((await site.log()).filter((line) => line === 'GET /rooms')).to.have.length(1);
      await site.fail(502);
      await tab.reload();
      expect([await tab.text('h1'), await tab.text('#who')]).to.deep.equal(['Page /rooms', 'bob']);
      expect(await tab.eval(() => getComputedStyle(document.querySelector('main')).marginTop)).to.equal(
        '7px',
      );
      expect(await tab.goto('/today')).to.equal(503);
    });
  });
}

it('a part for another user withholds the copies, where user-selector looks outside that part', async () => {
  const attributes = { user: null, 'user-selector': '#name' };
  const { site, visitor, tab } = await journey({
    ...SITES['a boosted link'],
    attributes,
    head: `${head}<b id="name">alice</b>`,
  });
  await site.configure({ head: `${head}<b id="name">bob</b>` });
  await visitor.setUser('bob');
  await visit(tab, 'rooms');
  await until(async () => (await tab.stored()).includes('"withheld":true'));
  await site.fail(502);
  expect(await tab.goto('/today')).to.equal(503);
});

describe('text in the part that a swap takes out', () => {
  const cases = {
    'an advancing Turbo Frame': {
      head: '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">',
      body: `<turbo-frame id="part" data-turbo-action="advance"><a id="go" href="/other">Go</a>${FORM}</turbo-frame>`,
    },
    'an htmx swap at the same address': {
      head,
      body: `<button id="go" hx-get="/other" hx-target="#part">Go</button><div id="part">${FORM}</div>`,
    },
  };
  for (const [kind, markup] of Object.entries(cases)) {
    it(`outlasts ${kind}`, async () => {
      const routes = { '/other': { body: '<turbo-frame id="part">Other part</turbo-frame>' } };
      const { site, tab } = await journey({ ...markup, routes });
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await tab.click('#go');
      await tab.untilText('Other part');
      await recover(site, tab);
      await tab.goto('/today');
      expect(await tab.value('[name=client]')).to.equal('Ann');
    });
  }

  it('ends when the rest of its form is sent', async () => {
    const row =
      '<p><input name="extra"><button type="button" id="remove" onclick="parentNode.remove()">Remove</button></p>';
    const { site, tab } = await journey({ body: BOOKING.replace('</form>', `${row}</form>`) });
    await declare(site, tab);
    await tab.type('[name=extra]', 'Wrong');
    await tab.click('#remove');
    await tab.type('[name=client]', 'Ann');
    await recover(site, tab);
    await tab.follow('#save');
    expect([await tab.text('h1'), await tab.draftCount()]).to.deep.equal(['Page /booked', 0]);
  });

  it('is kept if its hx-post has met the outage', async () => {
    const body = `${PUSHING}<form method="post" hx-post="/book"><input name="client"><button id="save">Save</button></form>`;
    const { site, tab } = await journey({ head, body });
    await visit(tab, 'rooms');
    await untilSwapsSaved(tab, 1);
    await tab.goto('/today');
    await tab.type('[name=client]', 'Ann');
    await site.fail(502);
    await tab.eval(() => addEventListener('htmx:responseError', () => (window.failed = true)));
    await tab.click('#save');
    await tab.until(() => window.failed);
    // The banner moves the link as it grows.
    for (const line of ['may have been saved', 'The service is down']) await tab.untilText(line);
    await visit(tab, 'rooms');
    await recover(site, tab);
    await tab.goto('/today');
    expect(await tab.text('incident-banner'))
      .to.include('may have been saved')
      .and.include('Ann');
  });
});

describe('what stays on screen through a change of address', () => {
  const SORT =
    '<button id="sort" hx-get="/api/rows" hx-push-url="/today?sort=1" hx-swap="none">Sort</button>';
  async function sort(tab) {
    await tab.click('#sort');
    await tab.until(() => location.search === '?sort=1');
    await tab.provider('check');
  }

  it('is one draft, which ends when its form is sent', async () => {
    const { site, tab } = await journey({ head, body: SORT + BOOKING });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await sort(tab);
    expect(await tab.draftCount()).to.equal(1);
    await recover(site, tab);
    await tab.follow('#save');
    expect([await tab.text('h1'), await tab.draftCount()]).to.deep.equal(['Page /booked', 0]);
  });

  it("includes a widget's choice", async () => {
    const widget = `<input name="day"><button type="button" id="pick" onclick="previousSibling.value = 'Friday'">Pick</button>`;
    const { site, tab } = await journey({
      head,
      body: SORT + widget + BOOKING,
    });
    await tab.click('#pick');
    await sort(tab);
    await declare(site, tab);
    await tab.click('#save');
    await comeBack(site, tab);
    expect(await tab.value('[name=day]')).to.equal('Friday');
  });

  it('includes the text that is shown for copying', async () => {
    const { site, tab } = await journey({ head, body: SORT + FORM });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await tab.untilAttended();
    await site.configure({ body: SORT });
    await tab.goto('/rooms');
    await recover(site, tab);
    await tab.goto('/today');
    await sort(tab);
    expect(await tab.text('incident-banner')).to.include('Ann');
  });

  it('is not typed again into a live search, which would undo Back', async () => {
    const body =
      '<input name="q" hx-get="/api/search" hx-trigger="input" hx-push-url="/search" hx-swap="none">';
    const { site, tab } = await journey({ head, body });
    await declare(site, tab);
    await tab.type('[name=q]', 'a');
    await tab.until(() => location.pathname === '/search');
    await tab.eval(() => {
      window.before = document.querySelector('offline-mode-provider');
      history.back();
    });
    await tab.until(() => !window.before.isConnected);
    await tab.ready();
    expect([await tab.eval(() => location.pathname), await tab.value('[name=q]')]).to.deep.equal([
      '/today',
      '',
    ]);
  });
});

it("a write's own address is not fetched when htmx pushes it", async () => {
  const body = '<button id="add" hx-post="/api/add" hx-push-url="true" hx-swap="none">Add</button>';
  const { site, tab } = await journey({ head, body });
  await tab.click('#add');
  await tab.until(() => location.pathname === '/api/add');
  await tab.provider('check');
  await tab.goto('/rooms');
  expect((await site.log()).filter((line) => line.includes('/api/add'))).to.deep.equal(['POST /api/add']);
});
