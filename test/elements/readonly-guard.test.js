import { expect, nextFrame } from '@open-wc/testing';
import { sendKeys } from '@web/test-runner-commands';
import { DOWN, under } from '../support/stand-in-provider.js';
import { until } from '../support/until.js';
import { withTexts } from './with-texts.js';

const CONTROLS = `
  <form method="POST" id="main"><input name="action" aria-label="Action">
    <button id="save">Save</button><input type="submit" id="input"><button type="button" id="plain">More</button>
    <button formmethod="get" id="preview">Preview</button><button formaction="/logout" id="leave">Leave</button>
    <button aria-disabled="false" id="own">Own</button><button disabled id="off">Off</button></form>
  <form><button id="search">Search</button><button formmethod="post" id="override">Save</button></form>
  <form method="dialog"><button id="close">Close</button></form>
  <form method="post" action="/open"><button id="bypassed">Chat</button></form>
  <form method="post"><button name="logout" id="out">Sign out</button></form>
  <a href="#a" id="link">Link</a><a href="#b" data-write id="delete">Delete</a>`;

const locked = (root) => [...root.querySelectorAll('[aria-disabled=true]')].map(({ id }) => id);

describe('<readonly-guard>', () => {
  it('disables what writes and nothing else, says why, and restores exactly', async () => {
    const { root, find, set, text } = await under(
      `<readonly-guard>${CONTROLS}</readonly-guard><button form="main" id="outer">Save</button>`,
    );
    const before = root.innerHTML;
    expect(find('readonly-guard').locked).to.equal(false);
    await set(DOWN);
    expect(locked(root)).to.deep.equal(['save', 'input', 'own', 'off', 'override', 'delete', 'outer']);
    expect(getComputedStyle(find('#save')).opacity).to.equal('0.5');
    expect(find('readonly-guard').locked).to.equal(true);
    expect(text()).to.include('Saving is off');
    await expect(root).to.be.accessible();
    await set();
    expect(root.innerHTML).to.equal(before);
    expect(text()).not.to.include('Saving is off');
    expect(document.adoptedStyleSheets).to.have.length(0);
  });

  it('lets a locked control do nothing, by mouse or by keyboard, while fields stay editable', async () => {
    const { root, find, calls } = await under(`<readonly-guard>${CONTROLS}</readonly-guard>`, DOWN);
    const heard = [];
    root.addEventListener('click', ({ target }) => heard.push(target.id));
    root.addEventListener('submit', (event) => (event.preventDefault(), heard.push('submit')));
    for (const id of ['save', 'delete', 'plain', 'search']) find(`#${id}`).click();
    find('[name=action]').focus();
    await sendKeys({ type: 'a b' });
    await sendKeys({ press: 'Enter' });
    find('#delete').focus();
    await sendKeys({ press: 'Enter' });
    expect(heard).to.deep.equal(['plain', 'search', 'submit']);
    expect(find('[name=action]').value).to.equal('a b');
    expect(calls).to.deep.equal(['refuse', 'refuse', 'refuse', 'refuse']);
  });

  it('disables the links that write, and leaves those that read, sign out or lead elsewhere', async () => {
    const writing = [
      'href="/issues/7" data-method="delete"',
      'href="/issues/7" data-turbo-method="PATCH"',
      'hx-delete="/issues/7"',
      'href="/post.php?post=7&action=trash&_wpnonce=1a"',
      'href="/course/mod.php?delete=7&sesskey=1a"',
      'href="/index.php?action=rollback&token=1a"',
      `href="/index.php?task=publish&${'a1'.repeat(16)}=1"`,
    ];
    const others = [
      'href="/issues?page=2" data-method="get"',
      'href="/admin?controller=orders&token=1a"',
      'href="/users/sign_out" data-method="delete"',
      'href="/session" data-turbo-method="delete"',
      'href="/wp-login.php?action=logout&_wpnonce=1a"',
      'href="/open?nonce=1a"',
      'href="/voir?annonce=12"',
      'href="https://elsewhere.test/?nonce=1a"',
    ];
    const links = [...writing, ...others].map((link, place) => `<a id="a${place}" ${link}>Link</a>`);
    const { root, find, calls } = await under(`<readonly-guard>${links.join('')}</readonly-guard>`, DOWN);
    expect(locked(root)).to.deep.equal(writing.map((_, place) => `a${place}`));
    root.addEventListener('click', () => calls.push('followed'));
    find('#a0').click();
    expect(calls).to.deep.equal(['refuse']);
  });

  it('disables whatever `writes` names, wherever it is', async () => {
    const { root, find, set, calls } = await under(
      '<readonly-guard writes=".danger"></readonly-guard><span class="danger" id="a"><b>Delete</b></span><a href="#b">Read</a>',
      DOWN,
    );
    find('b').click();
    expect([locked(root), calls]).to.deep.equal([['a'], ['refuse']]);
    await set();
    expect(locked(root)).to.deep.equal([]);
  });

  it("locks and stops a control that a frame's script has made", async () => {
    const { root, find, set, calls } = await under(
      '<readonly-guard writes=".danger"></readonly-guard><iframe></iframe>',
    );
    const control = find('iframe').contentDocument.createElement('span');
    root.append(Object.assign(control, { className: 'danger', id: 'a' }));
    await set(DOWN);
    control.click();
    expect([locked(root), calls]).to.deep.equal([['a'], ['refuse']]);
  });

  it('covers content that is added or changed later', async () => {
    const { root, find } = await under(
      '<readonly-guard><form><button id="a">A</button></form></readonly-guard>',
      DOWN,
    );
    find('readonly-guard').insertAdjacentHTML('beforeend', '<button data-write id="b">B</button>');
    find('form').method = 'post';
    await nextFrame();
    expect(locked(root)).to.deep.equal(['a', 'b']);
  });

  it('guards elements elsewhere, and keeps them while any guard does', async () => {
    const guard = '<readonly-guard for=".area"></readonly-guard>';
    const { root, find } = await under(
      `${guard}${guard}<p class="area"><button data-write id="a">A</button></p><button data-write>B</button>`,
      DOWN,
    );
    find('readonly-guard').remove();
    await nextFrame();
    expect(locked(root)).to.deep.equal(['a']);
    find('readonly-guard').remove();
    await nextFrame();
    expect(locked(root)).to.deep.equal([]);
  });

  it('restores a clone that was made while it was locked, as Turbo makes them', async () => {
    const { root, set } = await under(`<readonly-guard>${CONTROLS}</readonly-guard>`, DOWN);
    const snapshot = root.innerHTML;
    await set();
    root.innerHTML = snapshot;
    await nextFrame();
    expect(locked(root)).to.deep.equal([]);
  });

  it('gets through thousands of controls', async () => {
    const { root, set } = await under(
      `<readonly-guard><form method="post">${'<button>A</button>'.repeat(3000)}</form></readonly-guard>`,
      DOWN,
    );
    await until(() => locked(root).length === 3000);
    await set();
    await until(() => locked(root).length === 0);
    expect(root.querySelector('[data-offline-mode-locked]')).to.equal(null);
  });

  it('reports a selector that is not one, and still guards its content', async () => {
    const { root, find } = await under(
      '<readonly-guard><button data-write id="a">A</button></readonly-guard>',
      DOWN,
    );
    const errors = [];
    root.addEventListener('offline-mode-error', ({ attribute }) => errors.push(attribute));
    for (const name of ['for', 'writes']) find('readonly-guard').setAttribute(name, '##');
    await nextFrame();
    expect([errors, locked(root)]).to.deep.equal([['for', 'writes'], ['a']]);
  });

  const FORM = '<form method="post"><button>Save</button></form>';
  const RECIPE = '<readonly-guard for="body"></readonly-guard>';
  const BANNER = '<incident-banner dismissible></incident-banner>';
  for (const [page, markup, said] of [
    ['under a banner', BANNER + RECIPE + FORM, ['service is down']],
    ['on a page with no form', RECIPE, null],
    ['with no banner', RECIPE + FORM, ['Saving is off']],
    [
      "with the site's own notice",
      `${BANNER}<readonly-guard><b slot="notice">Use paper</b>${FORM}</readonly-guard>`,
      ['service is down', 'Use paper'],
    ],
  ]) {
    it(`says nothing twice ${page}`, async () => {
      const { text } = await under(markup, DOWN);
      expect(text().match(/service is down|Saving is off|Use paper/g)).to.deep.equal(said);
    });
  }

  it('speaks once the banner is dismissed', async () => {
    const { find, text } = await under(BANNER + RECIPE + FORM, DOWN);
    find('incident-banner').shadowRoot.querySelector('[part~=dismiss]').click();
    await until(() => text().includes('Saving is off'));
  });

  it('explains a copy, in Russian too', async () => {
    withTexts();
    const { root, text } = await under(
      '<readonly-guard lang="ru"><form method="post"></form></readonly-guard>',
      {
        readonly: true,
        savedAt: 1,
      },
    );
    expect(text()).to.include('Это сохранённая копия');
    await expect(root).to.be.accessible();
  });
});
