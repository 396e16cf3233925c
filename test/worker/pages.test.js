import { expect } from '@esm-bundle/chai';
import { Fetches } from '../../src/worker/documents/fetches.ts';
import { wordingOf } from '../../src/worker/fallback/wording.ts';
import { shownSoFar } from '../../src/worker/platform/markup.ts';
import { mayBeStatic } from '../../src/worker/platform/responses.ts';
import { mayTakeOptions } from '../../src/worker/requests/same-site.ts';

describe('a page that has stopped short shows', () => {
  for (const [markup, shown] of [
    ['', 'nothing'],
    ['<!doctype html><title>Rota</title><style>p{}</style><script>if (a < b) go(', 'nothing'],
    ['<title>Rota</title><body><div class="a', 'nothing'],
    ['<body><h1>Rota', 'text'],
    ['<body><textarea>', 'fields'],
  ])
    it(`${shown}: ${markup}`, () => expect(shownSoFar(markup)).to.equal(shown));
});

describe('a page may have come with no backend behind it', () => {
  for (const [expected, headers, cache] of [
    [true, { 'last-modified': 'Mon, 04 Jan 2027 09:00:00 GMT' }],
    [true, { 'cache-control': 'max-age=600' }],
    [true, { 'cache-control': 'no-store', age: '30' }],
    [true, { 'cache-control': 'private, no-cache' }, 'force-cache'],
    [false, { 'cache-control': 'max-age=0, private, must-revalidate' }],
    [false, { 'cache-control': 'no-store' }, 'force-cache'],
    [false, {}],
  ])
    it(`${expected}: ${JSON.stringify(headers)} ${cache ?? ''}`, () =>
      expect(mayBeStatic({ cache }, new Headers(headers))).to.equal(expected));
});

describe('the request that a page has given up is', () => {
  const realNow = Date.now;
  afterEach(() => (Date.now = realNow));

  for (const [name, begun, [startedAt, duration], aborted] of [
    ['the one for its URL', ['/a 1000', '/b 1001'], [998, 300], ['/a 1000']],
    ['the one that began with it', ['/a 0', '/a 1000', '/a 2000'], [990, 0], ['/a 1000']],
    ['none, of two that began together', ['/a 1000', '/a 1010'], [995, 300], []],
    ['not the retry of one that has ended', ['/a 1000 ended', '/a 1500'], [995, 0], []],
    ['not a read after a write to the same URL', ['/a 1000 left', '/a 1500'], [995, 0], []],
    ['not a read after a request that the worker never saw', ['/a 1500'], [995, 500], []],
  ])
    it(name, () => {
      const fetches = new Fetches();
      const signals = begun.map((words) => {
        const [url, at, fate] = words.split(' ');
        Date.now = () => Number(at);
        if (fate === 'left') return void fetches.note({ url });
        const { signal, end } = fetches.take({ url });
        if (fate) end();
        return signal;
      });
      fetches.giveUp({ url: '/a', startedAt, duration });
      expect(begun.filter((_, place) => signals[place]?.aborted)).to.deep.equal(aborted);
    });
});

describe('the fallback page says', () => {
  for (const [incident, words] of [
    [
      { phase: 'incident', cause: 'declared', message: { ru: 'Скоро', en: 'Soon' }, eta: 1e12 },
      /down Soon Expected back: .* Try again/,
    ],
    [{ phase: 'incident', cause: 'offline', probeAt: 5 }, /offline +Next check in +Load anyway/],
    [{ phase: 'recovering', cause: 'declared', until: 5 }, /coming back +Reconnecting in +Try again/],
    [{ phase: 'normal' }, /is back +Open this page/],
  ])
    it(String(words), () =>
      expect(Object.values(wordingOf(incident, 'en', []).lines).join(' ')).to.match(words),
    );
});

describe('options, which bring the strict cookies, are for', () => {
  for (const [name, expected, mode, referrer, clientId] of [
    ["the site's own link", true, 'navigate', `${location.origin}/a`, ''],
    ["its script's request with no referrer", true, 'cors', '', 'a'],
    ['a navigation with no referrer that one of its pages has begun', true, 'navigate', '', 'a'],
    ["another site's link", false, 'navigate', 'https://other.test/', ''],
    ['the reload of that', false, 'navigate', 'https://other.test/', 'a'],
    ['any other navigation with no referrer', false, 'navigate', '', ''],
  ])
    it(`${name}: ${expected}`, () =>
      expect(mayTakeOptions({ request: { mode, referrer }, clientId })).to.equal(expected));
});
