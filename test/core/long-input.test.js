import { expect } from '@esm-bundle/chai';
import { matchesUrl } from '../../src/core/patterns.ts';
import { assetsInCss, assetsInModule } from '../../src/core/references.ts';
import { readSettings } from '../../src/page/session/read-settings.ts';
import { actionsInJson, isSignOut } from '../../src/core/sign-out.ts';
import { parseStatus } from '../../src/core/status/parse-status.ts';
import { urlKey } from '../../src/core/url-key.ts';
import { fillTemplate } from '../../src/worker/preload/fill-template.ts';
import { fc } from '../support/property.js';

const SITE = 'https://site.test';
const attribute = (name) => (text) => readSettings((asked) => (asked === name ? text : null), SITE, SITE);

/** Each parser, what its input may start with, and the pieces that mean something to it. */
const PARSERS = {
  'a status document': [
    parseStatus,
    ['', '{"available":false,', '{"available":false,"message":"', '{"available":false,"eta":"'],
    ['"', '\\', ',', ' ', '\n', '{', '}', '/*', '//', '`', '1', '"a":', 'true'],
  ],
  'a number': [attribute('timeout'), [''], ['1', '1', '.', ' ']],
  'a window': [attribute('preload-delay'), [''], ['1', '1', '-', ',', ' ']],
  'a list of templates': [attribute('templates'), ['', '/a '], ['/aaaaaaaaaaaaaaaa', '*', ',', ' ']],
  'a list of patterns': [attribute('bypass'), ['', '*'], ['/aaaaaaaaaaaaaaaa', '*', ',', ' ', '%']],
  'a pattern': [
    (text) => matchesUrl([`/${text}`], new URL(`/${text.replaceAll('*', '')}!`, SITE)),
    ['', '*'],
    ['*', 'a', 'ab'],
  ],
  "a URL's key": [(text) => urlKey(`${SITE}/${text}`, ['utm_*']), ['', '?'], ['%', '%4', '&', '=', '+', '/']],
  'a sign-out': [
    (text) => isSignOut(new URL(`${SITE}/${text}`), { logout: [], bypass: [] }),
    ['', '?logout=', '?do=', '?title='],
    ['1', '/', '.', ':', 'a'],
  ],
  'a JSON call': [actionsInJson, ['', '"method"'], ['"method"', ':', ' ', '"', 'mutation', '{']],
  'a template': [
    (text) => fillTemplate(text, { a: { a: 'b' } }),
    ['', '{{'],
    ['{{', '}}', '{', 'a', '.', ' '],
  ],
  'a stylesheet': [(text) => assetsInCss(text, SITE), ['', 'url(', '@import'], ['url(', ' ', '"', '/*', 'a']],
  'a module': [(text) => assetsInModule(text, SITE), ['', 'import"/'], ['import', ' ', '"', './']],
};

// At this length a linear parser needs milliseconds and a quadratic one minutes, so nothing has to be timed.
describe('half a megabyte of one short piece, repeated, is read to its end as', () => {
  for (const [name, [parse, starts, pieces]] of Object.entries(PARSERS)) {
    it(name, () => {
      const piece = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 2 });
      const reads = (start, unit) =>
        void expect(() => parse(`${start}${unit.repeat(500_000 / unit.length)}x`)).not.to.throw();
      fc.assert(fc.property(fc.constantFrom(...starts), piece, reads), { seed: 20270101, numRuns: 12 });
    });
  }
});
