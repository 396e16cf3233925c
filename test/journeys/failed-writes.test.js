import { declare, expect, journey, recover, savedPaths, until } from '../support/journey.js';

const posts = async (site) => (await site.log()).filter((line) => line.startsWith('POST'));
const untilDetected = (tab) => until(async () => (await tab.stored()).includes('"cause":"detected"'));

/** Waits the outage out on the fallback page, so that no copy of the form is opened meanwhile. */
async function openAfterOutage(site, tab, url) {
  await tab.goto('/unseen');
  await site.mend();
  await tab.untilText('The site is back');
  await tab.goto(url);
}

describe('a form that meets the start of an outage', () => {
  const pages = {
    'a plain page': {},
    'a page that sends no referrer': { headers: { 'referrer-policy': 'no-referrer' } },
    'a page that has changed its address': { head: '<script>history.pushState(0, "", "?utm_x=2")</script>' },
  };
  for (const [page, options] of Object.entries(pages)) {
    it(`on ${page} leaves the copies readable, and its text comes back with a word of it`, async () => {
      const { site, tab } = await journey({ ...options, visit: ['/rooms', '/today'] });
      await tab.type('[name=client]', 'Ann');
      await site.fail(502);
      await tab.follow('#save');
      await untilDetected(tab);
      expect(await tab.goto('/rooms')).to.equal(200);

      await openAfterOutage(site, tab, '/rooms');
      await tab.goto('/today');
      expect(await tab.value('[name=client]')).to.equal('Ann');
      expect(await tab.text('incident-banner')).to.include('put back');
    });
  }

  it('keeps its text when Turbo shows the error in its place', async () => {
    const { site, tab } = await journey({ head: '<script src="/turbo.js"></script>' });
    await tab.type('[name=client]', 'Ann');
    await site.fail(502);
    await tab.click('#save');
    await tab.untilText('Proxy error');
    await openAfterOutage(site, tab, '/today');
    expect(await tab.value('[name=client]')).to.equal('Ann');
    expect(await posts(site)).to.have.length(1);
  });

  describe('and is sent again from the error page', () => {
    /** As the browser does on a reload. Its own question cannot be answered under automation. */
    const resend = async (tab, fields) => {
      await tab.eval((fields) => {
        const inputs = Object.entries(fields).map(
          ([name, value]) => `<input name="${name}" value="${value}">`,
        );
        document.body.innerHTML = `<form method="post" action="/book">${inputs.join('')}<button>Send</button></form>`;
      }, fields);
      await tab.follow('button');
    };
    const SAME = { token: 'first', client: 'Ann', note: '' };

    async function failed() {
      const { site, tab } = await journey({ visit: ['/rooms', '/today'] });
      await tab.type('[name=client]', 'Ann');
      await site.fail(502);
      await tab.follow('#save');
      await until(async () => (await tab.stored()).includes('"failedForm":"http'));
      await tab.stopWorkerIfAble();
      return { site, tab };
    }

    it('leaves the copies readable', async () => {
      const { tab } = await failed();
      await resend(tab, SAME);
      expect(await tab.goto('/today')).to.equal(200);
      expect(await tab.value('[name=client]')).to.equal('Ann');
    });

    it('keeps its text if the server, back again, turns it down', async () => {
      const { site, tab } = await failed();
      await site.mend();
      await resend(tab, { ...SAME, token: 'expired' });
      await tab.untilText('Old token');
      await tab.goto('/unseen');
      await recover(site, tab);
      await tab.goto('/today');
      expect(await tab.value('[name=client]')).to.equal('Ann');
    });

    it('is told from a sign-in form that posts to the same URL', async () => {
      const { tab } = await failed();
      await resend(tab, { token: 'first', name: 'bob', secret: 'x' });
      await until(async () => (await tab.stored()).includes('"withheld":true'));
      expect(await tab.goto('/rooms')).to.equal(503);
    });

    it('does not come back once it has gone through', async () => {
      const { site, tab } = await failed();
      await site.mend();
      await resend(tab, SAME);
      await tab.untilText('Page /booked');
      await recover(site, tab);
      await tab.goto('/today');
      expect(await tab.value('[name=client]')).to.equal('');
    });
  });
});

describe('a refused write', () => {
  it('by form.submit() is refused though the page sends no referrer', async () => {
    const { site, tab } = await journey({ headers: { 'referrer-policy': 'no-referrer' } });
    await declare(site, tab);
    await tab.eval(() => document.forms[0].submit());
    await tab.untilText('That change was not sent');
    expect(await posts(site)).to.deep.equal([]);
  });

  it('stays mentioned through a beacon to its URL, and through a click on another control', async () => {
    const body = `<readonly-guard><button id="save" data-write>Save</button>
      <div data-write><input name="client"><button id="other">Other</button></div></readonly-guard>`;
    const { site, visitor, tab } = await journey({ body });
    const scripted = await visitor.open('/rooms', { window: true });
    await declare(site, tab);
    await tab.click('#save');
    await scripted.type('[name=client]', 'Ann');
    await scripted.fetch('/api/save', { method: 'POST' });
    await scripted.fetch('/api/save', { method: 'POST', keepalive: true });
    await recover(site, scripted);
    await tab.untilPhase('normal');
    for (const selector of ['[name=client]', '#other']) await tab.click(selector);
    for (const each of [tab, scripted]) expect(await each.text('incident-banner')).to.include('not sent');
  });

  const button = (more) =>
    `<readonly-guard><input name="client"><button id="save" ${more} onclick="fetch('/api/save', { method: 'POST' })">Save</button></readonly-guard>`;
  for (const [by, body] of Object.entries({ 'the worker': button(''), 'the guard': button('data-write') })) {
    it(`of a script, stopped by ${by}, is mentioned until that same change is sent`, async () => {
      const { site, tab } = await journey({ body });
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await tab.click('#save');
      await tab.untilText('That change was not sent');
      await recover(site, tab);
      await tab.fetch('/api/heartbeat', { method: 'POST' });
      await tab.provider('check');
      expect(await tab.text('incident-banner')).to.include('not sent');

      await tab.click('#save');
      await until(async () => !(await tab.text('incident-banner')));
      await tab.reload();
      expect(await tab.text('incident-banner')).to.equal('');
      expect(await posts(site)).to.deep.equal(['POST /api/heartbeat', 'POST /api/save']);
      expect(await savedPaths(tab)).to.deep.equal(['/today']);
    });
  }
});
