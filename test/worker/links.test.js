import { expect } from '@esm-bundle/chai';
import { HOUR } from '../../src/core/time.ts';
import { findLinks } from '../../src/page/links/find-links.ts';
import { ageOf } from '../../src/worker/copies/schema.ts';
import { fileNameOf } from '../../src/worker/platform/responses.ts';
import {
  firstLevel,
  followable,
  NO_LINKS,
  secondLevel,
  wantedOf,
  withSeen,
} from '../../src/worker/preload/link-list.ts';
import { fc, forAll } from '../support/property.js';

const { origin } = location;
const SETTINGS = { scope: `${origin}/app/`, bypass: ['/app/live*'], logout: ['/app/bye'] };

describe('preload-links', () => {
  const followed = (markup, selector = 'a') => {
    const page = new DOMParser().parseFromString(markup, 'text/html');
    const urls = followable(findLinks(page, `${origin}/app/list`, selector), SETTINGS);
    return urls.map((url) => url.slice(SETTINGS.scope.length));
  };

  for (const href of [
    '7',
    '7?page=2',
    'files/send-list.pdf',
    'wiki/How-to-delete-a-user',
    'files/1?token=abc',
    '7/edit',
    'files/5/login-error.png',
    'wiki/sso-setup',
    'tickets/42-callback-request',
    'blog/remove-stains',
    'archive/2026',
    '7/close-the-door-behind-you',
    'list?status=closed&set_filter=1',
  ]) {
    it(`follows ${href}`, () => expect(followed(`<a href="${href}">`)).to.deep.equal([href]));
  }

  for (const link of [
    'href="https://elsewhere.test/app/7"',
    'href="/outside"',
    'href="#top"',
    'href="mailto:a@b.test"',
    `href="blob:${origin}/app/7"`,
    'href="live/7"',
    'href="logout"',
    'href="bye"',
    'href="login"',
    'href="users/7/impersonate"',
    'href="7?_wpnonce=abc"',
    'href="7/delete"',
    'href="delete.php?id=7"',
    'href="7?action=removeItem"',
    'href="7?trash=1"',
    ...['?_switch_user=bob', '?impersonate=5', '?task=article.delete', '?action=bulk_delete'].map(
      (query) => `href="7${query}"`,
    ),
    ...[
      'item_delete.php',
      'delete_all_items',
      '5/cancel',
      '5/mark-read',
      'approve/5',
      'post.php?post=5&action=edit',
      'post-new.php',
      'cart/add/5',
      'unsubscribe',
    ].map((path) => `href="${path}"`),
    'href="7" contenteditable',
    'href="7" data-method="delete"',
    'href="session" data-turbo-method="DELETE"',
    'href="7" hx-post="7"',
    'href="7" data-write',
    'href="7" data-confirm="Sure?"',
    'href="7" onclick="return confirm(1)"',
    'href="7" class="named"',
  ]) {
    it(`does not follow ${link}`, () => {
      const guards =
        '<readonly-guard writes="[["></readonly-guard><readonly-guard writes=".named"></readonly-guard>';
      expect(followed(`${guards}<a ${link}></a><a href="8"></a>`)).to.deep.equal(['8']);
    });
  }

  it('takes each address once, from a link or from what is inside one, and 500 at most', () => {
    expect(
      followed('<a href="7#a"><b></b></a><a href=" 7"><b></b></a><a href=8></a><b></b>', 'b'),
    ).to.deep.equal(['7']);
    expect(followed(Array.from({ length: 600 }, (_, n) => `<a href=${n}></a>`).join(''))).to.have.length(500);
  });

  const urls = (targets) => targets.map(({ url }) => url).join(' ');

  it("adds links up, the latest page's first, and forgets them after a day", () => {
    const list = withSeen(withSeen(NO_LINKS, ['a', 'b'], 'a', HOUR), ['c', 'b'], 'a', 2 * HOUR);
    expect([3, 25.5, 27].map((hours) => urls(wantedOf(list, 'a', hours * HOUR)))).to.deep.equal([
      'c b a',
      'c b',
      '',
    ]);
  });

  it('fetches a link once, and renews it only while the site still has its selector', () => {
    const list = withSeen(withSeen(NO_LINKS, ['a'], '.old', HOUR), ['b'], '.new', HOUR);
    const served = { ...list, servedAt: 2 * HOUR };
    const wanted = [
      [list, '.new'],
      [served, '.new'],
      [served, undefined],
    ].map(([given, selector]) => urls(wantedOf(given, selector, 3 * HOUR)));
    expect(wanted).to.deep.equal(['b a', 'b', '']);
  });

  it('goes one level further, to what is new there, within its caps and below the first level', () => {
    const some = fc.uniqueArray(fc.nat(2000).map(String), { maxLength: 400, size: 'max' });
    forAll(fc.array(some, { maxLength: 4 }), some, (pages, further) => {
      const list = pages.reduce((earlier, page, hour) => withSeen(earlier, page, 'a', hour * HOUR), NO_LINKS);
      for (const link of list.links.slice(0, 3)) link.further = { urls: further };
      const [first, second] = [firstLevel(list.links), secondLevel(list.links)];
      expect(Math.max(first.length, second.length)).to.be.at.most(500);
      expect(new Set([...first, ...second].map(({ url }) => url)).size).to.equal(
        first.length + second.length,
      );
      expect(first.every(({ priority }) => priority > (second[0]?.priority ?? -Infinity))).to.equal(true);
    });
  });

  for (const [name, source, previous, rank] of [
    ['a linked page goes first', { preloaded: true, linkPriority: 5 }, undefined, [-1, 5]],
    ['one that was opened keeps its place', { preloaded: true, linkPriority: 5 }, { rank: [0, 7] }, [0, 7]],
    ['opening a linked page gives it one', {}, { rank: [-1, 5] }, [0, 99 * HOUR]],
    ['a listed page goes last', { preloaded: true }, { rank: [-1, 5] }, [1, 99 * HOUR]],
  ]) {
    it(`when room is short, ${name}`, () =>
      expect(ageOf(99 * HOUR, source, previous).rank).to.deep.equal(rank));
  }
});

describe("a file's name", () => {
  for (const [disposition, name] of [
    ['', 'a+b c.pdf'],
    ['inline', 'a+b c.pdf'],
    ['attachment; filename=plan.pdf; size=1', 'plan.pdf'],
    ['attachment; filename="R&D; \\"new\\" 100%.pdf"', 'R&D; "new" 100%.pdf'],
    ['attachment; filename="?.pdf"; filename*=UTF-8\'\'%D0%AF.pdf', 'Я.pdf'],
    ['attachment; filename="\xd0\xaf.pdf"', 'Я.pdf'],
  ]) {
    it(`is ${name} for "${disposition}"`, () => {
      const headers = new Headers({ 'content-disposition': disposition });
      expect(fileNameOf(headers, `${origin}/files/a+b%20c.pdf?v=1`)).to.equal(name);
    });
  }
});
