import { expect } from '@esm-bundle/chai';
import { stateOf } from '../../src/page/session/state.ts';
import {
  documentAfter,
  isCurrent,
  navigating,
  redirectOf,
  storable,
} from '../../src/worker/documents/document-state.ts';
import { evictionOf } from '../../src/worker/messages/snapshots.ts';
import { NO_OWNER } from '../../src/worker/owner/ownership.ts';
import { plansFor } from '../../src/worker/preload/choose-plan.ts';

const PAGE = { url: '/a', user: 'alice', tenant: '', copy: false, savable: true, arrival: 'load' };
const says = (page, current = true) => ({ is: 'announced', page: { ...PAGE, ...page }, current });
const served = (shown) => ({
  is: 'served',
  shown: { kind: 'copy', url: '/a', user: 'alice', tenant: 'north', ...shown },
});
const data = (savedAt) => ({ is: 'given data', savedAt });
const over = { is: 'outage over' };
const saving = { is: 'saving' };
const saved = { is: 'saved', href: '/a', key: 'key' };
const moves = says({ arrival: 'repeat', moved: true, url: '/b' });
const wrote = (byFramework) => ({ is: 'wrote', at: 1, byFramework });

describe('a document', () => {
  for (const [name, events, expected] of [
    ['is loading until it speaks', [], { kind: 'loading' }],
    ['is live once it has, and may be saved', [says()], { kind: 'live', user: 'alice', unsaved: 'load' }],
    ['is not saved if it is an error page', [says({}, false)], { kind: 'live', unsaved: undefined }],
    ['is not saved if user-selector finds nobody', [says({ savable: false })], { unsaved: undefined }],
    [
      'is saved once',
      [says(), saving, saved, says({ arrival: 'repeat' })],
      { unsaved: undefined, savedAs: 'key' },
    ],
    [
      'is still saved if an attribute changes first',
      [says(), says({ arrival: 'change' })],
      { unsaved: 'load' },
    ],
    [
      'is not saved for a user that it came without',
      [says(), says({ arrival: 'change', user: 'bob' })],
      { unsaved: undefined },
    ],
    [
      'may be saved again after a swap',
      [says(), saving, says({ arrival: 'swap', url: '/b' })],
      { url: '/b', unsaved: 'swap' },
    ],
    [
      'may be saved from a part',
      [says(), saving, says({ arrival: 'repeat', moved: true, url: '/b' })],
      { unsaved: 'part' },
    ],
    [
      'keeps its last copy as a shell for the next address',
      [says(), saved, moves],
      { url: '/b', shell: 'key' },
    ],
    ["may have another user after a framework's write", [says(), wrote(true), moves], { hasWritten: true }],
    ["or after any write of a visitor's", [says({ user: '' }), wrote(false)], { hasWritten: true }],
    ["and less likely after a user's script", [says(), wrote(false), moves], { hasWritten: 'by script' }],
    ['which does not lessen the doubt', [says(), wrote(true), wrote(false)], { hasWritten: true }],
    [
      'nor once the server has named its user',
      [says(), wrote(true), { is: 'named' }],
      { hasWritten: undefined },
    ],
    ['is foreign once its provider has gone', [says(), { is: 'foreign' }], { kind: 'foreign' }],
    ['is a copy from the moment it is served', [served()], { kind: 'copy' }],
    [
      'is, as a template, for the user and tenant that it was served to',
      [served(), says({ copy: true, user: undefined }, false)],
      { kind: 'copy', user: 'alice', tenant: 'north' },
    ],
    [
      "is its own user's when Back takes it from a framework's memory",
      [says({ user: 'bob', url: '/b' }), says({ copy: true, arrival: 'repeat' }, false)],
      { user: 'alice' },
    ],
    [
      "is nobody's as the site's fallback page",
      [served({ kind: 'fallback', user: undefined }), says({ copy: true, user: '' }, false)],
      { kind: 'fallback', user: undefined },
    ],
    [
      'is as old as its oldest data',
      [served(), data(5), data(3), data(4), says({ copy: true }, false)],
      { dataSavedAt: 3 },
    ],
    ['stays that old after the outage, as a copy', [served(), data(3), over], { dataSavedAt: 3 }],
    ['does not, if it is live', [says(), data(3), over], { dataSavedAt: undefined }],
  ])
    it(name, () => expect(events.reduce(documentAfter, navigating()).content).to.include(expected));

  for (const [name, url, landedAt, expected] of [
    ['knows the address whose redirect a framework followed', '/rota', '/a', '/rota'],
    ['takes no prefetch or fragment for that', '/rota', '/rota', undefined],
    ['nor the page itself', '/a#top', '/a', undefined],
  ])
    it(name, () => expect(redirectOf({ swap: { url, landedAt } }, '/a')).to.equal(expected));

  it('remembers where its redirects began', () => {
    const hop = (state, url) =>
      navigating(documentAfter(state, { is: 'answered', seen: { url, status: 0 } }));
    expect(navigating()).to.include({ redirected: false, redirectedFrom: undefined });
    expect(['/a', '/b'].reduce(hop, navigating())).to.include({ redirected: true, redirectedFrom: '/a' });
  });
});

describe('a stored document', () => {
  const shownAfter = (...events) => events.reduce(documentAfter, navigating()).content;
  const hers = shownAfter(says({ tenant: 'north' }), saved);

  for (const [name, shown, owner] of [
    ["is whole if it is the owner's", hers, 'alice'],
    ["and if it is a signed-out visitor's", shownAfter(says({ user: '' })), 'alice'],
  ])
    it(name, () => expect(storable(shown, owner)).to.deep.equal(shown));

  for (const owner of [undefined, '', 'bob'])
    it(`has no name, tenant or address if the owner is ${JSON.stringify(owner)}`, () =>
      expect(JSON.stringify(storable(hers, owner))).not.to.match(/alice|north|"\/a|key/));

  for (const [name, shown, page, eviction] of [
    ['stays, if it is live', hers, {}, undefined],
    ['goes, if it had saved data', shownAfter(says(), data(3)), {}, 'anew'],
    ['goes, if it is a copy', shownAfter(served()), { copy: true }, 'anew'],
    ['and if that names nobody', shownAfter(served()), { copy: true, user: undefined }, 'anew'],
  ])
    it(`gets its address back from the page, and ${name}`, () => {
      const repeat = says({ ...page, arrival: 'repeat' }, false);
      const { content } = documentAfter({ content: storable(shown, 'bob') }, repeat);
      expect(content.url).to.equal('/a');
      expect(evictionOf(content, { ...NO_OWNER, epoch: 'new', user: 'bob' }, false)).to.equal(eviction);
    });
});

describe('a page shows who is signed in now', () => {
  const ok = { status: 200 };
  for (const [name, state, page, expected] of [
    ['if it is a 200', { answer: ok }, {}, true],
    ['not if it is a 502', { answer: { status: 502 } }, { status: 200 }, false],
    ['by its own word, if the worker did not see it', {}, { status: 404 }, false],
    ['if it names a user where nobody tells its status', {}, {}, true],
    ['perhaps, if it does not', {}, { savable: false }, undefined],
    ['not as a copy', { answer: ok }, { copy: true }, false],
    ['not by Back', { answer: ok }, { arrival: 'history' }, false],
    [
      'by Back, if the HTTP cache may not keep it',
      { answer: { ...ok, noStore: true } },
      { arrival: 'history' },
      true,
    ],
    [
      "by a swap's status, not the document's",
      { answer: ok, swap: { status: 500 } },
      { arrival: 'swap', status: 200 },
      false,
    ],
  ])
    it(name, () => expect(isCurrent(state, { ...PAGE, ...page })).to.equal(expected));
});

describe("Alice's open pages", () => {
  const pages = [{ kind: 'copy' }, { kind: 'live', dataSavedAt: 1 }, { kind: 'live' }];
  // The columns: a copy, a live page with saved data, and any other live page.
  for (const [name, owner, down, expected] of [
    ['she is the owner', { user: 'alice' }, true, 'stays, stays, stays'],
    ['the state was lost', NO_OWNER, true, 'stays, stays, stays'],
    ['her copies have been wiped', { epoch: 'next' }, false, 'anew, anew, stays'],
    ['Bob is the owner', { user: 'bob' }, true, 'anew, anew, stays'],
    ['her sign-out found no server', { leftOpen: '7' }, true, 'to the notice, to the notice, to the notice'],
  ]) {
    const fate = (page) => evictionOf({ user: 'alice', ...page }, owner, down) ?? 'stays';
    it(`when ${name}: ${expected}`, () => expect(pages.map(fate).join(', ')).to.equal(expected));
  }
});

describe("the banner's time", () => {
  for (const [savedAt, dataSavedAt, expected] of [
    [5, 3, 3],
    [3, 5, 3],
    [5, undefined, 5],
    [undefined, 3, 3],
    [],
  ]) {
    const state = () => stateOf({ incident: {}, dataSavedAt }, { savedAt, language: 'en' });
    it(`of a page from ${savedAt} with data from ${dataSavedAt} is ${expected}`, () =>
      expect(state().savedAt).to.equal(expected));
  }
});

describe('a template is for', () => {
  const plan = (tenant, pattern = '*/day/*') => ({ tenant, templates: [{ pattern, url: '/template' }] });
  const both = [plan('south'), plan('north')];
  for (const [name, plans, asking, expected] of [
    ['the tenant whose page led to it', both, { from: 'north', open: ['north', 'south'] }, ['north']],
    ['the tenant that its address names', both, { path: '/north/day/1', from: 'south' }, ['north']],
    ['the only tenant that is open', both, { open: ['north', 'north', ''] }, ['north']],
    ['the latest tenant, if none is open', both, {}, ['south']],
    ['nobody, if two are open and nothing tells which', both, { open: ['north', 'south'] }, []],
    [
      'the only tenant whose pattern fits',
      [plan('south', '/s/*'), plan('north')],
      { open: ['north', 'south'] },
      ['north'],
    ],
    ['nobody, if only another tenant has one', [plan('south')], { from: 'north' }, []],
    ["the tenant that asks, if it is the whole site's", [plan('')], { from: 'north' }, ['north']],
    ['a site without tenants', [plan('')], { from: '', open: [''] }, ['']],
  ]) {
    const url = `https://site.test${asking.path ?? '/day/1'}`;
    it(name, () =>
      expect(plansFor(plans, { url, open: [], ...asking }).map(({ tenant }) => tenant)).to.deep.equal(
        expected,
      ),
    );
  }
});
