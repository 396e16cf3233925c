import { declare, expect, journey, savedPaths, until } from '../support/journey.js';

const TEMPLATE = `<!doctype html><html lang="{{ language }}"><link rel="icon" href="data:,"><link rel="stylesheet" href="/day.css">
  <script src="/offline-mode/offline-mode.js" defer></script><offline-mode-provider><incident-banner></incident-banner></offline-mode-provider>
  <h1 title="{{day.title}}">{{day.title}}</h1><script>window.staff = fetch('/api/staff').then((response) => response.json())</script>`;
const TITLE = '"><img src=x> День & {{language}}';

async function withTemplate(routes) {
  const trip = await journey({
    attributes: {
      preload: '/api/staff',
      'preload-delay': 3600,
      templates: '/other/* /offline/other.html,\n /day/* /offline/day.html',
      translations: '/messages.json',
    },
    routes: {
      '/offline/*': { body: TEMPLATE },
      '/day.css': { type: 'text/css', body: 'h1 { order: 3 }' },
      '/messages.json': {
        type: 'application/json',
        body: JSON.stringify({ language: 'ru', day: { title: TITLE } }),
      },
      ...routes,
    },
  });
  await trip.tab.provider('refresh');
  return trip;
}

describe('a page with no copy', () => {
  it('is assembled from its template and the translations, gets its data, and counts as a copy', async () => {
    const { site, tab } = await withTemplate();
    await site.fail(502);
    expect(await tab.goto('/day/tomorrow?view=all')).to.equal(200);
    expect(await tab.text('h1')).to.equal(TITLE);
    const h1 = () => [
      document.querySelector('h1').title,
      getComputedStyle(document.querySelector('h1')).order,
      document.images.length,
    ];
    expect(await tab.eval(h1)).to.deep.equal([TITLE, '3', 0]);
    expect(await tab.eval(() => window.staff)).to.include({ user: 'alice' });
    await tab.untilText('Это сохранённая копия', 'incident-banner');
    expect(await tab.provider('state')).to.include.keys('savedAt', 'preloadedAt');
  });

  it('comes from the server, else from a real copy, and with no pattern from the fallback page', async () => {
    const { site, tab } = await withTemplate();
    expect(await savedPaths(tab), 'templates are stored apart').to.deep.equal(['/today']);
    await tab.goto('/day/seen');
    await declare(site, tab);
    await tab.goto('/day/live');
    expect(await tab.text('h1')).to.equal('Page /day/live');
    await site.fail(502);
    await tab.goto('/day/seen');
    expect(await tab.text('h1')).to.equal('Page /day/seen');
    for (const url of ['/rooms', '/offline/day.html']) expect(await tab.goto(url), url).to.equal(503);
  });

  for (const [part, attribute, path, broken] of [
    [
      'the template is missing, or has no provider',
      'templates',
      '/offline/day.html',
      { body: '<h1>{{a}}</h1>' },
    ],
    [
      'the translations are missing, or not JSON',
      'translations',
      '/messages.json',
      { type: 'application/json', body: '{oops' },
    ],
  ]) {
    it(`gets the fallback page if ${part}`, async () => {
      const { site, tab } = await withTemplate({ [path]: { status: 404 } });
      const blamed = async () => (await tab.events('error')).map((error) => error.attribute);
      expect(await blamed(), 'missing').to.deep.equal([attribute]);
      // A failure removes nothing, so what either had wrongly saved would be served below.
      await site.route(path, broken);
      await tab.provider('refresh');
      expect(await blamed(), 'broken').to.deep.equal([attribute, attribute]);
      await site.fail(502);
      expect(await tab.goto('/day/tomorrow')).to.equal(503);
    });
  }

  it("is read in the encoding that the template's own markup names", async () => {
    const body = `<meta charset="windows-1252">${TEMPLATE}<h2>Café</h2>`;
    const { site, tab } = await withTemplate({
      '/offline/*': { type: 'text/html', body, encoding: 'latin1' },
    });
    await site.fail(502);
    await tab.goto('/day/1');
    expect([await tab.text('h1'), await tab.text('h2')]).to.deep.equal([TITLE, 'Café']);
  });

  it('is as old as the oldest thing that it shows', async () => {
    const { site, tab } = await withTemplate();
    await site.route('/api/staff', { status: 404 });
    const between = Date.now();
    await tab.provider('refresh');
    await site.fail(502);
    await tab.goto('/day/tomorrow');
    await tab.eval(() => window.staff);
    await tab.until((time) => document.querySelector('offline-mode-provider').state.savedAt <= time, between);
    expect(
      await tab.eval(() => Number(document.querySelector('offline-mode-provider').dataset.savedAt)),
    ).to.be.above(between);
  });

  it("shows the data of the tenant whose tab opened it, and never another's", async () => {
    const { site, visitor, tab } = await withTemplate();
    const tabs = { north: tab, south: await visitor.newTab({ window: true }) };
    for (const [tenant, each] of Object.entries(tabs)) {
      await site.configure({ attributes: { tenant }, body: '<a id="day" href="/day/tomorrow">Tomorrow</a>' });
      await site.route('/api/staff', { type: 'application/json', body: JSON.stringify(tenant) });
      await each.goto(`/today/${tenant[0]}`);
      await each.provider('refresh');
    }
    await site.fail(502);
    for (const [tenant, each] of Object.entries(tabs)) {
      await each.follow('#day');
      expect(await each.eval(() => window.staff)).to.equal(tenant);
    }
    // Both have the same address now, and not every browser tells which of them a link was in.
    await tab.eval(() => void (window.left = setTimeout(() => location.assign('/day/next'))));
    await tab.until(() => !window.left && document.readyState === 'complete');
    expect(await tab.eval(() => window.staff ?? 'the fallback page')).to.be.oneOf([
      'north',
      'the fallback page',
    ]);
  });

  it('gets no template after signing out', async () => {
    const { site, tab } = await withTemplate();
    await tab.follow('#sign-out');
    await until(async () => !(await tab.stored()).includes('alice'));
    await site.fail(502);
    expect(await tab.goto('/day/tomorrow')).to.equal(503);
  });
});
