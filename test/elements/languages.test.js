import { expect, nextFrame } from '@open-wc/testing';
import { formatMoment, TRANSLATED } from '../../src/core/language.ts';
import { DOWN, NINE_TWELVE, under } from '../support/stand-in-provider.js';
import { until } from '../support/until.js';
import { withTexts } from './with-texts.js';

const COPY = { ...DOWN, savedAt: NINE_TWELVE };
const ELSEWHERE = { elsewhere: [{ status: 'unsent', urls: ['/a'], title: 'Plan' }] };
const banner = (lang, content = '', more = '') =>
  `<div lang="${lang}" ${more}><incident-banner>${content}</incident-banner></div>`;
const inside = (element, selector) => element.shadowRoot.querySelector(selector);
const directionOf = (element) => getComputedStyle(element).direction;

describe('the elements', () => {
  beforeEach(() => withTexts());

  for (const lang of TRANSLATED) {
    it(`speak ${lang} within 320 px, and leave no English and no placeholder`, async () => {
      const state = { ...COPY, ...ELSEWHERE, cause: 'detected', worker: 'active', probeAt: Date.now() + 3e6 };
      const { root, find, text } = await under(banner(lang, '', 'style="width: 320px"'), state);
      expect(text())
        .to.include('Plan')
        .and.not.match(/[{}]|is down|copy|Try now/);
      expect(inside(find('incident-banner'), '[part=banner]').lang.toLowerCase()).to.equal(lang);
      expect(root.firstChild.scrollWidth).to.equal(320);
    });
  }

  for (const [lang, sentence] of [
    ['ja', 'これは TIME に保存されたコピーです。'],
    ['tr_TR', 'Bu, TIME itibarıyla kaydedilmiş bir kopyadır.'],
    ['zh-TW', '這是 TIME 儲存的副本。'],
    ['!?', 'This is a saved copy from TIME.'],
  ]) {
    it(`put a time where "${lang}" has it`, async () => {
      const time = formatMoment(NINE_TWELVE, lang).replace(/\s/g, ' ');
      expect((await under(banner(lang), COPY)).text()).to.include(sentence.replace('TIME', time));
    });
  }

  it("put a slot's words before the time or the link in any language, also when it comes late", async () => {
    const { find, text } = await under(banner('ja', '<b slot="saved">From</b>'), { ...COPY, ...ELSEWHERE });
    expect(text()).to.include('From 09:12.').and.include('「Plan」').and.not.include('コピーです');
    find('incident-banner').insertAdjacentHTML('beforeend', '<b slot="elsewhere">See</b>');
    await until(() => text().endsWith('See Plan'));
  });

  for (const [what, markup, lang, direction] of [
    ['Arabic in a left-to-right page', banner('ar-EG'), 'ar', 'rtl'],
    ['English in a Hebrew page', banner('he', '', 'dir="rtl"'), 'en', 'ltr'],
    ['Hebrew by slots', banner('he', '<b slot="down">השירות מושבת.</b>', 'dir="rtl"'), 'en', 'rtl'],
  ]) {
    it(`lay out ${what} from its own side`, async () => {
      const box = inside((await under(markup, COPY)).find('incident-banner'), '[part=banner]');
      expect([box.lang, directionOf(box)]).to.deep.equal([lang, direction]);
    });
  }

  it("take a site's language text by text, as text, each with its own language and direction", async () => {
    withTexts({ he: { down: '<b>מושבת</b>', guardDown: 'אין שמירה' } });
    const { root, find, text } = await under(banner('he'), COPY);
    expect(text()).to.include('<b>מושבת</b> This is a saved copy');
    const lines = [...find('incident-banner').shadowRoot.querySelectorAll('p > bdi')];
    expect(lines.map((line) => `${line.lang} ${directionOf(line)}`)).to.deep.equal(['he rtl', 'en ltr']);
    root.innerHTML = '<readonly-guard lang="he"><form method="post"></form></readonly-guard>';
    await until(() => text() === 'אין שמירה');
    expect(directionOf(inside(find('readonly-guard'), 'p'))).to.equal('rtl');
  });

  it('say nothing while their texts are on the way, then English, and then the texts after all', async () => {
    let answer;
    withTexts({}, new Promise((resolve) => (answer = resolve)));
    const { find, text } = await under(banner('de-LU'), DOWN);
    expect([text(), find('incident-banner').matches(':state(shown)')]).to.deep.equal(['', false]);
    await until(() => text().includes('The service is down'));
    answer();
    await nextFrame();
    expect(text()).to.include('Der Dienst');
  });
});
