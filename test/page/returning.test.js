import { ContextProvider } from '@lit/context';
import { expect, fixture, nextFrame } from '@open-wc/testing';
import '../../src/define.ts';
import { defaultSettings } from '../../src/core/settings.ts';
import { offlineModeContext, sessionContext } from '../../src/elements/context.ts';
import { INITIAL_STATE } from '../../src/page/session/state.ts';
import { Writing } from '../../src/page/writes/writing.ts';
import { until } from '../support/until.js';
import { visibleText } from '../support/visible-text.js';

// The real drafts, storage and banner on markup in this page, with no worker and no server.

const SETTINGS = defaultSettings(`${location.origin}/returning/worker.js`, `${location.origin}/returning/`);
const form = (fields) => `<form method="post" action="/book">${fields}</form>`;

let page;
const find = (selector) => page.root.querySelector(selector);
const banner = () => visibleText(find('incident-banner'));
const untilBanner = (words) => until(() => banner().includes(words), words);
const untilValue = (selector, value) => until(() => find(selector).value === value, value);
const draftCount = async () => (await page.writing.drafts.keeper.store.list()).length;

async function open(markup, { copy }) {
  const root = await fixture('<div></div>');
  const life = new AbortController();
  new ContextProvider(root, {
    context: offlineModeContext,
    initialValue: { ...INITIAL_STATE, readonly: copy },
  });
  const session = new ContextProvider(root, { context: sessionContext });
  const changed = () =>
    session.setValue({ attendant: { writing, stoppedSockets: new Set(), snapshot: { incident: {} } } });
  const host = {
    user: () => 'alice',
    tenant: () => '',
    settings: () => SETTINGS,
    snapshot: () => ({}),
    readonly: () => copy,
    isCopy: () => copy,
    hasWorker: () => false,
    announce() {},
    blocked() {},
    madeChange() {},
    changed,
    offerToSite: () => false,
  };
  const writing = new Writing(host, life.signal);
  root.innerHTML = `<incident-banner></incident-banner>${markup}`;
  page = { root, life, writing };
  await writing.arrive({ url: location.href, copy, arrival: 'load', window: 'tab' });
  await nextFrame();
}

async function leave() {
  const { root, life, writing } = page;
  life.abort();
  root.replaceChildren();
  await writing.drafts.keeper.written;
  await until(async () => !(await navigator.locks.query()).held.length, 'the drafts to be let go');
}

afterEach(async () => {
  page.writing.drafts.signedOut();
  await leave();
});

/** Alice does something on a copy, is refused, and presses Reload when the server has `later`. */
async function theLongWay(markup, act, later = markup) {
  await open(markup, { copy: true });
  act();
  const { submissions } = page.writing;
  submissions.refuse(submissions.prepare(find('form'), location.href));
  await page.writing.prepareReload();
  await leave();
  await open(later, { copy: false });
}

/** Changes a control between the events that a person's entry has. */
function enter(selector, change) {
  const control = find(selector);
  control.dispatchEvent(new Event('pointerdown', { bubbles: true }));
  change(control);
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
}

const fill = (selector, value) => enter(selector, (field) => (field.value = value));

function attach(selector, name) {
  const files = new DataTransfer();
  files.items.add(new File(['x'], name));
  enter(selector, (field) => (field.files = files.files));
}

const inBanner = (selector) => find('incident-banner').shadowRoot.querySelectorAll(selector);
const press = async (part) => (await until(() => inBanner(`[part~=${part}]`)[0], part)).click();

/** The form is sent and arrives. Gives its fields. */
async function send() {
  const { submissions, drafts } = page.writing;
  const fields = Object.fromEntries(new FormData(find('form')));
  const attempt = submissions.prepare(find('form'), location.href);
  submissions.send(attempt);
  submissions.settle(attempt, 'arrived', false);
  await drafts.keeper.written;
  return fields;
}

describe("a colleague's change", () => {
  const wiki = (text) => form(`<textarea name="text">${text}</textarea>`);
  for (const [button, text] of [
    ['choose', 'base and mine'],
    ['keep', 'base and theirs'],
  ]) {
    it(`gives "${text}" when the person chooses that`, async () => {
      await theLongWay(wiki('base'), () => fill('textarea', 'base and mine'), wiki('base and theirs'));
      await untilBanner('has changed');
      await press(button);
      await until(() => !banner().includes('has changed'));
      expect([await send(), await draftCount()]).to.deep.equal([{ text }, 0]);
    });
  }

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
    await theLongWay(rooms(1), () => enter('[value="2"]', (radio) => (radio.checked = true)), rooms(3));
    expect(banner()).to.match(/Your version Room 2.*In the form now Room 3/);
    expect(find('[value="3"]').checked).to.equal(true);
  });
});

describe('a draft', () => {
  it('follows its record when the rows have moved', async () => {
    const row = (id) =>
      form(`<input type="hidden" name="id" value="${id}"><input id="r${id}" name="client">`);
    await theLongWay(row(1) + row(2), () => fill('#r1', 'Ann'), row(3) + row(1) + row(2));
    expect([find('#r3').value, find('#r1').value]).to.deep.equal(['', 'Ann']);
  });

  it('goes into the one form like its own whose record has another id, when the person says so', async () => {
    const post = (id) => form(`<input type="hidden" name="post_ID" value="${id}"><input name="title">`);
    await theLongWay(post(1), () => fill('[name=title]', 'News'), post(2));
    expect(find('[name=title]').value).to.equal('');
    await press('restore');
    expect([await send(), await draftCount()]).to.deep.equal([{ post_ID: '2', title: 'News' }, 0]);
  });

  it('does not carry old values that a script filled into a copy', async () => {
    const markup = form('<input name="client"><textarea name="note"></textarea>');
    await theLongWay(markup, () => fill('input', 'Ann'));
    await leave();
    await theLongWay(markup, () => (find('textarea').value = 'From saved data'));
    expect([find('input').value, find('textarea').value]).to.deep.equal(['Ann', '']);
  });

  for (const [name, value, expected] of [
    ['card_notes', '12', '12'],
    ['acc_no', '12', '12'],
    ['imei', '490154203237518', '490154203237518'],
    ['cardNumber', '12', ''],
  ]) {
    it(`${expected ? 'includes' : 'leaves out'} a field named ${name}`, async () => {
      await theLongWay(form(`<input name="client"><input name="${name}">`), () => {
        fill('[name=client]', 'Ann');
        fill(`[name=${name}]`, value);
      });
      expect(await send()).to.deep.equal({ client: 'Ann', [name]: expected });
    });
  }
});

describe('text and choices come back', () => {
  const FORM = form('<input name="client">');
  for (const [how, markup, reveal, words] of [
    ['hidden', `<div id="more" hidden>${FORM}</div>`, () => (find('#more').hidden = false), 'not open yet'],
    [
      'not yet in the page',
      `<template>${FORM}</template>`,
      () => page.root.append(find('template').content),
      'could not be put back',
    ],
  ]) {
    it(`into a form that is ${how} until it is opened`, async () => {
      await theLongWay(markup, () => {
        reveal();
        fill('input', 'Ann');
      });
      expect(banner()).to.include(words);
      reveal();
      await untilValue('input', 'Ann');
      await untilBanner('put back into the form');
    });
  }

  const STYLIST = form('<label>Stylist <select name="stylist"></select></label>');
  const addOptions = (...names) => find('select').append(...names.map((name) => new Option(name)));
  function chooseJo() {
    addOptions('Ida', 'Jo');
    fill('select', 'Jo');
  }

  it('when a script adds the options late', async () => {
    await theLongWay(STYLIST, chooseJo);
    addOptions('Ida', 'Jo');
    await untilValue('select', 'Jo');
  });

  it('or are named, when the option is gone', async () => {
    await theLongWay(STYLIST, chooseJo);
    addOptions('Ida');
    expect(banner()).to.include('could not be put back').and.include('Stylist Jo');
  });

  it('after a script has filled the field late, with what it had before', async () => {
    const fillLate = () => (find('input').value = 'Stored');
    await theLongWay(FORM, () => {
      fillLate();
      fill('input', 'Mine');
    });
    fillLate();
    await untilValue('input', 'Mine');
  });

  it('but a file does not, and the person is told to attach it again', async () => {
    await theLongWay(form('<label>Scan <input type="file" name="scan"></label>'), () =>
      attach('input', 'passport.pdf'),
    );
    await untilBanner('Attach again: passport.pdf');
    attach('input', 'passport.pdf');
    await until(() => !banner().includes('Attach again'));
  });

  it('and a file that a script has taken is named too, and discarding that leaves the text', async () => {
    await theLongWay(
      form('<input name="client"><input type="file" name="scan" onchange="value = null">'),
      () => {
        attach('[name=scan]', 'passport.pdf');
        fill('[name=client]', 'Ann');
      },
    );
    await untilBanner('Attach again: passport.pdf');
    await press('discard');
    await until(() => !banner().includes('Attach again'));
    expect([find('[name=client]').value, await draftCount()]).to.deep.equal(['Ann', 1]);
  });

  it("and a block editor's text is offered in one piece, with its formatting and nothing that runs", async () => {
    const markup = `<div><h2 contenteditable>Title</h2><p contenteditable id="one">A <b>bold</b> <img alt="" onerror="window.ran = true" src="/none"></p>
      <p contenteditable id="two"></p></div>`;
    await theLongWay(markup, () => {
      enter('#two', (block) => block.append('The end'));
      enter('#one', (block) => block.append('start'));
    });
    const pieces = [...inBanner('[role=group]')].map((piece) => piece.innerHTML.replace(/<!--.*?-->/g, ''));
    expect(pieces).to.deep.equal([
      '<h2>Title</h2><p>A <b>bold</b> <img src="/none" alt="">start</p><p>The end</p>',
    ]);
  });
});
