import { declare, expect, journey, recover, savedPaths, until } from '../support/journey.js';

const links = (attributes) =>
  ['today', 'rooms']
    .map((name) => `<a id="${name}" href="/${name}" ${attributes(name)}>${name}</a>`)
    .join(' ');
const FORM = '<form method="post" action="/book"><input name="client"></form>';
const MAIN = 'hx-target="main" hx-select="main" hx-swap="outerHTML"';
const head = '<script src="/htmx.js"></script>';

const SITES = {
  'a boosted link': { head, body: links(() => `hx-boost="true" ${MAIN}`) + FORM },
  'hx-push-url': { head, body: links((name) => `hx-get="/${name}" hx-push-url="true" ${MAIN}`) + FORM },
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

const untilSaved = (tab, path) => until(async () => (await savedPaths(tab)).includes(path));
const untilClient = (tab, text) =>
  tab.until((text) => document.querySelector('[name=client]').value === text, text);

for (const [kind, markup] of Object.entries(SITES)) {
  describe(`a swap by ${kind} that changes the address and keeps the provider`, () => {
    it('saves the page, so that a reload in an outage finds it whole', async () => {
      const { site, tab } = await journey(markup);
      await visit(tab, 'rooms');
      await untilSaved(tab, '/rooms');
      const requests = (await site.log()).filter((line) => line === 'GET /rooms');
      expect(requests).to.have.length(kind === 'a boosted link' ? 1 : 2);
      await site.fail(502);
      await tab.reload();
      expect(await tab.text('h1')).to.equal('Page /rooms');
      expect(await tab.eval(() => getComputedStyle(document.querySelector('main')).marginTop)).to.equal(
        '7px',
      );
    });

    it("keeps each page's draft apart, through an incident and after it", async () => {
      const { site, tab } = await journey(markup);
      for (const name of ['rooms', 'today']) await visit(tab, name);
      await untilSaved(tab, '/rooms');
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await visit(tab, 'rooms');
      await tab.untilText('saved copy from', 'incident-banner');
      expect(await tab.value('[name=client]')).to.equal('');
      await visit(tab, 'today');
      await untilClient(tab, 'Ann');
      await visit(tab, 'rooms');
      await recover(site, tab);
      await visit(tab, 'today');
      await untilClient(tab, 'Ann');
    });

    it('withholds the copies if the server has answered for another user', async () => {
      const { site, visitor, tab } = await journey(markup);
      await visitor.setUser('bob');
      await visit(tab, 'rooms');
      await until(async () => (await tab.stored()).includes('"withheld":true'));
      await site.fail(502);
      expect(await tab.goto('/today')).to.equal(503);
    });
  });
}

describe('a Turbo Frame that advances the address', () => {
  it('has its page saved', async () => {
    const { site, tab } = await journey({
      head: '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">',
      body: `<turbo-frame id="part" data-turbo-action="advance">${links(() => '')}</turbo-frame>`,
    });
    await tab.click('#rooms');
    await untilSaved(tab, '/rooms');
    await site.fail(502);
    await tab.reload();
    expect(await tab.text('h1')).to.equal('Page /rooms');
  });
});
