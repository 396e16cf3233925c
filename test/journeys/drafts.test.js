import {
  comeBack,
  declare,
  engine,
  expect,
  journey,
  posts,
  recover,
  until,
  untilDrafts,
} from '../support/journey.js';

const BANNER = 'incident-banner';
const UNGUARDED = `<form method="post" action="/book"><input name="client"><button id="save">Save</button></form>`;

async function typedIntoCopy(options) {
  const trip = await journey(options);
  await declare(trip.site, trip.tab);
  await trip.tab.goto('/today');
  await trip.tab.type('[name=client]', 'nn');
  return trip;
}

describe('a draft', () => {
  const everyKind = (values = {}) => `<form method="post" action="/book">
    <input name="kept" value="${values.kept ?? 'old'}"><input name="client" value="A">
    <input type="checkbox" name="extras" value="wash"><input type="checkbox" name="extras" value="dry" checked>
    <input type="radio" name="room" value="1" checked><input type="radio" name="room" value="2">
    <select name="staff"><option>Ida<option>Jo</select>
    <input type="password" name="secret"><input name="shown" autocomplete="new-password">
    <input name="payment"><input name="expiry" autocomplete="cc-exp"><input type="hidden" name="token" value="${values.token ?? 'stale-token'}">
    ${values.note ?? '<label>Remark <textarea name="remark"></textarea></label>'}<div id="rich" contenteditable></div>
    <iframe title="Letter" height="60" srcdoc="<body contenteditable style='height: 40px'>"></iframe></form>`;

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
    await tab.click('iframe');
    await tab.press('Q');
    const stored = await until(async () =>
      (await tab.stored()).split('\n').find((line) => line.includes('Rich words')),
    );
    expect(stored)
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
      .and.include('Rich words')
      .and.include('Letter Q')
      .and.include('Enter again: secret, shown, payment, expiry');
    await tab.reload();
    await tab.untilText('Allergic', BANNER);
    await tab.pressInBanner('discard');
    await until(async () => !(await tab.text(BANNER)).includes('Allergic'));
    expect(await tab.value('[name=client]')).to.equal(client);
    await tab.pressInBanner('discard');
    await untilDrafts(tab, 0);
    expect([await tab.value('[name=client]'), await tab.value('[value="1"]')]).to.deep.equal(['A', true]);
    await tab.reload();
    expect(await tab.text('incident-banner')).to.equal('');
  });

  it('waits through a sign-in page, and belongs to its URL, where the banner says that it was put back', async () => {
    const { site, visitor, tab } = await typedIntoCopy();
    await visitor.setUser('');
    await recover(site, tab);
    await tab.pressReload();
    await tab.paste('[name=user]', 'alice');
    await tab.follow('button');
    expect(await tab.text('h1')).to.equal('Page /today');
    expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['nn', 1]);

    await tab.goto('/rooms');
    expect(await tab.value('[name=client]'), 'another URL').to.equal('');
    await tab.goto('/today');
    expect(await tab.value('[name=client]'), 'its own URL').to.equal('nn');
    expect(await tab.text(BANNER)).to.include('put back');
  });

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
    await comeBack(site, tab);
    expect([await tab.value('[name=note]'), await tab.eval(() => window.model)]).to.deep.equal([
      'A long essay',
      'A long essay',
    ]);
  });

  it('of a form that a script sent and cleared does not come back', async () => {
    const body =
      '<form method="post" onsubmit="event.preventDefault(); reset()"><input name="client"><button id="save">Pay</button></form>';
    const { tab } = await journey({ body });
    await tab.type('[name=client]', 'Pay 100');
    await tab.click('#save');
    await tab.goto('/welcome');
    expect(await tab.draftCount()).to.equal(0);
  });

  it('is wiped by signing out, in any tab', async () => {
    const { site, visitor, tab } = await typedIntoCopy();
    await untilDrafts(tab, 1);
    const other = await visitor.open('/logout');
    await tab.untilText('Sign in');
    await untilDrafts(tab, 0);
    await other.close();
    await visitor.setUser('alice');
    await tab.goto('/rooms');
    await recover(site, tab);
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('');
  });

  it('is carried by a GET, even from a page that answered a POST', async () => {
    const { site, tab } = await journey({ body: UNGUARDED, routes: { '/book': { page: {} } } });
    await tab.follow('#save');
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await tab.click('#save');
    await comeBack(site, tab);
    expect(await tab.value('[name=client]')).to.equal('Ann');
    expect(await posts(site)).to.have.length(1);
  });

  it('leaves out what is marked data-no-draft, and then leaving warns', async () => {
    const body = `<form method="post"><input name="client"><input name="diagnosis" data-no-draft></form>
      <form method="post" data-no-draft><input name="history"></form>`;
    const { tab } = await typedIntoCopy({ body });
    await untilDrafts(tab, 1);
    expect(await tab.warnsOnLeaving()).to.equal(false);
    for (const name of ['diagnosis', 'history']) await tab.type(`[name=${name}]`, 'Private');
    expect(await tab.warnsOnLeaving()).to.equal(true);
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('nn');
    expect(await tab.stored()).not.to.include('Private');
  });

  it('of a search is carried by Reload, and otherwise forgotten', async () => {
    const { site, tab } = await typedIntoCopy({
      body: '<form action="/search"><input name="client"></form>',
    });
    await comeBack(site, tab);
    expect(await tab.value('[name=client]')).to.equal('nn');
    await tab.goto('/rooms');
    expect(await tab.draftCount()).to.equal(0);
  });

  it('is kept when a reload ends on the fallback page', async () => {
    const { site, tab } = await journey({
      routes: { '/new': { page: {}, headers: { 'content-disposition': 'inline', 'hx-refresh': 'true' } } },
    });
    await tab.goto('/new');
    await tab.type('[name=client]', 'Ann');
    await tab.untilAttended();
    await site.fail(502);
    await tab.reload();
    await tab.untilText('no saved copy');
    await site.mend();
    await tab.untilText('The site is back');
    await tab.goto('/new');
    expect(await tab.value('[name=client]')).to.equal('Ann');
  });
});

describe('text that has met trouble', () => {
  it('is stored as it is typed, and returns in another tab once its own is gone', async () => {
    const { site, visitor, tab } = await typedIntoCopy();
    await until(async () => (await tab.stored()).includes('"value":"nn"'));
    expect(await tab.warnsOnLeaving()).to.equal(false);
    await recover(site, tab);
    const other = await visitor.open('/today', { window: true });
    expect(await other.value('[name=client]')).to.equal('');
    await tab.close();
    await other.untilValue('[name=client]', 'nn');
    await other.untilText('put back', BANNER);
  });

  it('is in one tab at a time on plain HTTP too', async () => {
    const { site, visitor, tab } = await journey({ insecure: true });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await untilDrafts(tab, 1);
    await recover(site, tab);
    const other = await visitor.open('/today', { window: true });
    expect(await other.value('[name=client]')).to.equal('');
    await tab.close();
    await other.untilValue('[name=client]', 'Ann');
  });

  it('outlives the browser, for the same user alone', async () => {
    await engine.needs('a browser restart');
    const { site, visitor, tab } = await typedIntoCopy({ profile: true });
    await until(async () => (await tab.stored()).includes('"value":"nn"'));
    await recover(site, tab);
    await visitor.restart();
    const next = await visitor.newTab();
    for (const [user, expected] of Object.entries({ alice: ['nn', 1], bob: ['', 0] })) {
      await visitor.setUser(user);
      await next.goto('/today');
      expect([await next.value('[name=client]'), await next.draftCount()], user).to.deep.equal(expected);
    }
  });

  it('outlives the kill switch', async () => {
    const { site, tab } = await typedIntoCopy();
    await untilDrafts(tab, 1);
    await site.setStatus({ enabled: false });
    await tab.provider('check');
    await tab.goto('/today');
    expect(await tab.value('[name=client]')).to.equal('nn');
  });

  it("is not bound by session storage's quota", async () => {
    const ids = ['a', 'b', 'c'];
    // Hidden, because laying out so much text takes longer than all the rest.
    const form = (id) =>
      `<form id="${id}" method="post"><textarea name="note" hidden></textarea><button>Save</button></form>`;
    const { site, tab } = await journey({ body: ids.map(form).join('') });
    await declare(site, tab);
    await tab.goto('/today');
    for (const id of ids) {
      await tab.paste(`#${id} textarea`, `${id}-long-text`.padEnd(20), 1e5);
      await tab.click(`#${id} button`);
    }
    await recover(site, tab);
    await tab.goto('/today');
    for (const id of ids)
      await tab.until((id) => document.forms[id].note.value === `${id}-long-text`.padEnd(20).repeat(1e5), id);
    expect(await tab.draftCount()).to.equal(3);
  });

  it('of a visitor with no name ends with the tab, so closing it warns and a link does not', async () => {
    const body = `${UNGUARDED}<a id="again" href="/public?again">Again</a>`;
    const { site, visitor, tab } = await journey({ user: '', visit: ['/public?again', '/public'], body });
    await tab.type('[name=client]', 'Ann');
    expect(await tab.warnsOnLeaving()).to.equal(false);
    await declare(site, tab);
    expect(await tab.warnsOnLeaving()).to.equal(true);
    await tab.follow('#again');
    expect(await tab.questions()).to.deep.equal([]);
    await tab.goto('/public');
    expect(await tab.value('[name=client]')).to.equal('Ann');

    const other = await visitor.open('/public', { window: true });
    expect([await other.value('[name=client]'), await other.draftCount()]).to.deep.equal(['', 0]);
  });

  it('says so, and leaving asks first, when no storage will take it', async () => {
    const head = `<script>Storage.prototype.setItem = IDBObjectStore.prototype.put = () => {
      throw new DOMException('Full', 'QuotaExceededError') }</script>`;
    const { tab } = await typedIntoCopy({ head });
    await tab.untilText('could not store', BANNER);
    expect(await tab.warnsOnLeaving()).to.equal(true);
    if (!(await engine.has('a question on leaving'))) return;
    await tab.click('h1');
    await tab.goto('/rooms');
    expect(await tab.questions()).to.deep.equal(['beforeunload']);
  });
});
