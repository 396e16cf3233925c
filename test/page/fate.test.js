import { expect } from '@esm-bundle/chai';
import { afterSending, afterTrouble, afterVerdict, isEmpty } from '../../src/page/drafts/draft.ts';
import { DRAFT_LIFE, fateOf, updated } from '../../src/page/drafts/fate.ts';
import { isEcho, merge } from '../../src/page/drafts/merge.ts';
import { fc, forAll } from '../support/property.js';

const entry = (value, bases = [''], address = 'a') => ({ address, label: '', kind: 'plain', value, bases });
const DRAFT = {
  id: 'd',
  user: 'alice',
  tenant: 'north',
  urls: ['/form'],
  status: 'held',
  editedAt: 100,
  setbacks: 0,
  entries: [entry('Ann')],
  aside: [],
};
const ARRIVAL = {
  now: 200,
  user: 'alice',
  url: '/form',
  page: 'fresh',
  troubled: false,
  setbacks: 0,
  outcomes: {},
  carried: [],
};
const STATUSES = ['held', 'handed over', 'sending', 'unsent', 'unconfirmed'];
const VERDICTS = ['arrived', 'not sent', 'unconfirmed', 'unseen', 'declined'];

function review(draft, arrival) {
  const whole = { ...ARRIVAL, ...arrival };
  return fateOf(updated({ ...DRAFT, ...draft }, whole), whole);
}

describe("a draft's fate", () => {
  // The columns: held, handed over, sending, unsent, unconfirmed.
  for (const [page, arrival, expected] of [
    ['its own healthy page', {}, 'end, end, offer, put back, offer'],
    [
      'its own page in an outage',
      { troubled: true, page: 'other' },
      'put back, offer, offer, put back, offer',
    ],
    ['its own page by Back', { page: 'history' }, 'end, end, put back, put back, put back'],
    ['its own page after a view has failed', { setbacks: 1 }, 'put back, offer, offer, put back, offer'],
    ['another healthy page', { url: '/other' }, 'end, end, wait, wait, wait'],
    ['another page in an outage', { url: '/other', troubled: true }, 'wait, wait, mention, wait, wait'],
    [
      'the page that Reload was redirected to',
      { url: '/other', carried: ['d'] },
      'put back, offer, offer, put back, offer',
    ],
    ['an error page', { url: '/other', page: 'error' }, 'wait, wait, wait, wait, wait'],
    ['a sign-in page', { user: '' }, 'end, wait, wait, wait, wait'],
    ["another user's page", { user: 'bob' }, 'end, end, end, end, end'],
    [
      "another user's page, to which Reload has led",
      { user: 'bob', carried: ['d'] },
      'end, end, end, end, end',
    ],
    [
      "another user's frame or old page",
      { user: 'bob', page: 'other', troubled: true },
      'wait, wait, wait, wait, wait',
    ],
    ["another tenant's page", { tenant: 'south', troubled: true }, 'wait, wait, wait, wait, wait'],
    ['any page after signing out', { signedOutAt: 150 }, 'end, end, end, end, end'],
    ['its page after an earlier sign-out', { signedOutAt: 50 }, 'end, end, offer, put back, offer'],
    ['its page on the seventh day', { now: 100 + DRAFT_LIFE }, 'end, end, offer, put back, offer'],
    ['its page after seven days', { now: 101 + DRAFT_LIFE }, 'end, end, end, end, end'],
  ]) {
    it(`on ${page} is: ${expected}`, () => {
      expect(STATUSES.map((status) => review({ status }, arrival)).join(', ')).to.equal(expected);
    });
  }

  // The columns: its own page, another page.
  for (const [outcome, draft, expected] of [
    ['arrived', {}, 'end, end'],
    ['arrived', { aside: [entry('Not in the form')] }, 'put back, wait'],
    ['arrived', { amended: true, lasting: true }, 'offer, wait'],
    ['not sent', {}, 'put back, mention'],
    ['not sent', { doubted: true }, 'offer, mention'],
    ['unconfirmed', {}, 'offer, mention'],
  ]) {
    it(`with the outcome "${outcome}" and ${JSON.stringify(Object.keys(draft))} is: ${expected}`, () => {
      const sending = { status: 'sending', submission: 's', ...draft };
      expect(
        ['/form', '/other'].map((url) => review(sending, { url, outcomes: { s: outcome } })).join(', '),
      ).to.equal(expected);
    });
  }

  it('is not ended by a sign-out that it was typed after, though the clock has been set back', () => {
    expect(review({ status: 'unsent', signedOutAt: 150 }, { signedOutAt: 150 })).to.equal('put back');
  });

  it('is away until a fresh page names its user', () => {
    const arrivals = [{}, { user: '' }, { page: 'history' }, { page: 'other' }, { page: 'error' }];
    const away = arrivals.map(
      (arrival) => updated({ ...DRAFT, away: true }, { ...ARRIVAL, ...arrival }).away,
    );
    expect(away).to.deep.equal([false, true, true, true, true]);
  });

  const anyEvent = fc.constantFrom('trouble', 'send', ...VERDICTS);
  /** A verdict answers the latest sending, once. */
  function live(events) {
    let draft = DRAFT;
    const facts = { awaited: false, mayHaveArrived: false, troubled: false, arrived: false };
    for (const event of events) {
      if (event === 'trouble') {
        draft = afterTrouble(draft);
        facts.troubled = true;
      } else if (event === 'send') {
        facts.mayHaveArrived ||= facts.awaited;
        facts.awaited = true;
        draft = afterSending(draft, 's');
      } else if (facts.awaited) {
        draft = afterVerdict(draft, event);
        facts.awaited = false;
        facts.troubled ||= event === 'not sent' || event === 'unconfirmed';
        facts.mayHaveArrived ||= event === 'unconfirmed' || event === 'unseen';
        if ((facts.arrived = event === 'arrived')) break;
      }
    }
    return { draft, ...facts };
  }
  const anyLife = fc.array(anyEvent, { maxLength: 8 }).map(live);
  const anyArrival = fc.record({
    user: fc.constantFrom('alice', 'alice', 'bob', '', undefined),
    url: fc.constantFrom('/form', '/other'),
    page: fc.constantFrom('fresh', 'history', 'error', 'other'),
    troubled: fc.boolean(),
    setbacks: fc.constantFrom(0, 1, undefined),
    carried: fc.constantFrom([], ['d']),
  });

  it('keeps text that has met trouble, unless it has arrived or another user has come', () => {
    forAll(anyLife, anyArrival, ({ draft, troubled, arrived }, arrival) => {
      const replaced = arrival.user === 'bob' && arrival.page === 'fresh';
      if (arrived) return isEmpty(draft) && review(draft, arrival) === 'end';
      return !troubled || replaced || review(draft, arrival) !== 'end';
    });
  });

  it('shows it to nobody else', () => {
    forAll(
      anyLife,
      anyArrival,
      ({ draft }, arrival) => arrival.user === 'alice' || /end|wait/.test(review(draft, arrival)),
    );
  });

  it('never calls it unsent once it may have arrived', () => {
    forAll(anyLife, anyArrival, ({ draft, mayHaveArrived, awaited, arrived }, arrival) => {
      const { status } = updated(draft, { ...ARRIVAL, ...arrival });
      return arrived || !(mayHaveArrived || awaited) || !/held|unsent/.test(status);
    });
  });

  it('is the same however often an outcome is heard', () => {
    forAll(anyLife, fc.constantFrom(...VERDICTS), ({ draft }, verdict) => {
      const once = afterVerdict(draft, verdict);
      expect(afterVerdict(once, verdict)).to.deep.equal(once);
    });
  });
});

describe('putting back', () => {
  for (const [base, mine, server, expected] of [
    ['base', 'mine', 'base', 'put back'],
    ['base', 'mine', 'theirs', 'conflict'],
    ['base', 'mine', 'mine', 'same'],
    ['base', '', 'base', 'put back'],
    ['base', 'mine', '', 'conflict'],
    [false, true, false, 'put back'],
    [['1'], ['2'], ['3'], 'conflict'],
    [['a', 'b'], ['a'], ['b', 'a'], 'put back'],
  ]) {
    it(`${JSON.stringify({ base, mine, server })} is: ${expected}`, () => {
      expect(merge(entry(mine, [base]), server)).to.equal(expected);
    });
  }

  it('overwrites only a value that the person had seen', () => {
    const any = fc.constantFrom('', 'a', 'b', 'c');
    forAll(
      any,
      fc.array(any),
      any,
      (mine, bases, server) => merge(entry(mine, bases), server) !== 'put back' || bases.includes(server),
    );
  });
});

describe('an answer shows the form again', () => {
  const sent = [entry('Ann ', [''], 'a'), entry('555 1', [''], 'b')];
  for (const [how, shown, expected] of [
    ['with its text trimmed', { a: 'Ann', b: '555 1' }, true],
    ['with one value reworded', { a: 'Ann', b: '5551' }, true],
    ['with one text left out', { a: 'Ann', b: '' }, false],
    ['with one field missing', { a: 'Ann' }, false],
    ['blank', { a: '', b: '' }, false],
  ])
    it(`${how}: ${expected ? 'its text is there' : 'the draft stays'}`, () => {
      expect(isEcho(sent, (address) => shown[address])).to.equal(expected);
    });
});
