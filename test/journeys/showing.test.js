import { declare, engine, expect, journey, posts, savedPaths, until } from '../support/journey.js';

const BANNER = 'incident-banner';
const OLDER = 'older than your last change';
const svg = (width, headers) => ({
  type: 'image/svg+xml',
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`,
  headers,
});
const redirect = (location, status = 302) => ({ status, headers: { location } });
const widths = (tab) => tab.eval(() => [...document.images].map(({ naturalWidth }) => naturalWidth));

async function breakDown(site, tab) {
  await declare(site, tab);
  await site.fail(502);
  await tab.clearHttpCache();
}

describe('a copy shows', () => {
  it('an image that is sent as an attachment, seen or preloaded, and one in the size that was saved', async () => {
    const body = `<img alt="" src="/shot/1"><img alt="" srcset="/small.svg 1x">
      <a id="large" href="/large.svg">Large</a><picture><source media="(min-width: 700px)" srcset="/wide.svg"><img alt="" src="/narrow.svg"></picture>`;
    const attached = { 'content-disposition': 'attachment; filename="shot.svg"' };
    const routes = {
      ...{ '/shot/1': svg(11, attached), '/shot/2': svg(12, attached), '/small.svg': svg(13) },
      ...{
        '/wide.svg': svg(14),
        '/narrow.svg': svg(15),
        '/large.svg': svg(16),
        '/ahead': { page: { body: '<img alt="" src="/shot/2">' } },
      },
    };
    const { site, tab } = await journey({
      body,
      routes,
      visit: [],
      attributes: { preload: '/ahead', 'preload-links': '#large', 'preload-delay': 3600 },
    });
    await tab.resize(500, 600);
    await tab.goto('/today');
    await tab.provider('refresh');
    await breakDown(site, tab);
    await tab.resize(840, 600);
    await tab.goto('/today');
    expect(await widths(tab)).to.deep.equal([11, 13, 15]);
    expect(await tab.image('/large.svg'), 'in a lightbox').to.equal(16);
    await tab.goto('/ahead');
    expect(await widths(tab)).to.deep.equal([12]);
  });

  it('a frame without the provider as it last was, with its image and data, and only in a frame', async () => {
    const widget = (words) => ({
      body: `<p>${words}</p><img alt="" src="/dot.svg"><form method="post" action="/vote"><button>Vote</button></form>
        <script>fetch('/api/count').then((answer) => answer.text()).then((text) => document.body.append(text))</script>`,
    });
    const routes = {
      ...{
        '/widget': widget('Old'),
        '/dot.svg': svg(7),
        '/today': { page: { body: '<iframe src="/widget?day=1"></iframe>' } },
      },
      ...{
        '/ahead': { page: { body: '<iframe src="/note"></iframe><iframe src="/logout"></iframe>' } },
        '/note': { body: 'A note' },
      },
    };
    const framed = () =>
      tab.eval(() => `${frames[0].document.body.innerText} ${frames[0].document.images[0]?.naturalWidth}`);
    const untilFramed = (pattern) =>
      until(async () => pattern.test(await framed().catch(String)), String(pattern));
    const { site, tab } = await journey({
      routes,
      visit: ['/rooms', '/today'],
      attributes: { preload: '/ahead', 'preload-delay': 3600 },
    });
    await site.route('/widget', widget('New'));
    await site.forget();
    await tab.goto('/today');
    await until(async () => /New[^]*\/api\/count|\/api\/count[^]*New/.test(await tab.stored()));
    expect((await site.log()).filter((line) => /widget|dot/.test(line))).to.have.length(2);
    await tab.provider('refresh');
    expect(await site.log()).not.to.include('GET /logout');
    expect(await savedPaths(tab)).to.deep.equal(['/ahead', '/rooms', '/today']);

    await breakDown(site, tab);
    await tab.eval(() => void (document.querySelector('iframe').src += ''));
    await tab.untilText('saved copy', BANNER);
    await tab.goto('/today');
    await untilFramed(/New[^]*"user":"alice"} 7/);
    await tab.eval(() => frames[0].document.forms[0].requestSubmit());
    await tab.untilText('not sent', BANNER);
    expect(await posts(site)).to.deep.equal([]);
    expect(await tab.goto('/widget?day=1')).to.equal(503);
  });

  it("a Turbo Frame that was never clicked, from its page's copy", async () => {
    const frame = (content) => ({ page: { body: `<turbo-frame id="pane">${content}</turbo-frame>` } });
    const routes = { '/today': frame('<a id="go" href="/rooms">Rooms</a>'), '/rooms': frame('Three rooms') };
    const { site, tab } = await journey({
      head: '<script src="/turbo.js"></script>',
      routes,
      visit: ['/rooms', '/today'],
    });
    await breakDown(site, tab);
    await tab.click('#go');
    expect(await tab.untilText('Three rooms'))
      .to.include('Page /today')
      .and.include('saved copy');
  });

  it('at an address that redirected to it, unless going there did something', async () => {
    const routes = {
      '/rota': redirect('/rota/'),
      '/rota/7/approve': redirect('/rota/'),
      '/today': redirect('/day/1'),
    };
    const { site, tab } = await journey({
      routes,
      visit: ['/rooms', '/rota', '/rota/7/approve', '/rota/', '/today'],
    });
    await site.route('/today', redirect('/day/2'));
    for (const path of ['/today', '/day/1']) await tab.goto(path);
    await site.fail(502);
    await tab.goto('/rota');
    expect(await tab.text()).to.match(/saved copy from.*Page \/rota\//);
    await tab.goto('/today');
    expect(await tab.text('h1')).to.equal('Page /day/2');
    expect(await tab.goto('/rota/7/approve')).to.equal(503);
  });
});

describe("a copy that is older than the person's last change", () => {
  const post = `fetch('/api/close', { method: 'POST' })`;
  const button = (then = 'this.remove()') =>
    `<button type="button" id="close" onclick="${post}.then((answer) => ${then})">Close</button>`;
  const inForm = (more = '') =>
    `<form method="post" action="/book"><input name="client"><button id="save">Save</button>${more}</form>`;

  const start = (body, routes) => journey({ body, routes, visit: ['/rooms', '/issues/37'] });

  async function close(tab) {
    await tab.click('#close');
    await tab.until(() => !document.querySelector('#close'));
  }

  /** Notes each time that the worker gives for the last change, with 0 for none, and its questions about statuses. */
  async function listen(tab) {
    await tab.tapMessages(({ type, id }) => void (type === 'reply' && window.replied?.push(id)));
    await tab.eval(() => {
      Object.assign(window, { told: [], asked: [], replied: [] });
      navigator.serviceWorker.addEventListener('message', ({ data: { type, body, id } }) => {
        if (type === 'untilAnswered') window.asked.push(id);
        if (type === 'snapshot') window.told.push(body.changedAt);
        window.passed ||= type === 'passed';
      });
    });
  }

  const untilStatusesTold = (tab, count) =>
    tab.until((count) => window.asked.filter((id) => window.replied.includes(id)).length === count, count);

  const keepFromWorker = (tab, type) => tab.tapMessages((message, type) => message.type !== type, type);

  async function expectCopies(site, tab, older) {
    await declare(site, tab);
    for (const [path, isOlder] of Object.entries(older)) {
      await tab.goto(path);
      const text = await tab.untilText(isOlder ? OLDER : 'saved copy', BANNER);
      expect(text.includes(OLDER), path).to.equal(isOlder);
    }
  }

  it('says so after a form, and the page that the form led to does not', async () => {
    const { site, tab } = await start(inForm(), { '/book': redirect('/issues/37?count=2', 303) });
    await tab.type('[name=client]', 'Ann');
    await tab.follow('#save');
    await tab.stopWorkerIfAble();
    await expectCopies(site, tab, { '/issues/37': true, '/issues/37?count=2': false });
  });

  for (const [name, body, reply] of [
    ['a button', button(), { body: 'Closed' }],
    ["a form's second button", inForm(button()), { body: 'Closed' }],
    [
      'a tick',
      `<input type="checkbox" id="close" onchange="${post}.then(() => this.remove())">`,
      { body: 'Closed' },
    ],
    [
      'a link',
      `<a href="#" id="close" onclick="${post}.then(() => this.remove()); return false">Close</a>`,
      { body: 'Closed' },
    ],
    ['a button whose answer is a redirect', button(), redirect('/api/closed', 303)],
  ])
    it(`says so after ${name} that a script sends`, async () => {
      const { site, tab } = await start(body, { '/api/close': reply });
      await close(tab);
      await tab.goto('/staff');
      await expectCopies(site, tab, { '/rooms': true, '/staff': false });
    });

  it('says so after a drop', async () => {
    const target = `<p id="close" onmouseup="this.dispatchEvent(new Event('drop'))"
      ondrop="${post}.then(() => this.remove())">Done</p>`;
    const { site, tab } = await start(target, { '/api/close': { body: 'Closed' } });
    await close(tab);
    await tab.goto('/staff');
    await expectCopies(site, tab, { '/rooms': true });
  });

  for (const isLate of [false, true]) {
    const when = isLate ? 'before the later part has come' : 'at once';

    it(`says so if the page of a script's write is left ${when}`, async () => {
      const { site, tab } = await journey({ body: button(), visit: [] });
      if (isLate) await site.route(await site.laterPart(), { status: 404 });
      await site.route('/api/close', { body: 'Closed', hold: true });
      for (const path of ['/rooms', '/rooms', '/issues/37']) await tab.goto(path);
      await listen(tab);
      await tab.click('#close');
      await tab.until(() => window.passed);
      if (!isLate) await tab.untilAttended();
      await site.route(await site.laterPart(), null);
      await tab.goto('/staff');
      await expectCopies(site, tab, { '/rooms': true, '/staff': false });
    });
  }

  it('is not the page that a script loads straight after its write', async () => {
    const { site, tab } = await start(button(`location.assign('/staff')`), {
      '/api/close': { body: 'Closed' },
    });
    await tab.follow('#close');
    await expectCopies(site, tab, { '/rooms': true, '/staff': false });
  });

  it("says so if a framework's visit follows a write whose answer was never read", async () => {
    const { site, tab } = await journey({
      head: '<script src="/turbo.js"></script>',
      body: button(`Turbo.visit('/staff')`),
      routes: { '/api/close': { body: 'Closed' } },
      visit: ['/rooms', '/issues/37'],
    });
    await tab.click('#close');
    await tab.untilText('Page /staff');
    await expectCopies(site, tab, { '/rooms': true });
  });

  it('says so while it is open', async () => {
    const { site, visitor, tab } = await start(button(), { '/api/close': { body: 'Closed' } });
    await site.route('/rooms', { status: 500 });
    const copy = await visitor.open('/rooms', { window: true });
    expect(await copy.untilText('saved copy', BANNER)).not.to.include(OLDER);
    // Waking the worker would bring the word too, some seconds later.
    await keepFromWorker(copy, 'wake');
    await tab.show();
    await close(tab);
    await copy.untilText(OLDER, BANNER);
  });

  it('says so if the page has gone before it could say who wrote', async () => {
    const { site, tab } = await start(button(`location.assign('/staff')`), {
      '/api/close': { body: 'Closed' },
    });
    await keepFromWorker(tab, 'reply');
    await tab.follow('#close');
    await expectCopies(site, tab, { '/rooms': true });
  });

  const closed = { body: 'Closed' };
  const declined = { status: 409, body: 'No' };

  it("says so when a read of the write's own URL has just failed", async () => {
    const readFirst = `fetch('/api/close').then((read) => read.text()).then(() => ${post})`;
    const { site, tab } = await start(button('answer.text()').replace(post, readFirst));
    await site.alternate('/api/close', [{ status: 404, body: 'None yet' }, closed]);
    await listen(tab);
    await tab.click('#close');
    await untilStatusesTold(tab, 1);
    await expectCopies(site, tab, { '/rooms': true });
  });

  it('says so when a script tries again at once, and succeeds', async () => {
    const { site, tab } = await start(
      button(`answer.text().then(() => ${post}).then((second) => second.text())`),
    );
    await site.alternate('/api/close', [declined, closed]);
    await listen(tab);
    await tab.click('#close');
    await untilStatusesTold(tab, 2);
    await expectCopies(site, tab, { '/rooms': true });
  });

  for (const [name, first, second] of [
    ['first', declined, closed],
    ['second', closed, declined],
  ])
    it(`says so when the ${name} of two presses is declined, and that answer comes first`, async () => {
      const { site, tab } = await start(button('answer.text()'));
      await site.alternate(
        '/api/close',
        [first, second].map((reply) => ({ ...reply, hold: true, stall: reply === closed && 50 })),
      );
      await listen(tab);
      for (const count of [1, 2]) {
        await tab.click('#close');
        await tab.until((count) => window.asked.length === count, count);
        await until(async () => (await posts(site)).length === count);
      }
      await site.release('/api/close');
      await untilStatusesTold(tab, 2);
      await expectCopies(site, tab, { '/rooms': true });
    });

  for (const [name, fail] of [
    ['the server has declined', (site) => site.route('/api/close', { status: 422, body: 'No' })],
    ['has found no server', (site) => site.fail('refuse')],
  ])
    it(`is none after a write that ${name}`, async () => {
      await engine.needs("a response's status");
      const { site, tab } = await start(button('answer.text()'));
      await listen(tab);
      await fail(site);
      await tab.click('#close');
      await tab.until(() => window.told.some(Boolean) && !window.told.at(-1));
      await expectCopies(site, tab, { '/rooms': false });
    });

  it('is none after a form into a frame that the server has failed', async () => {
    const form = inForm().replace('<form', '<iframe name="side"></iframe><form target="side"');
    const { site, tab } = await start(form, { '/book': { status: 500, body: 'Failed' } });
    await tab.type('[name=client]', 'Ann');
    await tab.untilAttended();
    await tab.click('#save');
    await tab.until(() => frames[0].document.body?.innerText.includes('Failed'));
    await expectCopies(site, tab, { '/rooms': false });
  });

  for (const [name, pressed, path] of [
    ['a heartbeat, though the person has just clicked into a field', '[name=client]', '/api/heartbeat'],
    ['a press that asks for a new session', '#other', '/api/login'],
  ])
    it(`is none after ${name}`, async () => {
      const { site, tab } = await start(inForm('<button type="button" id="other">Other</button>'));
      await listen(tab);
      await tab.click(pressed);
      await tab.fetch(path, { method: 'POST' });
      await tab.until(() => window.passed);
      await tab.goto('/staff');
      await expectCopies(site, tab, { '/rooms': false });
    });
});
