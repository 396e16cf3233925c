import { declare, expect, journey, recover, until } from '../support/journey.js';

const BANNER = 'incident-banner';
const KIT = '<script src="/offline-mode/offline-mode.js" defer></script>';
const ROUTES = {
  '/clients/1': {
    page: { title: 'Zoë &lt;b&gt;', body: '<p>Phone +1 555 01-42 &lt;img src=x&gt;</p><p hidden>unseen</p>' },
  },
  '/clients/2': { page: { title: 'Пётр', body: '<p>Аллергия на краску</p>' } },
  '/tickets': { page: { title: 'Tickets' } },
};
const VISIT = ['/clients/1', '/clients/2', '/tickets?state=open', '/tickets?state=closed', '/today'];

const found = async (tab, words) => (await tab.provider('search', words)).map(({ title }) => title);

describe('links in an outage', () => {
  const marked = (tab) =>
    tab.eval(() => [...document.querySelectorAll('[data-unsaved]')].map(({ id }) => id).join(' '));
  const untilMarked = (tab, ids) => until(async () => (await marked(tab)) === ids, `marks on "${ids}"`);

  it('are marked where they would end on the fallback page, later ones too, until the site is back', async () => {
    const targets = {
      unsaved: '/unseen',
      saved: '/rooms?utm_source=x#top',
      redirected: '/rota',
      templated: '/day/7',
      file: '/plan.txt',
      data: '/api/staff',
      bypassed: '/live',
      writing: '/x?_wpnonce=1',
      anchor: '#top',
      away: 'http://elsewhere.test/',
    };
    const body = Object.entries(targets)
      .map(([id, href]) => `<a id="${id}" href="${href}" title="Open">${id}</a> `)
      .join('');
    const { site, tab } = await journey({
      body: `${body}<a href="/x" data-method="post">Do</a><p contenteditable><a id="typed" href="/x">Typed</a></p><style>#data[data-unsaved] { text-decoration-style: solid }</style>`,
      visit: ['/rooms', '/rota', '/today'],
      routes: {
        '/rota': { status: 302, headers: { location: '/rota/' } },
        '/plan.txt': { type: 'text/plain', body: 'Plan' },
      },
      attributes: {
        preload: '/plan.txt /api/staff',
        templates: '/day/* /template',
        bypass: '/live',
        'preload-delay': 3600,
      },
    });
    await tab.provider('refresh');
    const before = await tab.eval(() => document.querySelector('main').innerHTML);
    await declare(site, tab);
    await untilMarked(tab, 'unsaved data');
    const looks = await tab.eval(() =>
      [...document.querySelectorAll('[data-unsaved]')].map((link) => [
        link.getAttribute('aria-description'),
        getComputedStyle(link).textDecorationStyle,
      ]),
    );
    expect(looks).to.deep.equal([
      ['Open No saved copy.', 'dashed'],
      ['Open No saved copy.', 'solid'],
    ]);

    await tab.eval(() => {
      document.body.insertAdjacentHTML(
        'beforeend',
        '<p><a id="late" href="/late">Late</a><a id="moved" href="/late">Moved</a></p>',
      );
    });
    await untilMarked(tab, 'unsaved data late moved');
    await tab.eval(() => void (document.querySelector('#moved').href = '/rooms'));
    await untilMarked(tab, 'unsaved data late');
    await recover(site, tab);
    await untilMarked(tab, '');
    expect(await tab.eval(() => document.querySelector('main').innerHTML)).to.equal(before);

    await declare(site, tab);
    await site.fail(502);
    await untilMarked(tab, 'unsaved data late');
    await tab.follow('#unsaved');
    expect(await tab.text()).to.include('no saved copy');
  });
});

describe('search', () => {
  it("reads the owner's copies and their renewals, mends what it has lost, and goes with the copies", async () => {
    const { site, visitor, tab } = await journey({ routes: ROUTES, visit: VISIT });
    const [{ savedAt, ...result }, ...more] = await tab.provider('search', 'ZOE 5550142');
    expect([result, more]).to.deep.equal([
      {
        url: `${await site.origin()}/clients/1`,
        title: 'Zoë <b>',
        excerpt: 'Phone +1 555 01-42 <img src=x>',
      },
      [],
    ]);
    expect(savedAt).to.be.closeTo(Date.now(), 60_000);
    expect([
      await found(tab, 'петр краск'),
      await found(tab, 'closed'),
      await found(tab, 'unseen'),
    ]).to.deep.equal([['Пётр'], ['Tickets'], []]);

    await site.route('/clients/2', { page: { title: 'Пётр', body: 'Без аллергии' } });
    await tab.goto('/clients/2');
    await tab.eval(async () => caches.delete((await caches.keys()).find((name) => name.endsWith(':texts'))));
    expect([await found(tab, 'краск'), await found(tab, 'без')]).to.deep.equal([[], ['Пётр']]);

    const old = await visitor.open('/today');
    await visitor.setUser('bob');
    await tab.show();
    await tab.goto('/today');
    expect([await found(tab, 'alice'), await found(tab, 'zoe'), await found(old, 'secrets')]).to.deep.equal([
      [],
      [],
      [],
    ]);
    await until(async () => !/555 01|аллерги/i.test(await tab.stored()), 'the wipe');
  });

  it("is in the banner and on the fallback page, starts with the words of the site's own form, and empties at a sign-out", async () => {
    const body =
      '<form action="/suche"><input type="hidden" name="in" value="all"><input name="begriff"></form>';
    const { site, visitor, tab } = await journey({ routes: ROUTES, visit: VISIT, body });
    await site.fail(502);
    await tab.goto('/today');
    await tab.pressInBanner('browse');
    await tab.untilText('/tickets?state=open', BANNER);
    for (const key of 'zoe') await tab.press(key);
    expect(await tab.untilText('Found: 1', BANNER)).to.include('Zoë <b>');
    expect([await tab.violations(BANNER), await tab.draftCount()]).to.deep.equal([[], 0]);
    await tab.press('Escape');
    await tab.until(() => document.activeElement.shadowRoot?.activeElement?.ariaExpanded === 'false');

    await tab.type('[name=begriff]', '555 0142');
    await tab.eval(() => void setTimeout(() => document.forms[0].requestSubmit()));
    expect(await tab.untilText('no saved copy')).not.to.include('Tickets');
    await tab.untilText('Found: 1 Zoë <b>');
    await tab.goto('/find?page=2&q=tickets');
    expect(await tab.text()).to.match(/Found: 2 Tickets.*state=closed.*Tickets.*state=open/);
    expect(await tab.violations()).to.deep.equal([]);

    const other = await visitor.open('/today', { window: true });
    await other.follow('#sign-out');
    await tab.untilText('No saved page has');
    expect(await other.violations()).to.deep.equal([]);
  });

  it("is on the site's own pages, and on its own fallback page with no provider and a strict policy", async () => {
    const own = {
      body: `<!doctype html><link rel="icon" href="data:,"><title>Sorry</title>${KIT}<h1>Sorry</h1><saved-pages></saved-pages>`,
      headers: { 'content-security-policy': "default-src 'self' data:; require-trusted-types-for 'script'" },
    };
    const routes = { ...ROUTES, '/sorry': own, '/today': { page: { body: '<saved-pages></saved-pages>' } } };
    const { site, tab } = await journey({
      routes,
      visit: ['/clients/2', '/today'],
      attributes: { 'fallback-url': '/sorry' },
    });
    expect(await tab.untilText('Page /today', 'saved-pages')).to.include('Пётр');
    await tab.goto('/sorry');
    expect(await tab.text(), 'a page that names nobody').to.include('No pages are saved');
    await site.fail(502);
    await tab.goto('/search?query=аллергия');
    expect(await tab.text()).to.match(/Sorry.*Found: 1 Пётр.*Аллергия на краску/);
    await tab.follow('saved-pages >>> a');
    expect(await tab.text('h1')).to.equal('Пётр');
  });
});

describe("the banner's search", () => {
  it('is no text that leaving would lose', async () => {
    const { site, tab } = await journey({ visit: ['/rooms', '/today'] });
    await declare(site, tab);
    await tab.pressInBanner('browse');
    await tab.untilText('Page /rooms', 'incident-banner');
    await tab.type('incident-banner >>> saved-pages >>> input', 'rooms');
    await tab.untilText('Found: 1', 'incident-banner');
    expect(await tab.warnsOnLeaving()).to.equal(false);
  });
});
