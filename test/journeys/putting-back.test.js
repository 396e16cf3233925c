import {
  comeBack,
  declare,
  expect,
  journey,
  posts,
  recover,
  until,
  untilDrafts,
} from '../support/journey.js';

const BANNER = 'incident-banner';
const form = (fields, attributes = '') =>
  `<form method="post" action="/book" ${attributes}><input type="hidden" name="token" value="first">${fields}<button id="save">Save</button></form>`;
const sent = async (site) => (await posts(site)).map(({ fields }) => fields);

/** Alice does something on a copy, is refused, and presses Reload after the return, when the server has `later`. */
async function theLongWay(options, act, later) {
  const { site, tab } = await journey(options);
  await declare(site, tab);
  await tab.goto('/today');
  await act(tab);
  await tab.click('#save');
  await tab.untilText('not sent', BANNER);
  if (later) await site.configure({ body: later });
  await comeBack(site, tab);
  return { site, tab };
}

describe("a colleague's change", () => {
  const wiki = (version, text, title = 'Runbook') =>
    form(`<input type="hidden" name="version" value="${version}"><label>Title <input name="title" value="${title}"></label>
      <label>Text <textarea name="text">${text}</textarea></label>`);
  const edit = async (tab) => {
    await tab.paste('[name=text]', 'base and mine');
    await tab.paste('[name=title]', 'My title');
  };

  it('stays in its field, both versions are shown, and the other fields are put back', async () => {
    const { site, tab } = await theLongWay({ body: wiki(1, 'base') }, edit, wiki(2, 'base and theirs'));
    expect(await tab.text(BANNER)).to.match(
      /has changed.*Your version base and mine.*In the form now base and theirs/,
    );
    await tab.follow('#save');
    expect(await sent(site)).to.deep.equal([
      { token: 'first', version: '2', title: 'My title', text: 'base and theirs' },
    ]);
    await tab.goto('/today');
    await tab.untilText('base and mine', BANNER);
  });

  it("is not erased by the browser's own memory on a reload", async () => {
    const { site, tab } = await journey({ body: wiki(1, 'base'), headers: { 'cache-control': 'no-cache' } });
    await tab.type('[name=text]', 'Mine ');
    await declare(site, tab);
    await site.configure({ body: wiki(2, 'theirs') });
    await recover(site, tab);
    await tab.reload();
    await tab.untilText('has changed', BANNER);
    expect(await tab.value('[name=text]')).to.equal('theirs');
  });

  it("is left to the application's own check on a live page, which needs no Reload", async () => {
    const { site, tab } = await journey({ body: wiki(1, 'base') });
    await declare(site, tab);
    await edit(tab);
    await tab.click('#save');
    await recover(site, tab);
    expect(await tab.untilText('You can send', BANNER)).not.to.include('Reload');
    await tab.follow('#save');
    expect((await sent(site))[0]).to.include({ version: '1', text: 'base and mine' });
  });
});

describe('text and choices come back', () => {
  it('when a select has redrawn the form with them as its new defaults', async () => {
    const head = `<script>function redraw({ elements: { subject, tracker } }) {
      const html = document.forms[0].innerHTML.replace('name="subject"', 'name="subject" value="' + subject.value + '"')
        .replace('>' + tracker.value, ' selected>' + tracker.value);
      setTimeout(() => { document.forms[0].innerHTML = html; window.redrawn = tracker.value }, 200) }</script>`;
    const body = form(
      '<input name="subject"><select name="tracker" onchange="redraw(form)"><option>Bug<option>Feature</select>',
    );
    const { site, tab } = await journey({ head, body });
    await tab.type('[name=subject]', 'Printer');
    await tab.type('[name=tracker]', 'F');
    await tab.click('h1');
    await tab.until(() => window.redrawn);
    await declare(site, tab);
    await tab.click('#save');
    await comeBack(site, tab);
    await tab.until(() => window.redrawn === 'Feature');
    await tab.goto('/today');
    await tab.until(() => window.redrawn === 'Feature');
    await tab.follow('#save');
    expect(await sent(site)).to.deep.equal([{ token: 'first', subject: 'Printer', tracker: 'Feature' }]);
    await untilDrafts(tab, 0);
  });

  it('into forms that a button opens or adds, and outlast the next link', async () => {
    const body = `<div id="more" hidden>${form('<input name="client">', 'id="one"')}</div>
      <template>${form('<input name="remark">', 'id="two"')}</template><button id="add" onclick="this.after(previousSibling.content)">Add</button>
      <button id="open" onclick="more.hidden = false">Edit</button>`;
    const { tab } = await theLongWay({ body }, async (tab) => {
      for (const button of ['#open', '#add']) await tab.click(button);
      await tab.type('[name=client]', 'Ann');
      await tab.type('[name=remark]', 'Jo');
    });
    for (const words of ['not open yet', 'could not be put back']) await tab.untilText(words, BANNER);
    for (const url of ['/rooms', '/today']) await tab.goto(url);
    await tab.click('#add');
    await tab.untilValue('[name=remark]', 'Jo');
    await tab.untilText('put back into the form', BANNER);
    await tab.click('#open');
    await tab.untilValue('[name=client]', 'Ann');
    await until(async () => !(await tab.text(BANNER)).includes('not open yet'));
  });

  it('and two drafts of one form never mix', async () => {
    const { site, visitor, tab } = await journey();
    const other = await visitor.open('/today', { window: true });
    await declare(site, other);
    await tab.untilPhase('incident');
    await tab.type('[name=note]', 'Older note');
    await untilDrafts(tab, 1);
    await other.type('[name=client]', 'Newer');
    await untilDrafts(tab, 2);
    await recover(site, other);
    await tab.goto('/rooms');
    await other.goto('/today');
    const values = async () => [await other.value('[name=client]'), await other.value('[name=note]')];
    await other.untilText('Older note', BANNER);
    expect(await values()).to.deep.equal(['Newer', '']);
    await other.pressInBanner('restore');
    expect(await values()).to.deep.equal(['', 'Older note']);
    await other.untilText('Newer', BANNER);
  });

  it('and the banner says which of two drafts each sentence is about', async () => {
    const body = `${form('<label>Client <input name="client"></label>')}
      <form method="post" action="/notes"><label>Note <input name="note"></label></form>`;
    const { site, tab } = await journey({ body });
    await tab.type('[name=client]', 'Ann');
    await site.fail(502);
    await tab.click('#save');
    await tab.untilPhase('incident');
    await tab.type('[name=note]', 'Call back');
    await untilDrafts(tab, 2);
    await recover(site, tab);
    await tab.goto('/today');
    await tab.untilValue('[name=note]', 'Call back');
    await tab.untilText('Client · Your change may have been saved', BANNER);
    await tab.untilText('Note · Your earlier change has not been sent', BANNER);
  });
});

describe('widgets see what is put back', () => {
  it('so Select2 shows what it sends', async () => {
    const head = `<script src="/node_modules/jquery/dist/jquery.min.js"></script>
      <script src="/node_modules/select2/dist/js/select2.min.js"></script>
      <link rel="stylesheet" href="/node_modules/select2/dist/css/select2.min.css">`;
    const body = `${form('<select name="staff"><option>Ida<option>Jo</select>')}<script>$('select').select2({ width: '200px' })</script>`;
    const { site, tab } = await theLongWay({ head, body }, async (tab) => {
      await tab.click('.select2-selection');
      await tab.click('.select2-results__option:last-child');
    });
    expect(await tab.text('.select2-selection__rendered')).to.equal('Jo');
    await tab.follow('#save');
    expect((await sent(site))[0].staff).to.equal('Jo');
  });

  it('by the events of an entry, and no handler sends the form by them', async () => {
    const handlers = [
      'form.submit()',
      'form.requestSubmit()',
      'setTimeout(() => form.submit(), 100)',
      'form.querySelector("#save").click()',
    ];
    const fields = handlers
      .map((send, n) => `<input type="checkbox" name="t${n}" onclick="heard.push(name)" onchange='${send}'>`)
      .join('');
    const body = form(
      `${fields}<input name="client" hx-post="/api/live" hx-trigger="change" onchange="setTimeout(() => heard.push('later'), 300)">`,
    );
    const head = '<script src="/htmx.js"></script><script>window.heard = []</script>';
    const { site, tab } = await theLongWay({ head, body }, async (tab) => {
      await tab.paste('[name=client]', 'Ann');
      await tab.eval(() =>
        document.querySelectorAll('[type=checkbox]').forEach((tick) => {
          tick.checked = true;
          tick.dispatchEvent(new Event('input', { bubbles: true }));
        }),
      );
    });
    await tab.until(() => window.heard.includes('later'));
    expect(await tab.eval(() => window.heard)).to.deep.equal(['t0', 't1', 't2', 't3', 'later']);
    expect(await sent(site)).to.deep.equal([]);
    await tab.follow('#save');
    expect(await sent(site)).to.deep.equal([
      { token: 'first', t0: 'on', t1: 'on', t2: 'on', t3: 'on', client: 'Ann' },
    ]);
  });

  it('and a form-associated element has its text offered, unless the site takes it by offline-mode-restore', async () => {
    const head = `<script>customElements.define('my-field', class extends HTMLElement {
      static formAssociated = true;
      input = document.createElement('input');
      constructor() { super(); this.attachShadow({ mode: 'open' }).append(this.input) }
      get value() { return this.input.value } });
      addEventListener('offline-mode-restore', (event) => {
        if (event.target.id !== 'taken') return;
        event.target.input.value = event.value;
        event.preventDefault() })</script>`;
    const body = form(
      '<my-field id="left" name="remark"></my-field><my-field id="taken" name="note"></my-field>',
    );
    const { tab } = await theLongWay({ head, body }, async (tab) => {
      await tab.type('#left >>> input', 'Ann');
      await tab.type('#taken >>> input', 'Zoe');
    });
    expect([await tab.value('#left'), await tab.value('#taken')]).to.deep.equal(['', 'Zoe']);
    expect(await tab.text(BANNER))
      .to.include('remark Ann')
      .and.include('was put back')
      .and.not.include('Zoe');
  });
});

describe('where every editor has the same address', () => {
  it("another record's editor says which page the text is from, and is not filled", async () => {
    const editor = (id) => ({
      page: {
        title: `Editing ${id}`,
        body: `<form method="post"><input type="hidden" name="id" value="${id}"><textarea name="text"></textarea></form>`,
      },
    });
    const { site, tab } = await journey({ routes: { '/today': editor('rota') } });
    await tab.type('[name=text]', 'Saturday: Bob');
    await declare(site, tab);
    await untilDrafts(tab, 1);
    await recover(site, tab);
    await site.route('/today', editor('phones'));
    await tab.goto('/today');
    expect(await tab.untilText('Saturday: Bob', 'incident-banner')).to.include('Editing rota');
    expect(await tab.value('[name=text]')).to.equal('');
  });
});
