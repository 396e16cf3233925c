import { comeBack, declare, expect, journey, posts, recover, until } from '../support/journey.js';
import { untilWiped } from './alice.js';

const SCRIPT = '/offline-mode/offline-mode.js';
const NEXT_FILE = 'offline-mode-later.00000000.js';

const nameOf = (path) => path.split('/').pop();

const scriptsOf = (tab) =>
  tab.eval(() =>
    performance
      .getEntriesByType('resource')
      .map(({ name }) => new URL(name).pathname)
      .filter((path) => path.startsWith('/offline-mode/')),
  );

/** All of these need the later part. */
async function expectWhole(tab) {
  await tab.untilText('The service is down', 'incident-banner');
  await tab.until(() => document.querySelector('#save').ariaDisabled === 'true');
  await tab.type('[name=client]', 'Ann');
  await tab.reload();
  await tab.untilValue('[name=client]', 'Ann');
  expect(await tab.events('violation')).to.deep.equal([]);
}

async function goDown(site, tab) {
  await site.fail('refuse');
  await tab.clearHttpCache();
}

/** Serves a release whose later part has another name, and takes the last one away. */
async function release(site) {
  const file = nameOf(await site.laterPart());
  await site.route(SCRIPT, { file: 'dist/offline-mode.js', replace: [file, NEXT_FILE] });
  await site.route(`/offline-mode/${NEXT_FILE}`, { file: `dist/${file}` });
  await site.route(`/offline-mode/${file}`, { status: 404 });
}

/** A journey on which the later part gets this reply from the start. */
async function journeyWith(reply, { visit = ['/today', '/today'], ...options } = {}) {
  const { site, visitor, tab } = await journey({ ...options, visit: [] });
  const path = await site.laterPart();
  await site.route(path, reply);
  for (const url of visit) await tab.goto(url);
  const supply = () => site.route(path, null);
  return { site, visitor, tab, path, supply };
}

describe("the script's later part", () => {
  it('is not loaded by a healthy view, and comes from the worker when someone types', async () => {
    const { site, tab } = await journey();
    await site.forget();
    await tab.goto('/rooms');
    expect(await scriptsOf(tab)).to.deep.equal([SCRIPT]);
    await tab.type('[name=client]', 'Ann');
    await until(async () => (await scriptsOf(tab)).length === 2);
    expect(await site.log()).not.to.include(`GET ${await site.laterPart()}`);
  });

  it('is there after a single visit, with the HTTP cache cleared', async () => {
    const { site, tab } = await journey();
    await goDown(site, tab);
    await tab.goto('/today');
    await expectWhole(tab);
  });

  it('is there for a page that is never saved, and after a change of user', async () => {
    const { site, visitor, tab } = await journey({ attributes: { bypass: '/secret' } });
    await visitor.setUser('bob');
    await tab.goto('/secret');
    await goDown(site, tab);
    await declare(site, tab);
    expect(await tab.text('incident-banner')).to.include('The service is down');
  });

  it('is there for a copy and an open tab from before a release, and for a copy from after it', async () => {
    const head = (version) => `<script src="${SCRIPT}?v=${version}" defer></script>`;
    const { site, visitor, tab } = await journey({ kit: false, head: head(1), visit: ['/rooms', '/staff'] });
    await release(site);
    await site.configure({ head: head(2) });
    const other = await visitor.open('/today', { window: true });
    await goDown(site, tab);
    await declare(site, tab);
    await tab.untilText('The service is down', 'incident-banner');
    for (const [url, file] of [
      ['/rooms', nameOf(await site.laterPart())],
      ['/today', NEXT_FILE],
    ]) {
      await other.goto(url);
      await expectWhole(other);
      expect(await scriptsOf(other)).to.include(`/offline-mode/${file}`);
    }
  });

  it('is there for an old copy whose script a release has replaced at the same URL', async () => {
    const { site, tab } = await journey({ assets: true, visit: ['/rooms'] });
    await release(site);
    await tab.goto('/today');
    await goDown(site, tab);
    await tab.goto('/rooms');
    await expectWhole(tab);
    expect(await scriptsOf(tab)).to.include(`/offline-mode/${NEXT_FILE}`);
  });

  it('is there for the copies when a release has left it out, since they keep the script that they had', async () => {
    const { site, tab } = await journey({ assets: true, visit: ['/rooms'] });
    await release(site);
    await site.route(`/offline-mode/${NEXT_FILE}`, { status: 404 });
    await tab.goto('/today');
    await goDown(site, tab);
    await tab.goto('/today');
    await expectWhole(tab);
  });

  it('is there under a policy that allows only a nonce and Trusted Types', async () => {
    const policy = `default-src 'none'; script-src 'nonce-n'; worker-src 'self'; connect-src *;
      require-trusted-types-for 'script'; trusted-types lit-html offline-mode-kit`.replace(/\s+/g, ' ');
    const { site, tab } = await journey({
      kit: false,
      head: `<script nonce="n" src="${SCRIPT}" defer></script>`,
      routes: { '/today': { page: {}, headers: { 'content-security-policy': `${policy}; img-src data:` } } },
    });
    await goDown(site, tab);
    await tab.goto('/today');
    await expectWhole(tab);
  });

  it('is there with no worker, on a page that was open before the outage', async () => {
    const { site, tab } = await journey({ insecure: true });
    await goDown(site, tab);
    await declare(site, tab);
    await tab.untilText('The service is down', 'incident-banner');
    await tab.until(() => document.querySelector('#save').ariaDisabled === 'true');
  });

  it('is found where `init` has put it, when an asset pipeline has moved the script', async () => {
    const moved = '/assets/offline-mode-1a2b3c.js';
    const { site, tab } = await journey({
      kit: false,
      head: `<script src="${moved}" defer></script>`,
      routes: { [moved]: { file: 'dist/offline-mode.js' }, '/assets/*': { status: 404 } },
    });
    await goDown(site, tab);
    await tab.goto('/today');
    await expectWhole(tab);
  });

  it('is there when the script is on a CDN', async () => {
    const { site, tab } = await journey({ visit: [] });
    const path = await site.laterPart();
    const cdn = await site.elsewhere();
    const headers = { 'access-control-allow-origin': '*' };
    await site.route('/cdn/offline-mode.js', { file: 'dist/offline-mode.js', headers });
    await site.route(`/cdn/${nameOf(path)}`, { file: `dist/${nameOf(path)}`, headers });
    await site.route(path, { status: 404 });
    await site.configure({ kit: false, head: `<script src="${cdn}/cdn/offline-mode.js" defer></script>` });
    await tab.goto('/today');
    await site.route(`/cdn/${nameOf(path)}`, { status: 404 });
    await goDown(site, tab);
    await tab.goto('/today');
    await expectWhole(tab);
  });
});

describe("the worker's later part", () => {
  it('is never one that an image has named', async () => {
    const { site, tab } = await journey({ assets: true });
    const headers = { 'access-control-allow-origin': '*' };
    const body = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><!--${NEXT_FILE}--></svg>`;
    await site.route('/u/offline-mode.js', { type: 'image/svg+xml', headers, body });
    await site.route('/a', { page: { body: `<img src="${await site.elsewhere()}/u/offline-mode.js">` } });
    await tab.goto('/a');
    expect(await tab.stored()).to.include('/u/offline-mode.js');
    expect((await site.log()).join()).not.to.include(NEXT_FILE);
  });

  it('does not answer for one of the same name at another place', async () => {
    const { site, tab } = await journey();
    const elsewhere = `/other/${nameOf(await site.laterPart())}`;
    await site.route(elsewhere, { type: 'text/javascript', body: 'export const whose = "other"' });
    expect(await tab.eval((url) => import(url).then(({ whose }) => whose), elsewhere)).to.equal('other');
  });

  it('is not one that was cut short', async () => {
    const { site, tab, supply } = await journeyWith({ type: 'text/javascript', body: 'const a = (' });
    await supply();
    await tab.goto('/today');
    await declare(site, tab);
    await tab.untilText('The service is down', 'incident-banner');
  });
});

describe('while the later part is on its way', () => {
  /** `arrive` lets it through. */
  async function waiting(options) {
    const { site, visitor, tab, path, supply } = await journeyWith({ status: 404 }, options);
    await site.route(path, { file: `dist/${nameOf(path)}`, hold: true });
    await tab.goto('/rooms');
    async function arrive() {
      await supply();
      await site.release(path);
      await tab.untilAttended();
    }
    return { site, visitor, tab, arrive };
  }

  it('a first visit reports no error', async () => {
    const { site, tab } = await journey({ visit: [] });
    const path = await site.laterPart();
    await site.route(path, { file: `dist/${nameOf(path)}`, stall: 3500 });
    await tab.goto('/today');
    await tab.untilAttended();
    expect(await tab.events('error')).to.deep.equal([]);
  });

  it('a failure is followed by another try, with nobody asking', async () => {
    const { site, tab, path, supply } = await journeyWith({ status: 404 });
    await tab.goto('/rooms');
    await site.route(path, { status: 404, hold: true });
    await site.forget();
    await tab.click('[name=note]');
    await until(async () => (await site.log()).includes(`GET ${path}`));
    await supply();
    await site.release(path);
    await tab.untilAttended();
  });

  it('a password that is made visible stays a secret', async () => {
    const body = `<form method="post"><textarea name="note"></textarea><input type="password" name="kennwort">
      <button type="button" id="eye" onclick="form.kennwort.type = 'text'">Show</button></form>`;
    const { site, tab, arrive } = await waiting({ body });
    await tab.click('#eye');
    await arrive();
    await tab.type('[name=kennwort]', 'hunter2');
    await tab.type('[name=note]', 'Bring the keys');
    await declare(site, tab);
    await until(async () => (await tab.stored()).includes('Bring the keys'));
    expect(await tab.stored()).not.to.include('hunter2');
  });

  for (const [name, code] of Object.entries({ stays: '', 'is taken away': 'kennwort.remove()' }))
    it(`a field that has turned into a password and ${name} is forgotten`, async () => {
      const body = `<textarea name="note"></textarea><input id="kennwort">
        <button id="hide" onclick="kennwort.type = 'password'; ${code}">Hide</button>`;
      const { tab } = await waiting({ body });
      await tab.type('[name=note]', 'Bring the keys');
      await tab.type('#kennwort', 'hunter2');
      await tab.click('#hide');
      await tab.click('[name=note]');
      expect(await tab.stored())
        .to.include('Bring the keys')
        .and.not.to.include('hunter2');
    });

  for (const [name, code] of Object.entries({
    cleared: 'reset()',
    'cleared in part': "note.value = ''",
    'rendered anew': 'outerHTML = outerHTML',
    'given a new field': 'note.outerHTML = note.outerHTML',
  }))
    it(`text is offered whose form a script has sent and ${name}`, async () => {
      const body = `<form onsubmit="fetch('/api/note', { method: 'POST', body: note.value }); ${code}; return false">
        <input name="client"><textarea name="note"></textarea><button id="save">Save</button></form>`;
      const { site, tab, arrive } = await waiting({ body });
      await site.route('/api/note', { status: 502 });
      await tab.type('[name=client]', 'Ann');
      await tab.type('[name=note]', 'Bring the keys');
      await tab.click('#save');
      await arrive();
      await tab.pressInBanner('restore');
      await tab.untilValue('[name=note]', 'Bring the keys');
    });

  for (const [where, tag, code] of [
    ['a form that is drawn anew', 'form', 'place.innerHTML = place.innerHTML'],
    ['no form', 'div', 'place.innerHTML = place.innerHTML'],
    ['a field that is hidden', 'form', 'place.note.hidden = true'],
  ])
    for (const bobTypes of [false, true])
      it(`what Alice typed in ${where} is not Bob's when a script names him${bobTypes ? ', and he types' : ''}`, async () => {
        const body = `<${tag} id="place" method="post"><textarea name="note"></textarea><input name="client"></${tag}>
          <button id="switch" onclick="${code};
            document.querySelector('offline-mode-provider').setAttribute('user', 'bob')">Switch</button>`;
        const { site, visitor, tab, arrive } = await waiting({ body });
        await tab.type('[name=note]', 'Private to Alice');
        await visitor.setUser('bob');
        await tab.click('#switch');
        if (bobTypes) await tab.type('[name=client]', 'Ann');
        await tab.click('[name=client]');
        await arrive();
        await declare(site, tab);
        await recover(site, tab);
        await tab.goto('/rooms');
        if (bobTypes) await tab.untilValue('[name=client]', 'Ann');
        await until(async () => !(await tab.stored()).includes('Private'));
        expect((await tab.text('incident-banner')) + (await tab.value('[name=note]'))).not.to.include(
          'Private',
        );
      });

  it("what a script fills in for Bob is not stored as Alice's", async () => {
    const body = `<form method="post" id="place"><input name="client"><textarea name="note"></textarea></form>
      <button id="switch" onclick="place.note.value = ['Private', 'Bob'].join(' to ');
        document.querySelector('offline-mode-provider').setAttribute('user', 'bob')">Switch</button>`;
    const { visitor, tab } = await waiting({ body });
    await tab.type('[name=client]', 'Ann');
    await visitor.setUser('bob');
    await tab.click('#switch');
    await tab.click('[name=client]');
    expect(await tab.eval(() => JSON.stringify(sessionStorage)))
      .to.include('Ann')
      .and.not.to.include('Private to Bob');
  });

  it('text that a script has sent with no answer is unconfirmed, though an incident has begun by then', async () => {
    const body = `<form method="post" onsubmit="fetch('/api/note', { method: 'POST' }); return false">
      <textarea name="note"></textarea><button id="save">Save</button></form>`;
    const { site, tab, arrive } = await waiting({ body });
    await site.route('/api/note', { hold: true });
    await tab.type('[name=note]', 'Bring the keys');
    await tab.click('#save');
    await until(async () => (await site.log()).includes('POST /api/note'));
    await site.setStatus({ available: false });
    await tab.eval(() => void document.querySelector('offline-mode-provider').check());
    await tab.untilPhase('incident');
    await arrive();
    await until(async () => (await tab.stored()).includes('"status":"unconfirmed"'));
    await recover(site, tab);
    await tab.goto('/rooms');
    expect(await tab.untilText('Bring the keys', 'incident-banner')).to.include('may have been saved');
  });

  it("an editor's own textarea is not stored for a field that is kept out", async () => {
    const head = `<script src="/node_modules/codemirror5/lib/codemirror.js"></script>
      <link rel="stylesheet" href="/node_modules/codemirror5/lib/codemirror.css">`;
    const body = `<form method="post"><input name="client"><textarea name="diagnosis" data-no-draft></textarea></form>
      <script>CodeMirror.fromTextArea(document.forms[0].diagnosis)</script>`;
    const { tab } = await waiting({ head, body });
    await tab.type('[name=client]', 'Ann');
    await tab.type('.CodeMirror textarea', 'measles');
    await tab.eval(() => dispatchEvent(new Event('visibilitychange')));
    expect(await tab.stored())
      .to.include('Ann')
      .and.not.to.include('measles');
  });

  it('a nameless field that is kept out is not stored from a frame', async () => {
    const body = `<form method="post"><input name="client"></form><iframe srcdoc="<textarea data-no-draft></textarea>"></iframe>`;
    const { tab } = await waiting({ body });
    await tab.type('[name=client]', 'Ann');
    await tab.eval(() => {
      dispatchEvent(new Event('blur'));
      const field = frames[0].document.querySelector('textarea');
      field.value = 'measles';
      field.dispatchEvent(new Event('input', { bubbles: true }));
      dispatchEvent(new Event('visibilitychange'));
    });
    expect(await tab.eval(() => JSON.stringify(sessionStorage)))
      .to.include('Ann')
      .and.not.to.include('measles');
  });

  it('text that the person has deleted is not offered', async () => {
    const { tab, arrive } = await waiting();
    await tab.type('[name=note]', 'B');
    await tab.click('[name=note]');
    await tab.press('Backspace');
    expect(await tab.value('[name=note]')).to.equal('');
    await arrive();
    expect([await tab.text('incident-banner'), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it('a password that is made visible in a frame stays a secret', async () => {
    const body = `<textarea name="note"></textarea><iframe srcdoc="<input type=password name=kennwort>"></iframe>`;
    const { tab } = await waiting({ body });
    await tab.type('[name=note]', 'Bring the keys');
    await tab.eval(() => frames[0].document.querySelector('input').focus());
    for (const key of 'xyzzy') await tab.press(key);
    expect(
      await tab.eval(() => Object.assign(frames[0].document.querySelector('input'), { type: 'text' }).value),
    ).to.equal('xyzzy');
    await tab.click('[name=note]');
    expect(await tab.stored())
      .to.include('Bring the keys')
      .and.not.to.include('xyzzy');
  });

  it('a button that the site has disabled comes back if its form stays', async () => {
    const body = `<form method="post" action="/book" onsubmit="setTimeout(() => (save.disabled = true))">
      <button id="save">Approve</button></form>`;
    const { site, tab, arrive } = await waiting({ body });
    await site.route('/book', { status: 502 });
    await tab.click('#save');
    await tab.until(() => document.querySelector('#save').disabled);
    await arrive();
    await tab.until(() => !document.querySelector('#save').disabled);
  });

  it('what is typed and refused meanwhile is told and kept when it comes', async () => {
    const { site, tab, arrive } = await waiting();
    await tab.type('[name=note]', 'Bring the keys');
    await declare(site, tab);
    await tab.click('#save');
    await arrive();
    await tab.untilText('not sent', 'incident-banner');
    expect(await posts(site)).to.deep.equal([]);
    await recover(site, tab);
    await tab.goto('/rooms');
    await tab.untilValue('[name=note]', 'Bring the keys');
  });
});

describe('where the later part is missing', () => {
  it('the site owner is told on a healthy view', async () => {
    const { tab, path } = await journeyWith({ status: 404 });
    await tab.until(() => window.kitEvents.some(({ type }) => type === 'error'));
    expect((await tab.events('error'))[0].message).to.include(`${path} could not be loaded`);
  });

  it('a copy says that it is one, refuses writes, and its text is offered once the part is back', async () => {
    const { site, tab, supply } = await journeyWith({ status: 404 });
    await site.fail(502);
    await tab.goto('/today');
    await tab.untilText('This is a saved copy from', 'incident-banner');
    await tab.type('[name=note]', 'Bring the keys');
    await site.forget();
    await tab.click('#save');
    expect(await tab.fetch('/api/a', { method: 'POST' })).to.include({ status: 503 });
    expect(await posts(site)).to.deep.equal([]);
    expect(await tab.value('[name=note]')).to.equal('Bring the keys');
    expect(await tab.warnsOnLeaving()).to.equal(true);

    await supply();
    await recover(site, tab);
    await tab.goto('/today');
    await tab.pressInBanner('restore');
    await tab.untilValue('[name=note]', 'Bring the keys');
  });

  it('the first Save of an outage keeps its page, and says that it may have been saved', async () => {
    const { site, tab, supply } = await journeyWith({ status: 404 });
    await tab.type('[name=note]', 'Bring the keys');
    await site.fail(502);
    await tab.click('#save');
    await tab.untilText('Your change may have been saved', 'incident-banner');
    expect(await tab.value('[name=note]')).to.equal('Bring the keys');
    expect(await posts(site)).to.have.length(1);

    await supply();
    await recover(site, tab);
    await tab.goto('/today');
    await tab.untilText('Bring the keys', 'incident-banner');
  });

  it('a link that writes is refused, on a live page in an incident and on a copy', async () => {
    const body = `<a href="/delete?id=1&_wpnonce=abc">Delete</a> <readonly-guard writes=".named">
      <a data-write href="/delete/2">Delete</a> <a class="named" href="/delete/3">Delete</a></readonly-guard>`;
    const clickAll = async () => {
      for (const link of ['[href*=nonce]', '[data-write]', '.named']) await tab.click(link);
    };
    const { site, tab } = await journeyWith({ status: 404 }, { body });
    await declare(site, tab);
    await site.forget();
    await clickAll();
    await tab.goto('/today');
    await recover(site, tab);
    await clickAll();
    await tab.goto('/rooms');
    expect((await site.log()).join()).not.to.include('/delete');
  });

  it('a form that arrives leaves no text behind, and no secret or kept-out field is ever stored', async () => {
    const body = `<form method="post" action="/book"><input type="hidden" name="token" value="first">
      <textarea name="note"></textarea><input type="password" name="pin"><input name="diagnosis" data-no-draft>
      <x-field data-no-draft><template shadowrootmode="open"><input></template></x-field>
      <button id="save">Save</button></form>`;
    const { site, tab, supply } = await journeyWith({ status: 404 }, { body });
    for (const [name, text] of Object.entries({
      note: 'Bring the keys',
      pin: 'hunter2',
      diagnosis: 'Measles',
    }))
      await tab.type(`[name=${name}]`, text);
    await tab.type('x-field >>> input', 'Mumps');
    await tab.follow('#save');
    expect(await tab.stored()).not.to.match(/hunter2|Measles|Mumps/);
    await supply();
    await comeBack(site, tab);
    await tab.goto('/today');
    expect([await tab.text('incident-banner'), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it("Back does not fill Bob's copy with what Alice typed", async () => {
    const { site, visitor, tab } = await journeyWith(
      { status: 404 },
      { goesBack: true, visit: ['/today', '/rooms'] },
    );
    await tab.type('[name=note]', 'Bring the keys');
    await tab.goto('/staff');
    await visitor.setUser('bob');
    await tab.goto('/today');
    await visitor.open('/rooms', { window: true });
    await declare(site, tab);
    await tab.pressBack(2);
    await tab.until(
      () =>
        location.pathname === '/rooms' &&
        performance.getEntriesByType('navigation')[0].type !== 'back_forward' &&
        document.querySelector('#who').textContent === 'bob',
    );
    expect(await tab.value('[name=note]')).to.equal('');
  });

  it('signing out in another tab ends the text too', async () => {
    const { site, visitor, tab } = await journeyWith({ status: 404 });
    await tab.type('[name=note]', 'Bring the keys');
    const other = await visitor.open('/rooms', { window: true });
    await other.follow('#sign-out');
    await untilWiped(other);
    await declare(site, tab);
    await recover(site, tab);
    await tab.goto('/public');
    expect(await tab.stored()).not.to.include('Bring the keys');
  });

  it('signing out ends the text that the tab has kept', async () => {
    const { site, tab } = await journeyWith({ status: 404 });
    await site.route('/welcome', { page: {} });
    await declare(site, tab);
    await tab.type('[name=note]', 'Bring the keys');
    await tab.goto('/today');
    expect(await tab.stored()).to.include('Bring the keys');
    await recover(site, tab);
    await tab.follow('#sign-out');
    await until(async () => !(await tab.stored()).includes('Bring the keys'));
  });
});
