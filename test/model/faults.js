import { RULES } from './form.js';

const { afterVerdict, fateOf } = RULES;

/** Replaces text in the built worker, as the test server spaces it. */
const worker = (text, faulty) => ({
  rewrite(code) {
    if (!code.includes(text)) throw new Error(`The worker no longer has ${text}`);
    return code.replaceAll(text, faulty);
  },
});

/** Faults to plant, each with the words by which the model must catch it, and steps to try first if chance is slow to. */
export const FAULTS = {
  'the worker takes a failure for an arrival': [
    worker('"unconfirmed"', '"arrived"'),
    'typed text was lost|the word on a form',
  ],
  'the worker takes a failure for a refusal': [
    worker('"unconfirmed"', '"not sent"'),
    'called unsent|came back as unsent',
  ],
  'the worker takes a sign-in page for an arrival': [
    worker('"not sent"', '"arrived"'),
    'typed text was lost',
    [
      ['typeAndSave', 0, 'signed out'],
      ['signIn', 0, 'alice'],
      ['view', 0, 'a'],
    ],
  ],
  "the worker shows the gateway's error": [worker('status: 204', 'status: 502'), "form's page|refused write"],
  'the worker tries a write again': [
    {
      rewrite: (code) => `{ const once = fetch; fetch = (request, options) => request.method === 'POST'
      ? once(request.clone()).then((answer) => (answer.status > 500 ? once(request) : answer)) : once(request, options); } ${code}`,
    },
    'replayed',
  ],
  'a draft returns to anyone': [
    { rules: { fateOf: (draft, arrival) => fateOf(draft, { ...arrival, user: draft.user }) } },
    "another user's text",
    [['typeAndSave', 0, 502], ['allIsWell'], ['signIn', 0, 'bob'], ['view', 0, 'a']],
  ],
  'the next live page ends a draft': [
    {
      rules: {
        fateOf: (draft, arrival) =>
          draft.submission && arrival.page === 'fresh' ? 'end' : fateOf(draft, arrival),
      },
    },
    'typed text was lost',
    [['typeAndSave', 0, 502], ['allIsWell'], ['view', 0, 'b'], ['view', 0, 'a']],
  ],
  'an arrival ends nothing': [
    {
      rules: {
        updated: (draft) => draft,
        afterVerdict: (draft, verdict) => (verdict === 'arrived' ? draft : afterVerdict(draft, verdict)),
      },
    },
    'healthy site kept text',
  ],
  'putting back does not look at the server': [
    { rules: { merge: () => 'put back' } },
    "colleague's text",
    [
      ['serverFault', 502],
      ['view', 0, 'a'],
      ['type', 0],
      ['colleagueEdits'],
      ['allIsWell'],
      ['view', 0, 'a'],
    ],
  ],
};
