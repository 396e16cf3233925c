import { declare, expect, journey, posts, savedPaths, until } from '../support/journey.js';

// What each sighting means is in `test/core/incident.test.js`. These show that a browser delivers it.

const TWO_PAGES = ['/rooms', '/today'];
const BANNER = 'incident-banner';

async function expectCopy(tab, url) {
  await tab.goto(url);
  expect([await tab.text('h1'), !!(await tab.provider('state')).savedAt]).to.deep.equal([
    `Page ${url}`,
    true,
  ]);
}

/** Lets a held reply go only when the kit would have given up on it. */
async function releaseLate(site, path) {
  const { at } = await until(async () =>
    (await site.requests()).findLast((request) => request.path === path),
  );
  await until(() => Date.now() - at > 1500, 'the timeout to be long past');
  await site.release(path);
}

describe('it is an incident, with copies and the fallback page, when', () => {
  const maintenance = { status: 302, headers: { location: '/maintenance.html' } };
  for (const [name, how, options] of [
    ['the database is down, and the root fails too', 500],
    ['the database is down, and a stranger is still sent to sign in', 500, { signedIn: true }],
    ['only signed-in pages hang', 'hang', { signedIn: true }],
    ['a proxy answers 404 for everything', 404],
    ['everything redirects to a maintenance page', maintenance],
  ]) {
    it(name, async () => {
      const routes = { '/maintenance.html': { status: 503, body: 'Back soon' } };
      const attributes = { timeout: how === 'hang' ? 1 : null };
      const { site, visitor, tab } = await journey({ routes, visit: TWO_PAGES, attributes });
      const other = await visitor.newTab({ window: true });
      await site.fail(how, options);
      await expectCopy(other, '/rooms');
      await tab.untilText('The service is down', BANNER);
      await tab.provider('check');
      expect(await other.goto('/unseen')).to.equal(503);
      expect(await other.text()).to.match(/The service is down.*Page \/today/);
      expect(await other.eval(() => location.pathname)).to.equal('/unseen');
      if (how === maintenance) {
        await expectCopy(other, '/rooms');
        await other.follow(`${BANNER} >>> [part~=load]`);
        expect(await other.text('h1'), 'after Load anyway').to.equal('Page /rooms');
      }

      await site.mend();
      await tab.provider('check');
      await tab.untilPhase('normal');
      expect(await savedPaths(tab)).to.deep.equal(TWO_PAGES);
    });
  }

  it('the first page to meet a database outage has no copy, and a static home page does not end it', async () => {
    const { site, tab } = await journey({ routes: { '/': { body: 'Welcome' } }, visit: TWO_PAGES });
    for (const path of [...TWO_PAGES, '/unseen']) await site.route(path, { status: 500 });
    expect(await tab.goto('/unseen')).to.equal(503);
    await tab.goto('/');
    expect(await tab.text()).to.equal('Welcome');
    await expectCopy(tab, '/today');
    await tab.provider('check');
    expect(await tab.provider('state')).to.include({ phase: 'incident' });
  });

  const FRAMEWORKS = {
    'a prefetch that Turbo shows': {
      head: '<script src="/turbo.js"></script>',
      body: '<a id="go" href="/rooms">Go</a>',
    },
    'a boosted link': {
      head: '<script src="/htmx.js"></script>',
      body: '<a id="go" href="/rooms" hx-boost="true">Go</a>',
    },
  };
  for (const [name, markup] of Object.entries(FRAMEWORKS)) {
    it(`${name} is the first to meet a database outage`, async () => {
      const { site, tab } = await journey({ ...markup, visit: TWO_PAGES });
      await site.fail(500, { signedIn: true });
      await site.forget();
      await tab.eval(() => document.querySelector('#go').dispatchEvent(new MouseEvent('mouseenter')));
      if (name.includes('Turbo')) await until(async () => (await site.log()).includes('GET /rooms'));
      await tab.eval(() => document.querySelector('#go').click());
      await tab.untilText('Page /rooms');
      await tab.untilText('The service is down', BANNER);
    });
  }

  it("Cloudflare's 530 turns into a proxy's 404", async () => {
    const { site, tab } = await journey();
    await site.fail(530);
    await expectCopy(tab, '/today');
    await tab.untilPhase('incident');
    await site.fail(404);
    for (let checks = 0; checks < 2; checks++) await tab.provider('check');
    expect(await tab.provider('state')).to.include({ phase: 'incident' });
    await expectCopy(tab, '/today');
  });
});

describe('a site that answers slowly', () => {
  it('is soon waited for, and takes a form', async () => {
    const { site, tab } = await journey({ attributes: { timeout: 0.4 } });
    await site.configure({ delay: 1200 });
    await expectCopy(tab, '/today');
    await tab.untilText('The service is back', BANNER);
    await tab.goto('/unseen');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
    await tab.follow('#save');
    expect(await tab.text('h1')).to.equal('Page /booked');
  });
});

describe('no copy is lost, and no incident begins, when', () => {
  it('all but a static root answers 404', async () => {
    const { site, tab } = await journey({ routes: { '/': { body: 'Welcome' } }, visit: TWO_PAGES });
    for (const path of TWO_PAGES) await site.route(path, { status: 404 });
    for (const path of TWO_PAGES) expect(await tab.goto(path)).to.equal(404);
    await tab.goto('/staff');
    expect(await savedPaths(tab)).to.deep.equal(['/rooms', '/staff', '/today']);
  });

  it("a slow page that has no copy holds up the person's others, as a session's lock does", async () => {
    const { site, tab } = await journey({ visit: TWO_PAGES, attributes: { timeout: 0.75 } });
    for (const path of [...TWO_PAGES, '/report']) await site.route(path, { hold: true, page: {} });
    const [status] = await Promise.all([tab.goto('/report'), releaseLate(site, '/report')]);
    expect([status, await site.trials()]).to.deep.equal([200, []]);
  });
});

describe('in a detected incident, the person can insist', () => {
  /** The probe fails for good, and so nothing else would end the incident. */
  async function misjudged(options) {
    const trip = await journey({ attributes: { timeout: 0.75 }, ...options });
    await trip.site.fail(502);
    await trip.tab.fetch('/api/staff');
    await trip.tab.untilPhase('incident');
    await trip.site.route('/', { status: 502 });
    await trip.site.mend();
    return trip;
  }

  it('on a page, and then waits as long as the server takes', async () => {
    const { site, tab } = await misjudged();
    await expectCopy(tab, '/today');
    await site.route('/today', { hold: true, page: { title: 'Fresh' } });
    await site.forget();
    await Promise.all([tab.follow(`${BANNER} >>> [part~=load]`), releaseLate(site, '/today')]);
    expect(await tab.text('h1')).to.equal('Fresh');
    expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  it('on a page that has no copy, and gets the fallback page again if it still fails', async () => {
    const { site, tab } = await misjudged({ routes: { '/report': { status: 502 } } });
    await tab.goto('/report');
    await tab.untilText('Next check in 0:');
    await tab.follow('button');
    await tab.untilText('Next check in 0:');
    await site.route('/report', { hold: true, page: {} });
    await site.forget();
    await Promise.all([tab.follow('button'), releaseLate(site, '/report')]);
    expect(await tab.text('h1')).to.equal('Page /report');
  });

  it('on a form, which is then sent once', async () => {
    const { site, tab } = await misjudged();
    await tab.type('[name=client]', 'Ann');
    await tab.click('#save');
    await tab.untilText('Send anyway', BANNER);
    await tab.follow(`${BANNER} >>> [part~=send]`);
    expect(await tab.text('h1')).to.equal('Page /booked');
    expect((await posts(site)).map(({ fields }) => fields.client)).to.deep.equal(['Ann']);
    expect([await tab.text(BANNER), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it('on nothing that was sent before the incident', async () => {
    const body = `<button id="pay" onclick="fetch('/api/pay', { method: 'POST' })">Pay</button>`;
    const { site, tab } = await journey({ body });
    await tab.click('#pay');
    await until(async () => (await posts(site)).length);
    await site.fail(502);
    await tab.fetch('/api/staff');
    await tab.untilPhase('incident');
    await tab.fetch('/api/heartbeat', { method: 'POST' });
    await tab.pressInBanner('send');
    await tab.untilText('you can try', BANNER);
    await tab.fetch('/api/heartbeat', { method: 'POST' });
    expect((await posts(site)).map(({ path }) => path)).to.deep.equal(['/api/pay', '/api/heartbeat']);
  });

  it("on a script's write, but not once an operator has declared the incident", async () => {
    const body = `<button id="save" onclick="fetch('/api/save', { method: 'POST' })">Save</button>`;
    const { site, tab } = await misjudged({ body });
    await tab.click('#save');
    await tab.pressInBanner('send');
    await until(async () => (await posts(site)).length);
    await declare(site, tab);
    expect(await tab.fetch('/api/save', { method: 'POST' })).to.include({ status: 503 });
    expect(await tab.text(BANNER)).not.to.include('anyway');
    expect(await posts(site)).to.have.length(1);
  });
});

describe('a link with a nonce', () => {
  it('is refused on a copy with no guard, and in an incident however it is opened', async () => {
    const body = '<a id="trash" href="/post.php?action=trash&_wpnonce=1a2b">Trash</a>';
    const { site, tab } = await journey({ body, visit: TWO_PAGES });
    await site.route('/today', { status: 500 });
    await expectCopy(tab, '/today');
    await tab.click('#trash');
    await tab.untilText('not sent', BANNER);
    await declare(site, tab);
    await tab.eval(() => void setTimeout(() => location.assign(document.querySelector('#trash').href)));
    await until(async () => (await tab.events('block')).length === 2);
    expect((await site.log()).join()).not.to.include('trash');
  });
});
