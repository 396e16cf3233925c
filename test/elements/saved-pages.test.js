import { expect, fixture, nextFrame } from '@open-wc/testing';
import { SavedPages } from '../../src/elements/saved-pages/saved-pages.ts';
import { engine } from '../support/journey.js';
import { until } from '../support/until.js';
import { visibleText } from '../support/visible-text.js';
import { withTexts } from './with-texts.js';

customElements.define('saved-pages', SavedPages);

const savedAt = new Date().setHours(9, 12);
const result = (path, title, excerpt = '') => ({ url: location.origin + path, title, savedAt, excerpt });
const many = (count) => Array.from({ length: count }, (_, n) => result(`/${n}`, `Page ${n}`));

/** The element beside a provider that answers with `search`. */
async function listing(search, { lang = 'en', content = '' } = {}) {
  const root = await fixture(
    `<div lang="${lang}" style="width: 320px; background: Canvas; color-scheme: light dark; color: CanvasText"></div>`,
  );
  root.append(Object.assign(document.createElement('offline-mode-provider'), { search }));
  root.insertAdjacentHTML('beforeend', `<saved-pages>${content}</saved-pages>`);
  const element = root.lastElementChild;
  const settled = async () => (await nextFrame(), until(() => !element.matches(':state(busy)')));
  const find = (selector) => element.shadowRoot.querySelector(selector);
  function type(value) {
    Object.assign(find('input'), { value }).dispatchEvent(
      new InputEvent('input', { bubbles: true, composed: true }),
    );
    return settled();
  }
  await settled();
  return { root, element, find, type, text: () => visibleText(element) };
}

const setColorScheme = async (scheme) => (await engine.has('a dark theme')) && engine.setColorScheme(scheme);

describe('<saved-pages>', () => {
  beforeEach(() => withTexts());
  afterEach(() => setColorScheme('light'));

  const found = [
    result(`/${'long'.repeat(30)}?q=%D1%8F+b`, 'Tickets', 'It <b>jams</b>'),
    result('/untitled', ''),
  ];
  for (const [name, results, words, english, russian] of [
    ['nothing saved', [], '', /No pages are saved/, /нет сохранённых/],
    ['nothing found', [], 'x', /No saved page has all/, /нет всех этих слов/],
    [
      'results',
      found,
      'x',
      /Found: 2 Tickets 09:12 \/long.*\?q=я b It <b>jams<\/b> \/untitled 09:12$/,
      /Найдено: 2/,
    ],
    ['a long list', many(31), '', /Page 29 .*Show more$/, /Показать ещё/],
  ]) {
    it(`shows ${name} in both languages, accessibly, and within 320 px`, async () => {
      for (const [lang, expected, scheme] of [
        ['en', english, 'light'],
        ['ru', russian, 'dark'],
      ]) {
        await setColorScheme(scheme);
        const { root, type, text } = await listing(async () => results, { lang });
        await type(words);
        expect(text()).to.match(expected);
        await expect(root).to.be.accessible();
        expect(root.scrollWidth).to.equal(320);
        root.remove();
      }
    });
  }

  it('asks one question at a time, and ends on the last words', async () => {
    const asked = [];
    const { type, text } = await listing(async (words) => (asked.push(words), [result('/', `For ${words}`)]));
    await Promise.all(['a', 'ab', 'abc'].map(type));
    expect([asked, text()]).to.deep.equal([['', 'a', 'abc'], 'Search saved pages Found: 1 For abc 09:12 /']);
  });

  it("lengthens the list, moves the focus to what is new, and takes the site's words", async () => {
    const { element, find } = await listing(async () => many(45), { content: '<i slot="more">Further</i>' });
    expect(visibleText(find('button'))).to.equal('Further');
    find('button').click();
    await until(() => element.shadowRoot.activeElement?.text === 'Page 30');
    expect([find('ul').children.length, find('button')]).to.deep.equal([45, null]);
  });
});
