import { declare, draftCount, expect, journey, recover, until } from '../support/journey.js';

const posts = async (site) => (await site.requests()).filter(({ method }) => method === 'POST');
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
    expect(await tab.text('incident-banner')).to.equal('');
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

  it('that was sent just as an outage began is sent once, and Back shows its text', async () => {
    const { site, tab } = await journey({ body: UNGUARDED.replace('<form', '<form autocomplete="off"') });
    await tab.goto('/today');
    await tab.type('[name=client]', 'Ann');
    await site.fail(502);
    await tab.follow('#save');
    expect(await tab.text()).to.include('Proxy error');
    await tab.back();
    await tab.until(() => document.querySelector('[name=client]').value === 'Ann');
    expect(await posts(site)).to.have.length(1);
  });
});

describe('a write by fetch', () => {
  it('gets a 503 that says when to retry', async () => {
    const { site, tab } = await journey();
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
  });

  it('goes through if it is keepalive, bypassed, to another origin, or from a page without the provider', async () => {
    const { site, visitor, tab } = await journey({
      attributes: { bypass: '/api/open/*' },
      routes: { '/track': { headers: { 'access-control-allow-origin': '*' } } },
    });
    await declare(site, tab);
    const post = { method: 'POST' };
    expect(await tab.fetch('/api/a', { ...post, keepalive: true })).to.include({ status: 200 });
    expect(await tab.fetch('/api/open/b', post)).to.include({ status: 200 });
    expect(await tab.fetch(`${await site.elsewhere()}/track`, post)).to.include({ status: 200 });
    expect(await (await visitor.open('/welcome')).fetch('/api/c', post)).to.include({ status: 200 });
  });

  it('that nobody asked for is refused without telling the person that a change was lost', async () => {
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
  });

  it('from a copy is refused even when the site is healthy', async () => {
    const { site, tab } = await journey();
    await site.route('/today', { status: 500 });
    await tab.goto('/today');
    expect(await tab.provider('state')).to.include({ phase: 'normal' });
    expect(await tab.fetch('/api/a', { method: 'POST' })).to.include({ status: 503 });
  });
});

describe('a draft', () => {
  const everyKind = (values = {}) => `<form method="post" action="/book">
    <input name="kept" value="${values.kept ?? 'old'}"><input name="client" value="A">
    <input type="checkbox" name="extras" value="wash"><input type="checkbox" name="extras" value="dry" checked>
    <input type="radio" name="room" value="1" checked><input type="radio" name="room" value="2">
    <select name="staff"><option>Ida<option>Jo</select>
    <input type="password" name="secret"><input name="shown" autocomplete="new-password">
    <input name="payment"><input name="expiry" autocomplete="cc-exp"><input type="hidden" name="token" value="${values.token ?? 'stale-token'}">
    ${values.note ?? '<label>Remark <textarea name="remark"></textarea></label>'}<div id="rich" contenteditable></div></form>`;

  async function typedIntoCopy(options) {
    const trip = await journey(options);
    await declare(trip.site, trip.tab);
    await trip.tab.goto('/today');
    await trip.tab.type('[name=client]', 'nn');
    return trip;
  }

  it('carries only what was changed, never a secret, and shows what has no field for copying', async () => {
    const { site, tab } = await typedIntoCopy({ body: everyKind() });
    const client = await tab.value('[name=client]');
    for (const tick of ['[value=wash]', '[value=dry]', '[value="2"]']) await tab.click(tick);
    const typed = {
      staff: 'J',
      secret: 'hunter2',
      shown: 'hunter3',
      payment: '4111 1111 1111 1111',
      expiry: '12/31',
      remark: 'Allergic',
    };
    for (const [name, text] of Object.entries(typed)) await tab.type(`[name=${name}]`, text);
    await tab.type('#rich', 'Rich words');
    await tab.click('[name=kept]');
    expect(await tab.eval(() => JSON.stringify({ ...sessionStorage })))
      .to.include('Allergic')
      .and.not.match(/hunter|4111|12\/31|stale-token/);

    await site.configure({ body: everyKind({ kept: 'newer', token: 'fresh', note: '' }) });
    await recover(site, tab);
    await tab.pressReload();
    expect(await tab.eval(() => String(new URLSearchParams(new FormData(document.forms[0]))))).to.equal(
      `kept=newer&client=${client}&extras=wash&room=2&staff=Jo&secret=&shown=&payment=&expiry=&token=fresh`,
    );
    expect(await tab.text('incident-banner'))
      .to.include('Remark Allergic')
      .and.include('Rich words');
    await tab.reload();
    await tab.untilText('Allergic', 'incident-banner');
    await tab.click('incident-banner >>> [part~=discard]');
    await tab.reload();
    expect(await tab.text('incident-banner')).to.equal('');
  });

  it('follows its record when the rows have moved', async () => {
    const row = (id) =>
      `<form method="post"><input type="hidden" name="id" value="${id}"><input id="r${id}" name="client"></form>`;
    const { site, tab } = await typedIntoCopy({ body: row(1) + row(2) });
    await site.configure({ body: row(3) + row(1) + row(2) });
    await recover(site, tab);
    await tab.pressReload();
    expect([await tab.value('#r3'), await tab.value('#r1')]).to.deep.equal(['', 'nn']);
  });

  it('does not carry old values that a script filled in', async () => {
    const { site, tab } = await typedIntoCopy();
    await tab.goto('/today');
    await tab.eval(() => (document.querySelector('[name=note]').value = 'From saved data'));
    await recover(site, tab);
    await tab.pressReload();
    expect([await tab.value('[name=client]'), await tab.value('[name=note]')]).to.deep.equal(['nn', '']);
  });

  for (const [user, expected] of [
    ['alice', 'nn'],
    ['bob', ''],
  ]) {
    it(`waits through a sign-in page, and ${user} then finds "${expected}"`, async () => {
      const { site, visitor, tab } = await typedIntoCopy();
      await visitor.setUser('');
      await recover(site, tab);
      await tab.pressReload();
      await tab.type('[name=user]', user);
      await tab.follow('button');
      expect(await tab.text('h1')).to.equal('Page /today');
      expect(await tab.value('[name=client]')).to.equal(expected);
      expect(await draftCount(tab)).to.equal(0);
    });
  }

  it('waits through a sign-in form that is rendered at its own URL', async () => {
    const signIn =
      '<form method="post" action="/session"><input name="user"><input type="hidden" name="next" value="/today"><button>In</button></form>';
    const { site, visitor, tab } = await typedIntoCopy();
    await site.route('/today', { page: { body: signIn } });
    await visitor.setUser('');
    await recover(site, tab);
    await tab.pressReload();
    await site.route('/today', null);
    await tab.type('[name=user]', 'alice');
    await tab.follow('button');
    expect(await tab.value('[name=client]')).to.equal('nn');
  });

  it('follows Reload through a redirect', async () => {
    const { site, tab } = await typedIntoCopy();
    await site.route('/today', { status: 302, headers: { location: '/monday' } });
    await recover(site, tab);
    await tab.pressReload();
    expect(await tab.value('[name=client]')).to.equal('nn');
  });

  it("includes text that a validation error sent back, and tells a framework's model of it", async () => {
    const echo = ({ fields }) => ({
      page: {
        body: `<form method="post"><textarea name="note" oninput="window.model = value">${fields.note ?? ''}</textarea><button id="save">Save</button></form>`,
      },
    });
    const { site, tab } = await journey({ routes: { '/today': echo } });
    await tab.type('[name=note]', 'A long essay');
    await tab.follow('#save');
    await declare(site, tab);
    await tab.click('#save');
    await recover(site, tab);
    await tab.pressReload();
    expect([await tab.value('[name=note]'), await tab.eval(() => window.model)]).to.deep.equal([
      'A long essay',
      'A long essay',
    ]);
  });

  it("includes a rich editor's frame, and fields that only resemble secrets", async () => {
    const body = `<form method="post"><input name="client"><input name="card_notes"><input name="acc_no"><input name="cardNumber"><input name="imei">
      <iframe title="Letter" srcdoc="<body contenteditable style='height: 100px'>"></iframe></form>`;
    const { site, tab } = await typedIntoCopy({ body });
    for (const name of ['card_notes', 'acc_no', 'cardNumber']) await tab.type(`[name=${name}]`, '12');
    await tab.type('[name=imei]', '490154203237518');
    await tab.click('iframe');
    await tab.press('Q');
    await recover(site, tab);
    await tab.pressReload();
    expect(await tab.eval(() => [...new FormData(document.forms[0]).values()])).to.deep.equal([
      'nn',
      '12',
      '12',
      '',
      '490154203237518',
    ]);
    expect(await tab.text('incident-banner')).to.include('Letter Q');
  });

  it('of a form that a script sent and cleared does not come back', async () => {
    const body =
      '<form method="post" onsubmit="event.preventDefault(); reset()"><input name="client"><button id="save">Pay</button></form>';
    const { tab } = await journey({ body });
    await tab.type('[name=client]', 'Pay 100');
    await tab.click('#save');
    await tab.goto('/welcome');
    expect(await draftCount(tab)).to.equal(0);
  });

  it('belongs to its URL, where the banner says that it was put back', async () => {
    const { site, tab } = await typedIntoCopy();
    await recover(site, tab);
    await tab.goto('/rooms');
    expect(await tab.value('[name=client]')).to.equal('');
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('nn');
    expect(await tab.text('incident-banner')).to.include('put back');
  });

  it('is wiped by signing out, in any tab', async () => {
    const { site, visitor, tab } = await typedIntoCopy();
    await tab.click('h1');
    expect(await draftCount(tab)).to.equal(1);
    const other = await visitor.open('/logout');
    await until(async () => !(await draftCount(tab)));
    await other.close();
    await visitor.setUser('alice');
    await recover(site, tab);
    for (const url of ['/rooms', '/today']) await tab.goto(url);
    expect(await tab.value('[name=client]')).to.equal('');
  });

  it('is carried by a GET, even from a page that answered a POST', async () => {
    const { site, tab } = await journey({ body: UNGUARDED, routes: { '/book': { page: {} } } });
    await tab.follow('#save');
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await tab.click('#save');
    await recover(site, tab);
    await tab.pressReload();
    expect(await tab.value('[name=client]')).to.equal('Ann');
    expect(await posts(site)).to.have.length(1);
  });

  it('is shown for copying before a reload, when storage is full', async () => {
    const { site, tab } = await typedIntoCopy();
    await tab.eval(() => {
      for (let size = 2 ** 23, count = 0; size >= 1;) {
        try {
          sessionStorage.setItem(count++, 'x'.repeat(size));
        } catch {
          size /= 2;
        }
      }
    });
    await recover(site, tab);
    await tab.click('incident-banner >>> [part~=reload]');
    await tab.untilText('Client nn', 'incident-banner');
  });
});
