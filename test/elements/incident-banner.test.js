import { expect, nextFrame } from '@open-wc/testing';
import { setViewport } from '@web/test-runner-commands';
import { engine } from '../support/journey.js';
import { DOWN, NINE_TWELVE, under } from '../support/stand-in-provider.js';
import { until } from '../support/until.js';

const BANNER = '<incident-banner dismissible></incident-banner>';
const COPY = { savedAt: NINE_TWELVE, readonly: true };
const STATES = {
  declared: [
    { ...DOWN, message: 'Back soon', eta: NINE_TWELVE },
    /service is down.*Back soon Expected back: 09:12/,
    /Сервис недоступен/,
  ],
  detected: [
    { ...DOWN, ...COPY, cause: 'detected' },
    /service is down.*saved copy from 09:12.*Try now/,
    /копия от 09:12.*Проверить/,
  ],
  offline: [{ ...DOWN, cause: 'offline' }, /You are offline/, /Нет подключения/],
  recovering: [
    { ...DOWN, phase: 'recovering', until: Date.now() + 3e6 },
    /coming back.*Reconnecting in \d\d:\d\d/,
    /Подключимся через/,
  ],
  back: [{ ...COPY, back: true }, /is back.*saved copy from 09:12.*Reload/, /снова работает.*Обновить/],
  'one page failed': [COPY, /could not be loaded.*Reload/, /Не удалось загрузить/],
  blocked: [{ ...DOWN, refusals: 1 }, /That change was not sent/, /Изменение не отправлено/],
  'put back': [{ putBack: true }, /was put back/, /возвращены в форму/],
  'live updates stopped': [
    { stopped: true },
    /Live updates have stopped.*Reconnect/,
    /Автообновление остановлено/,
  ],
  leftovers: [
    {
      leftovers: [
        { label: 'Note', value: 'Late' },
        { label: '', value: 'x' },
      ],
    },
    /Copy it.*Note Late/,
    /Скопируйте/,
  ],
};

const setColorScheme = async (scheme) => (await engine.has('a dark theme')) && engine.setColorScheme(scheme);
const part = (banner, name) => banner.shadowRoot.querySelector(`[part~=${name}]`);

describe('<incident-banner>', () => {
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

  it('is mirrored in a right-to-left page', async () => {
    const banner = (await under(`<div dir="rtl">${BANNER}</div>`, DOWN)).find('incident-banner');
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
    await set({ ...COPY, back: true });
    expect(calls).to.deep.equal(['check']);
    part(find('incident-banner'), 'reload').click();
    expect(calls).to.deep.equal(['check', 'reload']);
  });

  it('comes into view when a change is refused far below it', async () => {
    const { find, set } = await under(`${BANNER}<div style="height: 3000px"></div>`, DOWN);
    scrollTo(0, 2000);
    await set({ ...DOWN, refusals: 1 });
    expect(find('incident-banner').getBoundingClientRect().top).to.equal(0);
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
      'in a layout with no free place': around(
        `<div style="position: fixed; inset: 0; display: grid">${`<button id="out">Out</button>`.repeat(20)}</div>`,
      ),
      'in a full-height sidebar': around(
        `<div style="position: fixed; inset: 0 0 0 auto; display: grid">${`<button id="out">Out</button>`.repeat(20)}</div>`,
      ),
    };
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
        expect(root.lastElementChild.matches(':state(docked)')).to.equal(!where.includes('no free place'));
        await set();
        expect(document.adoptedStyleSheets).to.have.length(0);
      });
    }
  }
});
