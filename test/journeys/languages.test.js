import {
  declare,
  expect,
  holdCaches,
  journey,
  MOVABLE_CLOCK,
  skipAhead,
  until,
  workerWith,
} from '../support/journey.js';

const JSON_TYPE = 'application/json';
const GERMAN = '/offline-mode/languages/de.json';
const OWN = { attributes: { 'texts-url': '/texts.json' } };
const texts = (languages) => ({ type: JSON_TYPE, body: `\ufeff${JSON.stringify(languages)}` });
const forTexts = async (site) => (await site.requests()).filter(({ path }) => path.endsWith('.json'));
const problems = async (tab) =>
  (await tab.events('error')).map(({ attribute, message }) => `${attribute}: ${message}`);

/** Keeps all that the banner ever holds, so that a flash of English cannot go unseen. */
const WITNESS = `<script nonce="n">window.said = '';
  customElements.whenDefined('incident-banner').then(() => {
    const root = document.querySelector('incident-banner').shadowRoot;
    const note = () => (window.said += root.textContent);
    new MutationObserver(note).observe(root, { subtree: true, childList: true, characterData: true });
    note();
  });</script>`;

describe('a page in another language', () => {
  it('asks for no texts, and has them in an outage after one visit: a dead origin, no HTTP cache, a strict CSP', async () => {
    const policy =
      "default-src 'self' data:; script-src 'nonce-n'; worker-src 'self'; connect-src *; require-trusted-types-for 'script'; trusted-types lit-html offline-mode-kit";
    const { site, tab } = await journey({
      lang: 'de_AT',
      kit: false,
      head: `${WITNESS}<script nonce="n" src="/offline-mode/offline-mode.js" defer></script>`,
      body: '<a id="unseen" href="/unseen">Unseen</a>',
      headers: { 'content-security-policy': policy },
    });
    expect(await forTexts(site)).to.deep.equal([]);
    await holdCaches(tab);
    await site.fail('refuse');
    await tab.clearHttpCache();
    await tab.stopWorkerIfAble();
    await tab.goto('/today');
    await tab.untilText('Der Dienst ist nicht verfügbar', 'incident-banner');
    expect(await tab.eval(() => window.said))
      .to.include('gespeicherte Kopie')
      .and.not.match(/saved|service/);
    await tab.until(() => document.querySelector('#unseen').ariaDescription === 'Keine gespeicherte Kopie.');
    expect((await tab.fetch('/api/a', { method: 'POST' })).text).to.include('nicht gesendet');
    expect(await tab.events('violation')).to.deep.equal([]);

    await tab.goto('/unseen');
    expect(await tab.text()).to.match(/^Der Dienst.*Gespeicherte Seiten durchsuchen Page \/today/);
  });

  it('with no worker fetches its texts once, and keeps them for an outage', async () => {
    const { site, tab } = await journey({
      ...OWN,
      insecure: true,
      lang: 'de',
      visit: ['/rooms', '/today'],
      routes: {
        [GERMAN]: { file: 'dist/languages/de.json', type: JSON_TYPE },
        '/texts.json': texts({ de: { eta: 'Bis {time}!' } }),
      },
    });
    expect((await forTexts(site)).map(({ path }) => path)).to.have.members([GERMAN, '/texts.json']);
    await site.fail('refuse');
    await declare(site, tab, { eta: '2031-01-15T10:00:00Z' });
    expect(await tab.untilText('Der Dienst', 'incident-banner')).to.match(/Bis \d+\. Januar.*!/);
  });
});

describe("a site's own texts", () => {
  it("are read once and as nobody's, reach a copy and the fallback page as text, and go with the kill switch", async () => {
    const markup = '<img src=x> "&amp;"';
    const he = {
      down: `מושבת ${markup}`,
      fallbackDown: `</title>${markup}`,
      fallbackSaved: markup,
      label: 'חיפוש',
    };
    const { site, tab } = await journey({
      ...OWN,
      lang: 'he',
      visit: ['/rooms', '/today'],
      routes: { '/texts.json': texts({ he, en: { fallbackWatching: 'Ring the desk.' } }) },
    });
    expect((await forTexts(site)).map(({ headers }) => headers.cookie)).to.deep.equal([undefined]);
    expect(await problems(tab)).to.deep.equal([]);
    await holdCaches(tab);
    await site.fail('refuse');
    await tab.stopWorkerIfAble();
    await tab.goto('/rooms');
    expect(await tab.untilText(he.down, 'incident-banner')).to.include('This is a saved copy');

    await tab.goto('/unseen');
    expect(await tab.untilText('חיפוש')).to.include('no saved copy. Ring the desk.');
    expect([await tab.text('h1'), await tab.text('h2')]).to.deep.equal([he.fallbackDown, markup]);
    expect(
      await tab.eval(() => [document.dir, document.documentElement.lang, document.images.length]),
    ).to.deep.equal(['rtl', 'he', 0]);
    expect(await tab.violations()).to.deep.equal([]);

    expect(await tab.stored()).to.include('Ring the desk');
    await site.setStatus({ enabled: false });
    await tab.goto('/rooms');
    await tab.provider('check');
    await until(async () => !(await tab.stored()).includes('Ring the desk'), 'the wipe');
  });

  it('that are bad are reported, and the last good ones stay', async () => {
    const { site, tab } = await journey({
      ...OWN,
      routes: {
        ...workerWith(MOVABLE_CLOCK),
        '/texts.json': texts({ en: { down: 'Till is down.', dwon: 'x' } }),
      },
    });
    expect((await problems(tab)).join()).to.match(
      /^texts-url: .*"dwon" in "en" is not the name of a text\.$/,
    );
    let minutes = 0;
    for (const [reply, problem] of [
      [{ status: 404 }, 'it answered 404'],
      [{ status: 302, headers: { location: '/welcome' } }, 'it redirects'],
      [{ type: JSON_TYPE, body: ' ', repeat: 300_000 }, 'larger than 200000 bytes'],
      [{ type: JSON_TYPE, body: '[]' }, 'expected an object of languages'],
    ]) {
      await site.route('/texts.json', reply);
      await skipAhead(tab, (minutes += 2) * 60_000);
      await tab.goto('/today');
      expect((await problems(tab)).at(-1)).to.include(problem);
    }
    await declare(site, tab);
    await tab.untilText('Till is down.', 'incident-banner');
  });
});
