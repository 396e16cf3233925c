import { expect } from '@esm-bundle/chai';
import { checksum } from '../../src/core/checksum.ts';
import { NO_OWNER, ownership, restored } from '../../src/worker/owner/ownership.ts';
import { fc } from '../support/property.js';

const MINUTE = 60_000;

/** Evidence in a few words. Each piece is newer than the last, unless it is from just before the story's first step (`old`) or just after (`late`). */
function evidenceFrom(words, at) {
  const [, old, is, detail] = /^(old |late )?([^:]+):? ?(.*)$/.exec(words);
  if (old) at = old === 'old ' ? 1.5 : 2.5;
  if (is === 'mention' || is === 'real')
    return { is: 'sign-out', at, pause: 500, doubtful: is === 'mention' };
  if (is === 'page')
    return { is, at, user: detail.replace(/nobody.*/, ''), signIn: detail.includes('sign-in') };
  return {
    is,
    at,
    place: detail,
    found: detail,
    signIn: detail === 'in',
    pause: 500,
    suspect: detail || undefined,
  };
}

/** Alice's page comes first, and a second passes before each step. */
function after(story, first = 'page: alice') {
  let now = 1e9;
  const steps = [first, ...story.split(', ')].filter(Boolean);
  const states = [NO_OWNER];
  steps.forEach((step, n) => {
    const [, minutes] = /^wait (\d+)/.exec(step) ?? [];
    now += minutes ? minutes * MINUTE : 1000;
    if (!minutes)
      states.push(ownership(states.at(-1), evidenceFrom(step, n + 1), { now, tick: n + 1, epoch: `e${n}` }));
  });
  return { ...states.at(-1), now, kept: states.at(-1).epoch === states[first ? 1 : 0].epoch };
}

function inWords({ user, kept, withheld, askAt, now, signedOutAt, leftOpen }) {
  return [
    kept ? (withheld ? 'withheld' : 'served') : `wiped for ${user || (user === '' ? 'a visitor' : 'nobody')}`,
    askAt !== undefined && (askAt - now < 5000 ? 'asks' : 'asks later'),
    signedOutAt && 'drafts end',
    leftOpen !== undefined && 'warns',
  ]
    .filter(Boolean)
    .join(', ');
}

const STORIES = {
  'a live page': [
    ['page: alice', 'served'],
    ['page: bob', 'wiped for bob'],
    ['page: bob, old page: alice', 'wiped for bob'],
    ['owner gone', 'wiped for nobody'],
    ['cleared', 'wiped for alice'],
  ],
  'a page that names nobody': [
    ['page: nobody', 'withheld, asks'],
    ['page: nobody, page: alice', 'served'],
    ['page: nobody, asking, reply: owner', 'served'],
    ['page: nobody, asking, reply: nobody', 'wiped for a visitor'],
    ['page: nobody, asking, reply: refused', 'wiped for a visitor'],
    ['page: nobody, asking, reply: other', 'wiped for nobody'],
    ['page: nobody, asking, reply: unclear', 'withheld'],
    ['page: nobody, asking, reply: silence', 'withheld, asks later'],
    ['page: nobody at sign-in', 'withheld'],
    ['page: nobody at sign-in, page: alice', 'served'],
    ['page: alice, page: alice, old page: nobody', 'served'],
  ],
  'a sign that the session has changed': [
    ['sign', 'withheld, asks'],
    ['sign, page: alice', 'served'],
    ['sign, asking', 'withheld, asks later'],
    ['sign, old page: alice', 'withheld, asks'],
    ['sign, page: bob', 'wiped for bob'],
    ['page: alice, old sign', 'served'],
    ['sign, asking, reply: owner', 'served'],
    ['sign, asking, sign, old reply: owner', 'withheld, asks'],
    ['sign, asking, reply: refused', 'withheld'],
    ['sign, asking, reply: refused, sign', 'withheld'],
    ['sign, asking, reply: nobody', 'withheld'],
    ['sign, asking, reply: other', 'wiped for nobody'],
    ['sign, asking, page: alice, old reply: refused', 'served'],
    ['asking, reply: refused', 'withheld'],
  ],
  'a redirect or a write that ends without the owner': [
    ['ending: page', 'withheld, asks'],
    ['ending: page, asking, reply: owner', 'served'],
    ['ending: page, page: alice', 'served'],
    ['ending: sign-in', 'withheld'],
    ['ending: sign-in, page: alice', 'served'],
    ['sign, ending: sign-in', 'withheld'],
    ['ending: sign-in, sign, ending: page, page: nobody', 'withheld'],
    ['ending: sign-in, wait 11, page: nobody', 'withheld, asks'],
    ['ending: elsewhere', 'withheld'],
    ['ending: elsewhere, page: alice', 'served'],
    ['ending: elsewhere, sign', 'withheld'],
    ['ending: elsewhere, back on the site', 'withheld, asks'],
    ['back on the site', 'served'],
  ],
  'doubt upon doubt': [
    ['sign, asking, reply: owner, '.repeat(2) + 'sign', 'withheld, asks'],
    ['sign, asking, reply: owner, '.repeat(3) + 'sign', 'withheld, asks later'],
    ['sign, asking, reply: owner, '.repeat(3) + 'wait 1, sign', 'withheld, asks'],
    ['sign, asking, reply: owner, '.repeat(3) + 'sign-out', 'withheld, asks'],
  ],
  'what looks like signing out': [
    ['sign-out', 'withheld, asks'],
    ['sign-out, page: alice', 'withheld, asks'],
    ['sign-out, asking, reply: owner', 'served'],
    ['sign-out, asking, sign-out, old reply: owner', 'withheld, asks'],
    ['sign-out, page: nobody', 'wiped for a visitor, drafts end'],
    ['sign-out, page: bob', 'wiped for bob, drafts end'],
    ['sign-out, ending: sign-in', 'wiped for nobody, drafts end'],
    ['sign-out, ending: elsewhere', 'wiped for nobody, drafts end'],
    ['sign-out, page: nobody, late page: alice', 'wiped for a visitor, drafts end'],
    ['sign-out, asking, reply: other, late page: bob', 'wiped for bob, drafts end'],
    ['sign-out, owner gone', 'wiped for nobody, drafts end'],
    ...['refused', 'nobody', 'other', 'unclear'].map((found) => [
      `sign-out, asking, reply: ${found}`,
      'wiped for nobody, drafts end',
    ]),
    ['sign-out, asking, reply: refused, old page: alice', 'wiped for nobody, drafts end'],
  ],
  'a page that may only mention signing out': [
    ['mention', 'withheld, asks'],
    ['mention, reply: silence', 'withheld, asks'],
    ['mention, sign-out, asking, reply: unclear', 'withheld, asks'],
    ['mention, reply: silence, asking, reply: owner', 'served'],
    ['mention, reply: silence, page: alice', 'served'],
    ['mention, asking, reply: refused', 'wiped for nobody, drafts end'],
    ['mention, ending: sign-in', 'wiped for nobody, drafts end'],
    ['mention, real, reply: silence', 'wiped for nobody, drafts end, warns'],
    ['real, mention, reply: silence', 'wiped for nobody, drafts end, warns'],
    ['mention, asking, reply: owner, sign-out, reply: silence', 'wiped for nobody, drafts end, warns'],
  ],
  'a sign-out that finds no server': [
    ['sign-out, reply: silence', 'wiped for nobody, drafts end, warns'],
    ['sign-out, reply: silence, sign-out, reply: silence', 'wiped for nobody, drafts end, warns'],
    ['sign-out, reply: silence, ending: sign-in', 'wiped for nobody, drafts end'],
    ['sign-out, reply: silence, sign: in', 'wiped for nobody, drafts end'],
    ['sign-out, reply: silence, page: nobody', 'wiped for a visitor, drafts end, warns'],
    ['sign-out, reply: silence, page: nobody at sign-in', 'wiped for a visitor, drafts end'],
    ['sign-out, reply: silence, page: alice', 'wiped for alice, drafts end'],
  ],
};

describe("Alice's copies,", () => {
  for (const [subject, rows] of Object.entries(STORIES)) {
    describe(`after ${subject}:`, () => {
      for (const [story, expected] of rows)
        it(`${story} → ${expected}`, () => expect(inWords(after(story))).to.equal(expected));
    });
  }

  it('come with the GETs that her session has survived, and no others', () => {
    const harmless = (story) => after(story).harmless;
    expect(harmless('sign-out: /a, asking, reply: owner, sign-out, reply: owner')).to.deep.equal(['/a']);
    expect(harmless('sign-out: /a, sign-out, reply: owner')).to.equal(undefined);
    expect(harmless('sign-out: /a, reply: owner, page: bob')).to.equal(undefined);
  });

  it('leave only a checksum of her name when her sign-out finds no server', () => {
    const state = after('sign-out, reply: silence');
    expect(state.leftOpen).to.equal(checksum('alice'));
    expect(JSON.stringify(state)).not.to.include('alice');
  });
});

describe("a signed-out visitor's copies:", () => {
  for (const [story, expected] of [
    ['sign-out', 'served'],
    ['ending: page', 'served'],
    ['sign', 'withheld'],
    ['sign, page: nobody', 'served'],
    ['page: alice', 'wiped for alice'],
  ])
    it(`${story} → ${expected}`, () => expect(inWords(after(story, 'page: nobody'))).to.equal(expected));
});

describe('a doubt outlives the worker:', () => {
  for (const story of [
    'sign',
    'sign: in',
    'ending: page',
    'ending: sign-in',
    'ending: elsewhere',
    'page: nobody',
  ])
    it(story, () => {
      const stored = after(story);
      expect(restored(stored, { epoch: 'new' })).to.include({
        user: 'alice',
        epoch: stored.epoch,
        withheld: true,
      });
    });
});

describe('what an earlier release stored', () => {
  for (const [stored, expected] of [
    [
      { user: 'alice', wiping: false },
      { user: 'alice', epoch: '' },
    ],
    [
      { user: 'alice', withheld: true },
      { epoch: '', withheld: true },
    ],
    [
      { user: 'bob', wiping: true },
      { user: 'bob', epoch: 'new', wiping: true },
    ],
    [
      { signedOut: true, signedOutAt: 5 },
      { leftOpen: '', signedOutAt: 5 },
    ],
    [
      { user: 'bob', epoch: 'own', wiping: true, doubtedAt: 9 },
      { epoch: 'own', doubtedAt: 0 },
    ],
  ])
    it(`opens: ${JSON.stringify(stored)}`, () =>
      expect(restored(stored, { epoch: 'new' })).to.include(expected));
});

describe('whatever happens,', () => {
  const guesses = [
    'sign',
    'old sign',
    'ending: page',
    'ending: elsewhere',
    'page: nobody',
    'asking',
    'wait 5',
  ];
  const others = [
    'sign-out',
    'page: alice',
    'page: bob',
    'old page: alice',
    'ending: sign-in',
    'owner gone',
    'erased',
  ];
  const replies = (...found) => found.map((each) => `reply: ${each}`);
  const stories = (...steps) =>
    fc.array(fc.constantFrom(...steps), { maxLength: 12 }).map((all) => all.join(', '));
  const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 12, numRuns: 2000 });

  it('nothing is destroyed while the server says nothing against the owner', () => {
    holds(
      stories(...guesses, 'ending: sign-in', 'page: alice', ...replies('owner', 'unclear', 'silence')),
      (story) => {
        expect(after(story)).to.include({ kept: true, user: 'alice', signedOutAt: undefined });
      },
    );
  });

  it('nobody but its first owner is ever served from a store, and nobody under suspicion', () => {
    holds(
      stories(...guesses, ...others, ...replies('owner', 'other', 'nobody', 'refused', 'silence')),
      (story) => {
        const { kept, user, suspicion, withheld } = after(story);
        if (kept) expect(user).to.equal('alice');
        if (suspicion && user) expect(withheld).to.equal(true);
      },
    );
  });
});

describe("that the worker can read the session's cookie", () => {
  const page = (session) => ({ is: 'page', at: 1, user: 'alice', session });
  const tried = (session, readable) => ({ is: 'cookie tried', session, readable });
  for (const [name, steps, expected] of [
    ['is known once it has', [page('a'), tried('a', true)], true],
    ['outlasts the next page', [page('a'), tried('a', true), page('a')], true],
    ['ends when it fails to', [page('a'), tried('a', true), tried('a', false)], false],
    ['says nothing of the next cookie', [page('a'), tried('a', true), page('b')], false],
    ['is not learnt from the last cookie', [page('b'), tried('a', true)], false],
  ])
    it(name, () => {
      const state = steps.reduce((state, step) => ownership(state, step, { epoch: 'e' }), NO_OWNER);
      expect(!!state.sessionReadable).to.equal(expected);
    });
});
