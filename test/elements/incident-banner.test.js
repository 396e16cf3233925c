import { expect, nextFrame } from '@open-wc/testing';
import { sendMouse, setViewport } from '@web/test-runner-commands';
import { engine } from '../support/journey.js';
import { DOWN, NINE_TWELVE, under } from '../support/stand-in-provider.js';
import { until } from '../support/until.js';
import { withTexts } from './with-texts.js';

const BANNER = '<incident-banner dismissible></incident-banner>';
const COPY = { savedAt: NINE_TWELVE, readonly: true };
const LONG = 'A line that is much too long to stand beside its label.';
const item = (state, label, value, more) => ({ state, entry: { label, value, kind: 'plain' }, ...more });
const CONFLICTS = ['Note', 'Title'].map((label) =>
  item('conflict', label, LONG, { theirs: 'Theirs', control: {} }),
);
const STATES = {
  declared: [
    { ...DOWN, message: 'Back soon', eta: NINE_TWELVE },
    /service is down.*Back soon Expected back: 09:12/,
    /Сервис недоступен/,
  ],
  detected: [
    { ...DOWN, ...COPY, cause: 'detected', probeAt: Date.now() + 3e6 },
    /service is down.*saved copy from 09:12. Next check in \d\d:\d\d Try now Load anyway/,
    /копия от 09:12.*Проверить/,
  ],
  'older than a change': [
    { ...DOWN, ...COPY, worker: 'active', changedAt: NINE_TWELVE + 1 },
    /from 09:12. It is older than your last change. Saved pages/,
    /старше вашего последнего изменения. Сохранённое/,
  ],
  'refused on a guess': [
    { ...DOWN, cause: 'detected', refusals: 1 },
    /not sent.*Send anyway/,
    /Всё равно отправить/,
  ],
  insisting: [
    { ...DOWN, cause: 'detected', readonly: false },
    /seems to be down, but you can try/,
    /можно попробовать/,
  ],
  offline: [{ ...DOWN, cause: 'offline' }, /You are offline/, /Нет подключения/],
  recovering: [
    { ...DOWN, phase: 'recovering', until: Date.now() + 3e6 },
    /coming back.*Reconnecting in \d\d:\d\d/,
    /Подключимся через/,
  ],
  back: [{ ...COPY, back: 'stale' }, /is back.*saved copy from 09:12.*Reload/, /снова работает.*Обновить/],
  'one page failed': [COPY, /could not be loaded.*Reload/, /Не удалось загрузить/],
  blocked: [{ ...DOWN, refusals: 1 }, /That change was not sent/, /Изменение не отправлено/],
  writable: [{ back: 'writable' }, /You can send/, /можно отправить/],
  unconfirmed: [
    { refusals: 1, outcome: 'unconfirmed' },
    /may have been saved.*Check before/,
    /Возможно, изменение/,
  ],
  arrived: [
    { ...DOWN, ...COPY, refusals: 1, outcome: 'arrived' },
    /went through.*older/,
    /сохранено.*старше/,
  ],
  'put back': [{ views: [{ restored: 'seen' }] }, /was put back.*Discard/, /возвращены в форму/],
  conflict: [
    { views: [{ items: CONFLICTS }] },
    /has changed.*Note · Your version A line.*In the form now Theirs Use mine/,
    /Ваша версия.*Взять мою/,
  ],
  offered: [
    { views: [{ offered: true, unconfirmed: true, hasForm: true, items: [item('free', 'Note', 'Late')] }] },
    /may have been saved.*Note Late Put back Discard/,
    /Вернуть в форму/,
  ],
  elsewhere: [
    { elsewhere: [{ status: 'unsent', urls: ['/a'], title: '<b>' }] },
    /not been sent.*kept at <b>/,
    /ждёт на странице/,
  ],
  'live updates stopped': [
    { stopped: true },
    /Live updates have stopped.*Reconnect/,
    /Автообновление остановлено/,
  ],
  'live updates refused': [
    { stopped: 'for good' },
    /Live updates have stopped. Reload/,
    /остановлено. Обновить/,
  ],
  leftovers: [
    {
      views: [
        {
          items: [
            item('no place', 'Note', 'Late'),
            item('no place', '', LONG),
            { state: 'no place', entry: { label: '', kind: 'html', value: '<b>Rich</b>' } },
            { state: 'again', entry: { label: 'Scan', kind: 'file', value: '' } },
          ],
        },
      ],
    },
    /Copy it.*Note Late.*Rich.*Attach again: Scan/,
    /Скопируйте/,
  ],
};

const setColorScheme = async (scheme) => (await engine.has('a dark theme')) && engine.setColorScheme(scheme);
const part = (banner, name) => banner.shadowRoot.querySelector(`[part~=${name}]`);

describe('<incident-banner>', () => {
  beforeEach(() => withTexts());
  afterEach(async () => {
    await setColorScheme('light');
    await setViewport({ width: 800, height: 600 });
    scrollTo(0, 0);
  });

  for (const [name, [state, english, russian]] of Object.entries(STATES)) {
    it(`says "${name}" in both languages, accessibly, and within 320 px`, async () => {
      for (const [lang, words, colorScheme] of [
        ['en', english, 'light'],
        ['ru-RU', russian, 'dark'],
      ]) {
        await setColorScheme(colorScheme);
        const { root, text } = await under(`<div lang="${lang}" style="width: 320px">${BANNER}</div>`, state);
        expect(text()).to.match(words);
        await expect(root).to.be.accessible();
        expect(root.firstChild.scrollWidth).to.equal(320);
      }
    });
  }

  it('takes no room when there is nothing to say, even in a grid', async () => {
    const { root, text } = await under(
      `<div style="display: grid; gap: 20px">${BANNER}<div style="height: 10px"></div></div>`,
    );
    expect([text(), root.offsetHeight]).to.deep.equal(['', 10]);
    await expect(root).to.be.accessible();
  });

  it("shows the operator's message as text, and the date of an older copy", async () => {
    const { text } = await under(BANNER, {
      ...DOWN,
      message: '<img src=x>',
      savedAt: new Date(2020, 2, 4, 9, 12).getTime(),
    });
    expect(text())
      .to.include('<img src=x>')
      .and.match(/March 4.*09:12/);
  });

  it('lets a slot replace a text, and shows it only in its state', async () => {
    const { text, set } = await under('<incident-banner><b slot="down">Till is down</b></incident-banner>');
    expect(text()).to.equal('');
    await set(DOWN);
    expect(text()).to.equal('Till is down');
  });

  it('is restyled by its parts and variables', async () => {
    const style = `<style>incident-banner { --offline-mode-background: rgb(1, 2, 3) }
      incident-banner::part(dismiss) { color: rgb(4, 5, 6) }</style>`;
    const banner = (await under(style + BANNER, DOWN)).find('incident-banner');
    expect(getComputedStyle(part(banner, 'banner')).backgroundColor).to.equal('rgb(1, 2, 3)');
    expect(getComputedStyle(part(banner, 'dismiss')).color).to.equal('rgb(4, 5, 6)');
  });

  it('is mirrored in a right-to-left language', async () => {
    const banner = (await under(`<div lang="ar">${BANNER}</div>`, DOWN)).find('incident-banner');
    const left = (name) => part(banner, name).getBoundingClientRect().left;
    expect(left('dismiss')).to.be.below(left('text'));
    expect(getComputedStyle(part(banner, 'banner')).borderRightWidth).to.equal('4px');
  });

  it('has its live region before it speaks, and keeps the focus and the old lines when one is added', async () => {
    const { find, set } = await under(BANNER);
    const banner = find('incident-banner');
    const region = banner.shadowRoot.querySelector('[role=status]');
    await set(DOWN);
    const [headline, dismiss] = [part(banner, 'text'), part(banner, 'dismiss')];
    dismiss.focus();
    await set({ ...DOWN, ...COPY, cause: 'detected' });
    expect([region.contains(headline), banner.shadowRoot.activeElement === dismiss]).to.deep.equal([
      true,
      true,
    ]);
  });

  it('counts down without touching its live region', async () => {
    const { find } = await under(BANNER, {
      ...DOWN,
      ...COPY,
      phase: 'recovering',
      until: Date.now() + 60_000,
    });
    const banner = find('incident-banner');
    const changes = [];
    const everything = { subtree: true, childList: true, characterData: true, attributes: true };
    new MutationObserver((records) => changes.push(...records)).observe(
      banner.shadowRoot.querySelector('[role=status]'),
      everything,
    );
    await until(() => /0:5[0-8]/.test(part(banner, 'countdown').textContent));
    expect(changes).to.deep.equal([]);
  });

  it('stays dismissed until there is something new', async () => {
    const { find, text, set } = await under(BANNER, DOWN);
    part(find('incident-banner'), 'dismiss').click();
    await set(DOWN);
    expect(text()).to.equal('');
    await set({ ...DOWN, refusals: 1 });
    expect(text()).to.include('not sent');
  });

  it('checks on Try now, and reloads only on Reload', async () => {
    const { find, set, calls } = await under(BANNER, { ...DOWN, cause: 'detected' });
    part(find('incident-banner'), 'retry').click();
    await set({ ...COPY, back: 'stale' });
    expect(calls).to.deep.equal(['check']);
    part(find('incident-banner'), 'reload').click();
    expect(calls).to.deep.equal(['check', 'reload']);
  });

  it('says each thing once for several drafts, and repeats a slot where it is needed twice', async () => {
    const views = [
      { restored: 'seen', unconfirmed: true, items: CONFLICTS },
      { restored: 'seen', unconfirmed: true },
    ];
    const markup = '<incident-banner><b slot="choose">Take</b></incident-banner>';
    const { text, find, calls } = await under(markup, { refusals: 1, outcome: 'unconfirmed', views });
    expect(text().match(/may have been saved|was put back|Take/g)).to.deep.equal([
      'may have been saved',
      'was put back',
      'Take',
      'Take',
    ]);
    [...find('incident-banner').shadowRoot.querySelectorAll('[part~=choose]')].at(-1).click();
    expect(calls).to.deep.equal(['mine Title']);
  });

  describe('can be seen and used', () => {
    const PLAIN = '<incident-banner></incident-banner>';
    const DETECTED = { ...DOWN, cause: 'detected' };
    const TALL = '<div style="height: 3000px"></div>';
    const isHit = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
    };
    async function expectUsable(banner, calls) {
      const place = () => JSON.stringify(part(banner, 'retry').getBoundingClientRect());
      // It takes a frame or two to settle, and a real click lands on what has been painted.
      await until(async () => {
        const before = isHit(part(banner, 'retry')) && isHit(part(banner, 'text')) && place();
        for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
        return before === place();
      });
      const { x, y } = part(banner, 'retry').getBoundingClientRect();
      await sendMouse({ type: 'click', position: [Math.round(x + 9), Math.round(y + 9)] });
      await until(() => calls.includes('check'));
    }

    const looks = {
      plain: '',
      'not a whole number of pixels high': 'incident-banner::part(banner) { padding-top: 10.5px }',
      'padded by the site': 'incident-banner { padding: 20px }',
    };
    for (const [look, style] of Object.entries(looks)) {
      it(`when the person has scrolled away, and the page does not move for one that is ${look}`, async () => {
        const { find, calls } = await under(`${PLAIN}${TALL}<style>${style}</style>`, DETECTED);
        const place = () => find('div').getBoundingClientRect().top;
        const before = place();
        scrollTo(0, 2000);
        await until(() => find('incident-banner').matches(':state(docked)'));
        await expectUsable(find('incident-banner'), calls);
        expect(place()).to.be.closeTo(before - 2000, 0.1);
        expect(scrollY).to.equal(2000);
        scrollTo(0, 0);
        await until(() => !find('incident-banner').matches(':state(docked)'));
      });
    }

    it('and does not scroll the page for a focused field that is fixed in its place', async () => {
      const { find, set } = await under(
        `<header style="position: fixed; inset: 0 0 auto">${PLAIN}<input></header>${TALL}`,
      );
      scrollTo(0, 1000);
      find('input').focus();
      await set(DETECTED);
      expect([find('incident-banner').matches(':state(shown)'), scrollY]).to.deep.equal([true, 1000]);
    });

    /** The window cannot scroll, so whatever the banner pushes down can be brought back only by the pane. */
    async function focusInPane(content, scrollTop) {
      const { find, set } = await under(
        `<div style="position: fixed; inset: 0; display: flex; flex-direction: column">
          ${PLAIN}<main style="overflow: auto">${content}</main></div>`,
      );
      find('#focus').focus({ preventScroll: true });
      find('main').scrollTop = scrollTop;
      await set(DETECTED);
      return { pane: find('main'), box: find('#focus').getBoundingClientRect() };
    }

    for (const control of ['<textarea id="focus"></textarea>', '<div id="focus" tabindex="0"></div>']) {
      const sized = (height) => `${control}<style>#focus { display: block; height: ${height}px }</style>`;
      const name = control.includes('textarea') ? 'field' : 'region';

      it(`and does not scroll back to a focused ${name} that the person has half left`, async () => {
        const { pane } = await focusInPane(sized(400) + TALL, 250);
        expect(pane.scrollTop).to.equal(250);
      });

      for (const [shown, height] of Object.entries({ whole: 100, 'in part': 400 })) {
        it(`and does not push out of sight a focused ${name} that was shown ${shown}`, async () => {
          const top = shown === 'whole' ? 490 : 580;
          const { box } = await focusInPane(`<div style="height: ${top}px"></div>${sized(height)}${TALL}`, 0);
          expect(box.bottom).to.be.at.most(innerHeight + 1);
        });
      }
    }

    it('and goes back into the page when asked, until it has something new to say', async () => {
      const { find, set } = await under(PLAIN + TALL, DOWN);
      const banner = find('incident-banner');
      scrollTo(0, 2000);
      (await until(() => part(banner, 'dismiss'))).click();
      expect(banner.matches(':state(shown):not(:state(docked))')).to.equal(true);
      await set({ ...DOWN, refusals: 1 });
      expect(isHit(part(banner, 'text'))).to.equal(true);
    });

    it('over a full-screen application, even from inside a transformed box', async () => {
      const application =
        '<div style="position: fixed; inset: 0; z-index: 2147483647; background: white"></div>';
      const { find, calls } = await under(
        `<div style="transform: scale(1)">${PLAIN}</div>${application}`,
        DETECTED,
      );
      await expectUsable(find('incident-banner'), calls);
    });

    const ends = { closes: (dialog) => dialog.close(), 'is removed': (dialog) => dialog.remove() };
    for (const [end, close] of Object.entries(ends)) {
      it(`over a modal dialog, and is back in its place when that ${end}`, async () => {
        const { root, find, calls } = await under(
          `${PLAIN}<dialog style="transform: scale(1)"><input aria-label="A"></dialog>`,
          DETECTED,
        );
        const [banner, dialog] = [find('incident-banner'), find('dialog')];
        dialog.onclick = () => dialog.close();
        dialog.showModal();
        await expectUsable(banner, calls);
        expect(dialog.open).to.equal(true);
        close(dialog);
        await until(
          () =>
            root.firstChild === banner && !banner.matches(':state(docked)') && isHit(part(banner, 'text')),
        );
      });
    }

    it("over a component's own dialog", async () => {
      const { find, set, calls } = await under(`${PLAIN}<p><input aria-label="A"></p>`);
      const banner = find('incident-banner');
      const shadow = Object.assign(find('p').attachShadow({ mode: 'open' }), {
        innerHTML: '<dialog><slot></slot></dialog>',
      });
      shadow.firstChild.showModal();
      find('input').focus();
      await set(DETECTED);
      await expectUsable(banner, calls);
    });

    for (const position of ['inline', 'top', 'bottom']) {
      for (const top of [10, 540]) {
        it(`at 360 px and ${position}, and neither moves nor covers a field at ${top} px that is being typed in`, async () => {
          await setViewport({ width: 360, height: 600 });
          const markup = `<incident-banner lang="ru" position="${position}"></incident-banner>
            <div style="height: ${top}px"></div><input aria-label="A">${TALL}`;
          const { find, set } = await under(markup);
          find('input').focus();
          const before = find('input').getBoundingClientRect().top;
          await set({ ...DETECTED, ...COPY });
          await nextFrame();
          expect(find('input').getBoundingClientRect().top).to.be.closeTo(before, 1);
          expect([isHit(find('input')), isHit(part(find('incident-banner'), 'text'))]).to.deep.equal([
            true,
            true,
          ]);
        });
      }
    }
  });

  for (const edge of ['top', 'bottom']) {
    const filler = '<div style="height: 2000px"></div>';
    const around = (markup) => (edge === 'top' ? markup + filler : filler + markup);
    const layouts = {
      'in the flow': around('<a id="out" href="#">Sign out</a>'),
      'in a fixed bar': around(
        `<div style="position: fixed; ${edge}: 0; inset-inline: 0; height: 50px"><a id="out" href="#">Sign out</a></div>`,
      ),
      'in a sticky bar': around(
        `<div style="position: sticky; ${edge}: 0; height: 50px"><a id="out" href="#">Sign out</a></div>`,
      ),
      'in a corner': around(
        `<button id="out" style="position: fixed; ${edge}: 8px; right: 8px">Out</button>`,
      ),
      'in a full-height sidebar': around(
        `<div style="position: fixed; inset: 0 0 0 auto; display: grid">${`<button id="out">Out</button>`.repeat(20)}</div>`,
      ),
    };
    it(`at the ${edge} of a layout with no free place is in sight, and can be sent away`, async () => {
      const buttons = '<button id="out">Out</button>'.repeat(20);
      const { root } = await under(
        `<div style="position: fixed; inset: 0; display: grid">${buttons}</div><incident-banner position="${edge}"></incident-banner>`,
        DOWN,
      );
      (await until(() => part(root.lastElementChild, 'dismiss'))).click();
      expect(root.lastElementChild.matches(':state(docked)')).to.equal(false);
    });

    for (const [where, layout] of Object.entries(layouts)) {
      it(`at the ${edge} hides no control ${where}`, async () => {
        const { root, set } = await under(
          `${layout}<incident-banner position="${edge}"></incident-banner>`,
          DOWN,
        );
        for (const scroll of where === 'in the flow' ? [edge === 'top' ? 0 : 9999] : [0, 700, 9999]) {
          scrollTo(0, scroll);
          await nextFrame();
          await nextFrame();
          for (const control of root.querySelectorAll('#out')) {
            const { x, y, width, height } = control.getBoundingClientRect();
            expect(document.elementFromPoint(x + width / 2, y + height / 2) === control).to.equal(true);
          }
        }
        expect(root.lastElementChild.matches(':state(docked)')).to.equal(true);
        await set();
        expect(document.adoptedStyleSheets).to.have.length(0);
      });
    }
  }
});
