import { declare, expect, journey, posts, savedPaths, until } from '../support/journey.js';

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

  it("that it is older than the person's last change, by a form or by a script", async () => {
    const body = `<form method="post" action="/book"><input name="client"><button id="save">Save</button></form>
      <button id="close" onclick="fetch('/api/close', { method: 'POST' }).then(() => this.remove())">Close</button>`;
    const routes = { '/book': redirect('/issues/37?count=2', 303) };
    const { site, tab } = await journey({ body, routes, visit: ['/issues/37'] });
    const isOlder = async (path) => {
      await site.route(path.split('?')[0], { status: 500 });
      await tab.goto(path);
      await site.route(path.split('?')[0], null);
      return (await tab.untilText('saved copy', BANNER)).includes(OLDER);
    };
    await tab.eval(() => fetch('/api/heartbeat', { method: 'POST' }).then(() => {}));
    expect(await isOlder('/issues/37'), 'after a heartbeat').to.equal(false);

    await tab.goto('/issues/37');
    await tab.type('[name=client]', 'Ann');
    await tab.follow('#save');
    await tab.stopWorkerIfAble();
    expect([await isOlder('/issues/37'), await isOlder('/issues/37?count=2')]).to.deep.equal([true, false]);

    await tab.goto('/issues/37');
    await tab.click('#close');
    await tab.until(() => !document.querySelector('#close'));
    expect(await isOlder('/issues/37'), 'after a button').to.equal(true);
  });
});
