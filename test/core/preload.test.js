import { expect } from '@esm-bundle/chai';
import { afterRun, kept } from '../../src/core/preload-schedule.ts';
import { assetsInCss, assetsInModule } from '../../src/core/references.ts';
import { fillTemplate } from '../../src/worker/preload/fill-template.ts';
import { draw, fc, forAll } from '../support/property.js';

const timing = { preloadDelay: [30_000, 300_000], preloadInterval: 900_000 };

describe("a preload's schedule", () => {
  it('is one draw in the window, which no later look changes', () => {
    forAll(draw, draw, draw, (first, progress, second) => {
      const schedule = kept(undefined, 1e9, timing, first);
      expect(schedule.startAt - 1e9).to.be.within(30_000, 300_000);
      expect(kept(schedule, 1e9 + progress * (schedule.startAt - 1e9), timing, second)).to.equal(schedule);
    });
  });

  it('is drawn again when it is long overdue, or the clock was set back', () => {
    const schedule = afterRun(1e9, timing, 0);
    expect(schedule.startAt).to.equal(1e9 + 930_000);
    for (const now of [2e9, 5e8]) expect(kept(schedule, now, timing, 0).startAt).to.equal(now + 30_000);
  });

  it('that was missed overnight starts after a new draw, or everyone would start at 9 am', () => {
    const window = { ...timing, preloadDelay: [100_000, 200_000] };
    const morning = 1e9 + 12 * 3600_000;
    const schedule = kept(kept(undefined, 1e9, window, 0.5), morning, window, 0.5);
    expect(schedule.startAt).to.equal(morning + 150_000);
    expect(kept(schedule, morning + 155_000, window, 0.5)).to.equal(schedule);
  });
});

describe('references', () => {
  const paths = (assets) => assets.map(({ url, as }) => `${new URL(url).pathname}${as ? ` ${as}` : ''}`);

  it('in a stylesheet are found however they are written', () => {
    const css = `@import "a.css"; @IMPORT url( b.css ) print; @import url('c.css');
      /* url(no.png) */ p { content: "url(no.png)"; background: URL("d e.png"), url(data:,x), url(#clip), url(../f.png?v=1) }
      @font-face { src: url(g.eot?#iefix), url(g.woff2), url(g.ttf), url(h.ttf) }`;
    expect(paths(assetsInCss(css, 'https://site.test/css/main.css'))).to.deep.equal([
      '/css/a.css style',
      '/css/b.css style',
      '/css/c.css style',
      '/css/d%20e.png',
      '/f.png',
      '/css/g.woff2',
      '/css/h.ttf',
    ]);
  });

  it('in a module are its static imports by path', () => {
    const code =
      'import"./a.js";import{b}from"/b.js";export * from "../c.js";import "lit";import("./later.js")';
    expect(paths(assetsInModule(code, 'https://site.test/js/main.js'))).to.deep.equal([
      '/js/a.js module',
      '/b.js module',
      '/c.js module',
    ]);
  });
});

describe('a template', () => {
  it('takes nested and flat keys, and leaves what has no message', () => {
    const messages = { a: { b: 'nested' }, 'c.d': 'flat', n: 0 };
    expect(fillTemplate('{{ a.b }} {{c.d}} {{n}} {{a}} {{constructor.name}} {{x}}', messages)).to.equal(
      'nested flat 0 {{a}} {{constructor.name}} {{x}}',
    );
  });

  it('keeps any message as text, between tags and in attributes', () => {
    const unit = fc.constantFrom(...'<>&"\'`$ a=я', '{{m}}', '$&', '</p>', '&amp;');
    forAll(fc.string({ unit }), (m) => {
      const { body } = new DOMParser().parseFromString(
        fillTemplate(`<p title="{{m}}" lang='{{m}}'>{{m}}</p>`, { m }),
        'text/html',
      );
      expect([
        body.children.length,
        body.textContent,
        body.firstChild.title,
        body.firstChild.lang,
      ]).to.deep.equal([1, m, m, m]);
    });
  });
});
