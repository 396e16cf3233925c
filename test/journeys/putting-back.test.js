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
  const conflict = () => theLongWay({ body: wiki(1, 'base') }, edit, wiki(2, 'base and theirs'));

  it('stays in its field, both versions are shown, and the other fields are put back', async () => {
    const { site, tab } = await conflict();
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

  for (const [button, text] of [
    ['choose', 'base and mine'],
    ['keep', 'base and theirs'],
  ]) {
    it(`gives "${text}" when the person chooses that`, async () => {
      const { site, tab } = await conflict();
      await tab.pressInBanner(button);
      await until(async () => !(await tab.text(BANNER)).includes('has changed'));
      await tab.follow('#save');
      expect((await sent(site))[0].text).to.equal(text);
      await untilDrafts(tab, 0);
    });
  }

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

  it('counts when it is a third choice among radio buttons', async () => {
    const rooms = (chosen) =>
      form(
        [1, 2, 3]
          .map(
            (n) =>
              `<label><input type="radio" name="room" value="${n}" ${n === chosen ? 'checked' : ''}>Room ${n}</label>`,
          )
          .join(''),
      );
    const { tab } = await theLongWay({ body: rooms(1) }, (tab) => tab.click('[value="2"]'), rooms(3));
    expect(await tab.text(BANNER)).to.match(/Your version Room 2.*In the form now Room 3/);
    expect(await tab.value('[value="3"]')).to.equal(true);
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

  const collapsed = {
    hidden: [
      `<div id="more" hidden>${form('<input name="client">')}</div>`,
      'more.hidden = false',
      'not open yet',
    ],
    'not yet in the page': [
      `<template>${form('<input name="client">')}</template>`,
      'after(previousSibling.content)',
      'could not be put back',
    ],
  };
  for (const [how, [markup, open, words]] of Object.entries(collapsed)) {
    it(`into a form that is ${how} until a button opens it, and outlast the next link`, async () => {
      const body = `${markup}<button id="open" onclick="this.${open.replace('more', 'previousSibling')}">Edit</button>`;
      const { tab } = await theLongWay({ body }, async (tab) => {
        await tab.click('#open');
        await tab.type('[name=client]', 'Ann');
      });
      await tab.untilText(words, BANNER);
      for (const url of ['/rooms', '/today']) await tab.goto(url);
      await tab.click('#open');
      await tab.untilValue('[name=client]', 'Ann');
      await tab.untilText('put back into the form', BANNER);
    });
  }

  const late = (names) => `${form('<label>Stylist <select name="stylist"></select></label>')}<script>
    window.fill = () => document.forms[0].stylist.append(...${JSON.stringify(names)}.map((name) => new Option(name)))</script>`;
  const chooseJo = async (tab) => {
    await tab.eval(() => window.fill());
    await tab.type('[name=stylist]', 'J');
  };

  it('when a script adds the options late', async () => {
    const { tab } = await theLongWay({ body: late(['Ida', 'Jo']) }, chooseJo);
    await tab.eval(() => window.fill());
    await tab.untilValue('[name=stylist]', 'Jo');
  });

  it('or are named, when the option is gone', async () => {
    const { tab } = await theLongWay({ body: late(['Ida', 'Jo']) }, chooseJo, late(['Ida']));
    await tab.eval(() => window.fill());
    expect(await tab.text(BANNER))
      .to.include('could not be put back')
      .and.include('Stylist Jo');
  });

  it('after a script has filled the field late, with what it had before', async () => {
    const body = `${form('<input name="client">')}<script>window.fill = () => (document.forms[0].client.value = 'Stored')</script>`;
    const { tab } = await theLongWay({ body }, async (tab) => {
      await tab.eval(() => window.fill());
      await tab.click('[name=client]');
      await tab.paste('[name=client]', 'Mine');
    });
    await tab.eval(() => window.fill());
    await tab.untilValue('[name=client]', 'Mine');
  });

  it('but a file does not, and the person is told to attach it again', async () => {
    const body = form('<label>Scan <input type="file" name="scan"></label>');
    const { tab } = await theLongWay({ body }, (tab) => tab.attach('[name=scan]', 'passport.pdf', 10));
    await tab.untilText('Attach again: passport.pdf', BANNER);
    await tab.attach('[name=scan]', 'passport.pdf', 10);
    await until(async () => !(await tab.text(BANNER)).includes('Attach again'));
  });

  it('and a file that a script has taken is named too, and discarding that leaves the text', async () => {
    const body = form('<input name="client"><input type="file" name="scan" onchange="value = null">');
    const { tab } = await theLongWay({ body }, async (tab) => {
      await tab.attach('[name=scan]', 'passport.pdf', 10);
      await tab.type('[name=client]', 'Ann');
    });
    await tab.untilText('Attach again: passport.pdf', BANNER);
    await tab.pressInBanner('discard');
    await until(async () => !(await tab.text(BANNER)).includes('Attach again'));
    expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['Ann', 1]);
  });

  it('when the person says so, into the one form like theirs whose record has another id', async () => {
    const post = (id) => form(`<input type="hidden" name="post_ID" value="${id}"><input name="title">`);
    const { site, tab } = await theLongWay(
      { body: post(1) },
      (tab) => tab.type('[name=title]', 'News'),
      post(2),
    );
    expect(await tab.value('[name=title]')).to.equal('');
    await tab.pressInBanner('restore');
    await tab.follow('#save');
    expect(await sent(site)).to.deep.equal([{ token: 'first', post_ID: '2', title: 'News' }]);
    await untilDrafts(tab, 0);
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

  const custom = `<script>customElements.define('my-field', class extends HTMLElement {
    static formAssociated = true;
    input = Object.assign(document.createElement('input'), { id: 'inner' });
    constructor() { super(); this.attachShadow({ mode: 'open' }).append(this.input) }
    get value() { return this.input.value } })</script>`;
  const typeInside = (tab) => tab.type('my-field >>> #inner', 'Custom words');

  it('and a form-associated element has its text offered', async () => {
    const { tab } = await theLongWay(
      { head: custom, body: form('<my-field name="remark"></my-field>') },
      typeInside,
    );
    expect(await tab.text(BANNER)).to.include('remark Custom words');
  });

  it('unless the site puts it back by offline-mode-restore', async () => {
    const head = `${custom}<script>addEventListener('offline-mode-restore', (event) => {
      if (event.target.localName !== 'my-field') return;
      event.target.input.value = event.value;
      event.preventDefault() })</script>`;
    const { tab } = await theLongWay({ head, body: form('<my-field name="remark"></my-field>') }, typeInside);
    expect(await tab.value('my-field')).to.equal('Custom words');
    expect(await tab.text(BANNER))
      .to.include('was put back')
      .and.not.include('Custom words');
  });

  it("and a block editor's text is offered in one piece, with its formatting and nothing that runs", async () => {
    const body = `<div><h2 contenteditable>Title</h2><p contenteditable id="one">A <b>bold</b> start<img alt="" onerror="window.ran = (window.ran ?? 0) + 1" src="/none"></p>
      <p contenteditable id="two"></p></div><readonly-guard><button id="save" data-write>Save</button></readonly-guard>`;
    const { tab } = await theLongWay({ body }, async (tab) => {
      await tab.type('#two', 'The end');
      await tab.type('#one', 'X');
    });
    const pieces = await tab.eval(() =>
      [...document.querySelector('incident-banner').shadowRoot.querySelectorAll('[role=group]')].map(
        (piece) => piece.innerHTML.replace(/<!--.*?-->|X|<br>/g, ''),
      ),
    );
    expect(pieces).to.deep.equal([
      '<h2>Title</h2><p>A <b>bold</b> start<img src="/none" alt=""></p><p>The end</p>',
    ]);
  });
});
