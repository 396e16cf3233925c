import { expect } from '@esm-bundle/chai';
import { fits, matchesUrl } from '../../src/core/patterns.ts';
import { urlKey } from '../../src/core/url-key.ts';
import { fc, forAll } from '../support/property.js';

const at = (path) => new URL(path, 'https://site.test');
const key = (path, ignored = ['utm_*']) => urlKey(at(path).href, ignored);

describe('a pattern', () => {
  it('agrees with the regular expression that it stands for', () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
    forAll(text('a', 'b', '*'), text('a', 'b'), (pattern, path) => {
      expect(fits(pattern, path)).to.equal(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(path));
    });
  });

  it('matches path plus query, and takes other characters literally', () => {
    expect(matchesUrl(['/a?x=*'], at('/a?x=1'))).to.equal(true);
    expect(matchesUrl(['/a'], at('/a?x=1'))).to.equal(true);
    expect(matchesUrl(['/a?x=*', '/.'], at('/a'))).to.equal(false);
  });
});

describe("a URL's key", () => {
  for (const [one, other] of [
    ['/a?x=1&y=2', '/a?y=2&x=1#part'],
    ['/a?q=a+b', '/a?q=a%20b&utm_source=mail'],
    ['/%7ea?q=%d1%8f', '/~a?q=я'],
    ['/a?f[x]=a,b', '/a?f%5Bx%5D=a%2Cb'],
    ['/a', '/a?&'],
  ]) {
    it(`is the same for ${one} and ${other}`, () => expect(key(one)).to.equal(key(other)));
  }

  for (const [one, other] of [
    ['/a?x=1&x=2', '/a?x=2&x=1'],
    ['/a?q=a%2Bb', '/a?q=a+b'],
    ['/a?q=%E0', '/a?q=%E1'],
    ['/a?x', '/a?x='],
    ['/a%2Fb', '/a/b'],
    ['/a', '/a/'],
    ['/a?x=1%26y=2', '/a?x=1&y=2'],
    ['/a?q=%%34%31', '/a?q=%41'],
  ]) {
    it(`differs for ${one} and ${other}`, () => expect(key(one)).not.to.equal(key(other)));
  }

  it('reads as the same parameters, and is its own key', () => {
    const unit = fc.constantFrom(...'ab1=&+%4,;/[ я', '%26', '%2b', '%41');
    const read = (href) => {
      const { searchParams } = new URL(href);
      searchParams.sort();
      return [...searchParams];
    };
    forAll(fc.string({ unit }), (query) => {
      const { href } = at(`/?${query}`);
      expect(read(key(href))).to.deep.equal(read(href));
      expect(key(key(href))).to.equal(key(href));
    });
  });
});
