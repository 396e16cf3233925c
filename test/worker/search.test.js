import { expect } from '@esm-bundle/chai';
import { composed } from '../../src/worker/platform/composed.ts';
import { visibleText } from '../../src/worker/platform/visible-text.ts';
import { rank } from '../../src/worker/search/rank.ts';
import { fc, forAll } from '../support/property.js';

describe("a page's words", () => {
  for (const [name, markup, text] of [
    ['are one line a block', '<h1>A</h1><p>b\n  c<p>d<br>e', 'A\nb c\nd\ne'],
    ['stay whole through formatting', '<p>Un<b>believ</b>able <a href=/>Ann</a>’s', 'Unbelievable Ann’s'],
    [
      'are apart in cells and neighbouring links',
      '<tr><td>1<td>2<tr><td><a>Mon</a><a>Tue</a>',
      '1 2\nMon Tue',
    ],
    [
      'have their references read',
      'Caf&eacute; &amp;lt; &#1071;&#x44F; a&nbsp;b &nope; &#99999999;',
      'Café &lt; Яя a b &nope; \u{10ffff}',
    ],
    ['leave out code', '<title>T</title><script>if (a<b) "</p><p>x"</script><style>p{}</style>y', 'y'],
    ['leave out comments', '<!doctype html><!-- <p>x -->y<?z>', 'y'],
    ['leave out attributes', '<p title="a > b" data-x=\'<i>\' class=c>y', 'y'],
    [
      'leave out what is hidden',
      '<div hidden><div>x</div>x</div>y<p style="display: none;">x</p><template><p>x</template>z',
      'y\nz',
    ],
    [
      'are not hidden by a class or by ARIA',
      '<p class="a hidden b">x<p aria-hidden=true>y<p style="border:none">z',
      'x\ny\nz',
    ],
    ['go on after a hidden item with no end tag', '<ul><li hidden>x<li>y<li hidden>x</ul>z', 'y\nz'],
    ['go on after an icon', '<svg/>a <svg><text>x</text></svg> b<img hidden> c', 'a b c'],
    [
      'go on after a large drawing',
      `<svg><title/>${'<path/>'.repeat(200)}</svg>a<div hidden>${'<i>'.repeat(200)}</div>b`,
      'a\nb',
    ],
    ['go on after a hidden item with a paragraph', '<ul><li hidden><p>x<ul><li>x</ul><li>y</ul>', 'y'],
    ['leave out choices', '<label>Who <select><option>x<option>x</select></label>', 'Who'],
    [
      'include what fields show',
      '<input value="555 01"><input type=password value=x><input type=HIDDEN value=x><textarea><b></textarea>',
      '555 01\n<b>',
    ],
    ['survive a stray sign', 'a < b </nothing> c', 'a < b\nc'],
  ]) {
    it(name, () => expect(visibleText(markup)).to.equal(text));
  }

  it('are those that a browser finds, for any text', () => {
    forAll(fc.array(fc.string({ unit: 'grapheme' })), (texts) => {
      const list = document.createElement('ul');
      for (const textContent of texts)
        list.append(Object.assign(document.createElement('li'), { textContent, title: textContent }));
      const lines = texts.map((text) => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
      expect(visibleText(list.outerHTML)).to.equal(lines.join('\n'));
    });
  });

  for (const part of ['<', '<a ', '<a b="', '<div>', '</p>', '<!--', '&#', '<script>', ' ']) {
    it(`are read from a megabyte of ${JSON.stringify(part)}`, () => {
      expect(visibleText(`Start<p>${part.repeat(1e6 / part.length)}`)).to.match(/^Start/);
    });
  }
});

const page = (text, title = '', address = '') => ({ title, address, text: composed(text) });
const titles = (pages, words) => rank(pages, words).map(({ page }) => page.title);

describe('a search', () => {
  for (const [words, text, found] of [
    ['PRINTER jam', 'The jammed printer', true],
    ['printer toner', 'The jammed printer', false],
    ['rint', 'Printer', true],
    ['cafe', 'CAFÉ', true],
    ['café', 'cafe', true],
    ['cafes', 'cafe\u0301s', true],
    ['strasse', 'Straße', true],
    ['STRAßE', 'Strasse', true],
    ['stras', 'Straße', true],
    ['lodz', 'Łódź', true],
    ['isik', 'IŞIK ışık', true],
    ['οδος', 'ΟΔΌΣ', true],
    ['елк', 'ЁЛКА', true],
    ['замок', 'за\u0301мок', true],
    ['ключ', 'Замок', false],
    ['予約', '明日の予約を確認', true],
    ['バス', 'パスワード', false],
    ['김민', '김민수', true],
    ['ａｂ１', 'AB1', true],
    ['كتب', 'كَتَبَ', true],
    ['5550142', '+1 (555) 01-42', true],
    ['555-01-42', '15550142', true],
    ['+1 (555) 014', '1-555-0142', true],
    ['5550143', '555 0142 3', false],
    ["o'brien", 'O’Brien', true],
    ['"#37",', 'Ticket 37', true],
    ['№123', 'Заказ № 123', true],
    ['acme™ 20℃ ½ ㈱山田 ｶﾞｽ ①', 'Acme™ 20℃ ½ ㈱山田 ｶﾞｽ ①', true],
    ['0555123', '٠٥٥٥ ١٢٣', true],
    ['c++', 'C and D', false],
    ['a.c [x] \\ ^', 'a.c [x] \\ ^', true],
    ['a.c', 'abc', false],
    ['🙂', 'Fine 🙂', true],
    ['🙂', 'Fine 🙁', false],
  ]) {
    it(`for ${words} ${found ? 'finds' : 'does not find'} ${text}`, () => {
      expect(rank([page(text)], words)).to.have.length(Number(found));
    });
  }

  it('finds any part of any text', () => {
    forAll(
      fc.array(fc.string({ unit: fc.constantFrom(...'aAéßяЁй語ア1-.(’İ№½ｶ') }), { minLength: 1 }),
      fc.nat(),
      (words, cut) => {
        const query = words.map((word) => word.slice(cut % (word.length + 1))).join(' ');
        expect(rank([page(words.join(' '))], query)).to.have.length(1);
      },
    );
  });

  it('takes each word from the title, the address or the text', () => {
    expect(
      titles([page('gamma', 'Alpha', '/beta'), page('gamma', 'Other', '/beta')], 'alpha beta gamma'),
    ).to.deep.equal(['Alpha']);
  });

  it('puts a title before a text, and a whole word before a part', () => {
    const pages = [
      page('a planning day', 'Part'),
      page('call Anna', 'Start'),
      page('ask Ann', 'Whole'),
      page('', 'Ann'),
    ];
    expect(titles(pages, 'ann')).to.deep.equal(['Ann', 'Whole', 'Start', 'Part']);
  });

  it('is not drowned by a menu, however often that has the word', () => {
    const menu = 'Home\nInvoices\nNew invoice\nOverdue invoices\n';
    const pages = Array.from({ length: 30 }, (_, n) => page(`${menu}Ticket ${n}`, `${n}`));
    const [first] = rank([...pages, page(`${menu}The invoicer is stuck`, 'Stuck')], 'invoice');
    expect([first.page.title, first.excerpt]).to.deep.equal(['Stuck', 'The invoicer is stuck']);
  });

  it('quotes the line that has most of the words, cut between words', () => {
    const filler = 'lorem ipsum '.repeat(30);
    const [{ excerpt }] = rank([page(`Printer\n${filler}the printer jams ${filler}\nEnd`)], 'printer jams');
    expect(excerpt).to.match(/^…(lorem |ipsum )+the printer jams( lorem| ipsum)+…$/);
  });
});
