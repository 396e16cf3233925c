import { declare, expect, journey, posts, recover, savedPaths, until } from '../support/journey.js';

const UNGUARDED = `<form method="post" action="/book"><input name="client"><button id="save">Save</button></form>`;

describe('a refused form', () => {
  it('keeps its text; after recovery Reload carries it into the fresh page, and saving works', async () => {
    const { site, tab } = await journey();
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilPhase('incident');
    await tab.type('[name=client]', 'Ann');
    await tab.type('[name=note]', 'Short, please');
    await tab.click('#save');
    await tab.untilText('That change was not sent');
    expect(await tab.events('block')).to.have.length(1);

    await site.configure({ token: 'second' });
    await recover(site, tab);
    await tab.click('#save');
    expect(await tab.value('[name=client]')).to.equal('Ann');
    expect(await posts(site)).to.deep.equal([]);

    await tab.pressReload();
    expect(await tab.text('incident-banner'))
      .to.include('put back')
      .and.include('not been sent');
    await tab.follow('#save');
    expect(await tab.text('h1')).to.equal('Page /booked');
    expect((await posts(site)).map(({ fields }) => fields)).to.deep.equal([
      { token: 'second', client: 'Ann', note: 'Short, please' },
    ]);
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('');
  });

  const ways = {
    'a click, with no guard': (tab) => tab.click('#save'),
    'the Enter key': (tab) => tab.press('Enter'),
    'form.submit(), which fires no event': (tab) => tab.eval(() => document.forms[0].submit()),
    'a click while the worker is stopped': async (tab) => {
      await tab.stopWorker();
      await tab.click('#save');
    },
  };
  for (const [way, send] of Object.entries(ways)) {
    it(`stays on screen when it is sent by ${way}`, async () => {
      const { site, tab } = await journey({ body: UNGUARDED });
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await send(tab);
      await tab.untilText('That change was not sent');
      expect(await tab.value('[name=client]')).to.equal('Ann');
      expect(await posts(site)).to.deep.equal([]);
    });
  }
});

it('a form that a frame has made is refused, and put back, like any other', async () => {
  const body = `<div id="place"></div><script>
    const frame = place.appendChild(document.createElement('iframe'));
    const make = (name, properties) => Object.assign(frame.contentDocument.createElement(name), properties);
    const form = make('form', { method: 'post', action: '/book' });
    form.append(make('input', { name: 'nodeType' }), make('input', { name: 'paid', type: 'checkbox' }));
    form.append(make('button', { id: 'save', textContent: 'Save' }));
    place.prepend(form);</script>`;
  const { site, tab } = await journey({ body });
  await tab.type('[name=nodeType]', 'Ann');
  await tab.click('[name=paid]');
  await site.fail(502);
  await tab.click('#save');
  await tab.untilText('may have been saved');
  await tab.untilPhase('incident');
  await tab.goto('/today');
  await tab.pressInBanner('restore');
  expect([await tab.value('[name=nodeType]'), await tab.value('[name=paid]')]).to.deep.equal(['Ann', true]);
});

describe('a write by fetch', () => {
  it('gets a 503 that says when to retry, unless it is keepalive, bypassed, to another origin, or from a page without the provider', async () => {
    const { site, visitor, tab } = await journey({
      attributes: { bypass: '/api/open/*' },
      routes: { '/track': { headers: { 'access-control-allow-origin': '*' } } },
    });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    for (const method of ['POST', 'PUT', 'PATCH', 'DELETE']) {
      const { status, headers, text } = await tab.fetch('/api/bookings', { method });
      expect(status).to.equal(503);
      expect(headers).to.include({ 'content-type': 'application/problem+json', 'retry-after': '60' });
      expect(JSON.parse(text)).to.include({ status: 503 });
    }
    await tab.untilText('That change was not sent');
    expect((await site.log()).join()).not.to.include('/api/bookings');

    const post = { method: 'POST' };
    expect(await tab.fetch('/api/a', { ...post, keepalive: true }), 'keepalive').to.include({ status: 200 });
    expect(await tab.fetch('/api/open/b', post), 'bypassed').to.include({ status: 200 });
    expect(await tab.fetch(`${await site.elsewhere()}/track`, post), 'another origin').to.include({
      status: 200,
    });
    expect(await (await visitor.open('/welcome')).fetch('/api/c', post), 'no provider').to.include({
      status: 200,
    });
  });

  it('from a copy is refused even when the site is healthy, with no word of a lost change if nobody asked for it', async () => {
    const head = `<script type="module">const provider = document.querySelector('offline-mode-provider');
      provider.addEventListener('offline-mode-block', () => setTimeout(() => {
        fetch('/told?' + document.querySelector('incident-banner').shadowRoot.textContent.includes('not sent'));
      }));
      provider.ready.then(() => fetch('/api/heartbeat', { method: 'POST' }));</script>`;
    const { site, tab } = await journey({ head });
    await site.route('/today', { status: 500 });
    // A driver's call in the page counts as a person's act, so the page reports to the server.
    await tab.goto('/today', { ready: false });
    expect(await until(async () => (await site.log()).find((line) => line.includes('/told')))).to.equal(
      'GET /told?false',
    );

    expect(await tab.provider('state')).to.include({ phase: 'normal' });
    expect(await tab.fetch('/api/a', { method: 'POST' })).to.include({ status: 503 });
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
    `<readonly-guard><input name="client"><button id="save" ${more} onclick="fetch('/api/save', { method: 'POST' }).then((answer) => answer.text())">Save</button></readonly-guard>`;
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
      await until(async () => !(await tab.text('incident-banner')).includes('not sent'));
      await until(async () => (await tab.stored()).includes('"status":"unconfirmed"'));
      // A script's 200 alone does not show that the text, still in its field, was taken.
      await tab.reload();
      await tab.untilText('may have been saved', 'incident-banner');
      expect((await posts(site)).map(({ path }) => path)).to.deep.equal(['/api/heartbeat', '/api/save']);
      expect(await savedPaths(tab)).to.deep.equal(['/today']);
    });
  }
});

describe("a script's GET with a nonce and a verb", () => {
  it('is refused in an outage, and not answered with the success that it once had', async () => {
    const url = '/api/ajax.php?action=toggle_done&id=7&_ajax_nonce=1a';
    const { site, tab } = await journey();
    expect(await tab.fetch(url)).to.include({ status: 200 });
    await tab.goto('/today');
    await declare(site, tab);
    await site.forget();
    expect(await tab.fetch(url)).to.include({ status: 503 });
    expect(await site.log()).to.deep.equal([]);
  });
});
