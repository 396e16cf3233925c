import { expect } from '@esm-bundle/chai';
import { afterSighting, afterStatus, mayInsist, NORMAL } from '../../src/core/incident.ts';
import { replyOf } from '../../src/core/replies.ts';
import { fc, forAll } from '../support/property.js';

const MOMENT = { now: 1e9, random: 0.5, late: false, online: true };
const HEALTHY = { ...NORMAL, usualProbe: 302 };

/** `person a 500`, `trial b silence` or `probe 502`, and then any of `static`, `alone`, `insisted` and `slow=4000`. */
function see(incident, words) {
  const [by, page, reply, ...marks] = words.replace(/^probe/, 'probe home').split(' ');
  const more = Object.fromEntries(
    marks.map((mark) => [mark.split('=')[0], Number(mark.split('=')[1]) || true]),
  );
  const sighting = { by, page, reply: reply === 'silence' ? reply : Number(reply), ...more };
  return afterSighting(incident, sighting, { ...MOMENT, late: !!more.insisted });
}

const after = (sightings, start = HEALTHY) => sightings.split(', ').reduce(see, start);

function table(subject, rows) {
  describe(subject, () => {
    for (const [name, [sightings, expected]] of Object.entries(rows))
      it(name, () => {
        const incident = after(sightings);
        const wanted = typeof expected === 'string' ? { phase: expected } : expected;
        expect(Object.fromEntries(Object.keys(wanted).map((key) => [key, incident[key]]))).to.deep.equal(
          wanted,
        );
      });
  });
}

table('an incident begins with', {
  'a page and the probe at a dead gateway': [
    'person a 502, probe 502',
    { phase: 'incident', byPages: undefined },
  ],
  "Cloudflare's 530": ['probe 530, trial a 530', 'incident'],
  'a dead probe, where there is no page to try': ['probe 0 alone', 'incident'],
  'a silent probe': ['probe silence', { phase: 'incident', hangs: true }],
  'a page and a probe that has turned to 500': [
    'person a 500, probe 500',
    { phase: 'incident', byPages: true },
  ],
  'a probe that has turned to 404, and a page': ['probe 404, person a 404', 'incident'],
  'two pages, whatever the probe says': ['person a 500, probe 302, trial b 500', 'incident'],
  'two pages that hang': ['person a silence, probe 302, trial b silence', { phase: 'incident', hangs: true }],
  'three pages in a row, though another has worked': [
    'person a 500, trial d 200, person b 500, person c 500',
    'incident',
  ],
});

table('no incident is made of', {
  'one page, however often it fails': ['person a 500, person a 502, person a silence', 'normal'],
  'the home page, though the probe asks for it too': ['person home 502, probe 502', 'normal'],
  'a home page that hangs': ['person home silence, probe silence, trial a 200', 'normal'],
  'a changed probe alone': ['probe 500 alone', 'normal'],
  'two pages with a success between them': ['person a 500, person c 200, person b 500', 'normal'],
  'two pages, where another has been tried and works': ['person a 500, trial c 200, person b 500', 'normal'],
  'pages that are really gone': ['person a 404, probe 302, trial b 404, person c 404', 'normal'],
  refusals: ['person a 401, person b 403, person c 429', 'normal'],
  'a page, and a probe that has failed while pages worked': [
    'probe 500, trial b 200, person a 500, probe 500',
    'normal',
  ],
  'a page, and a probe that has recovered': ['probe 500, probe 302, person a 500', 'normal'],
});

const BY_PAGES = 'person a 500, trial b 500';
const BY_PROBE = 'person a 502, probe 502';

table('an incident ends', {
  'with the probe that showed it': [`${BY_PROBE}, probe 302`, 'normal'],
  "not with a proxy's 404": [`${BY_PROBE}, probe 404`, { phase: 'incident', byPages: true }],
  'not with a backend that is back without its database': [`${BY_PROBE}, probe 500`, 'incident'],
  'not with the probe, if pages showed it': [`${BY_PAGES}, probe 200`, 'incident'],
  'not with a 429': [`${BY_PROBE}, probe 429`, 'incident'],
  'not with a static page': [`${BY_PAGES}, person home 200 static`, 'incident'],
  'with one of the pages that showed it': [`${BY_PAGES}, trial a 200`, 'normal'],
  'with one of those, even if it looks static': [`${BY_PAGES}, person a 200 static`, 'normal'],
  'with one of those sending the person to sign in': [`${BY_PAGES}, trial a 302`, 'normal'],
  'with any page that the backend has rendered': [`${BY_PROBE}, person c 200`, 'normal'],
  'with no memory of its failures': [`${BY_PAGES}, trial a 200, person a 500`, 'normal'],
});

table('a slow server', {
  'ends an incident by answering late': [
    'probe silence, probe 302 slow=4000',
    { phase: 'normal', patience: 12_000 },
  ],
  'does so for pages too': ['person a silence, trial b silence, trial b 200 slow=5000', { patience: 15_000 }],
  'is given longer as it slows, up to a minute': [
    'probe silence, probe 302 slow=4000, person a 200 slow=30000',
    { patience: 60_000 },
  ],
  'is given less with each quick page': [
    'probe silence, probe 302 slow=4000, person a 200, person a 200',
    { patience: 3000 },
  ],
  'is not what one slow report makes it': [
    'person a silence, trial b 200, person a 200 slow=9000',
    { patience: undefined },
  ],
  'is no longer known to hang once it answers with an error': [
    'probe silence, probe 502',
    { hangs: undefined },
  ],
});

describe('a person who insists', () => {
  const strategy = { type: 'jitter', maxSeconds: 100 };
  const long = { ...after(BY_PROBE), since: 1, strategy };
  const declared = afterStatus(HEALTHY, { available: false }, MOMENT);

  it('may do so unless an operator has declared the incident', () => {
    const returning = afterStatus(declared, { available: true }, MOMENT);
    const incidents = [HEALTHY, long, after('probe 302', long), declared, returning];
    expect(incidents.map(mayInsist)).to.deep.equal([false, true, true, false, false]);
  });

  it('does not wait with the crowd after getting a page', () => {
    expect(after('person a 200', long).phase).to.equal('recovering');
    expect(after('person a 200 insisted', long).phase).to.equal('normal');
    expect(after('probe 302, person a 200 insisted', long).phase).to.equal('normal');
  });

  it('ends no declared incident, and nor does any other sighting', () => {
    const sighting = fc.tuple(
      fc.constantFrom('probe', 'person a', 'person b', 'trial a'),
      fc.constantFrom(0, 200, 302, 404, 500, 502, 'silence'),
      fc.constantFrom('', ' insisted', ' alone', ' slow=4000'),
    );
    forAll(fc.array(sighting, { minLength: 1 }), (all) => {
      const words = all.map(([who, reply, mark]) => `${who} ${reply}${mark}`).join(', ');
      expect(after(words, declared)).to.include({ phase: 'incident', cause: 'declared' });
      expect(after(`${words}, person c 200 insisted`).phase).to.equal('normal');
    });
  });
});

describe("a CDN's challenge", () => {
  it('is an answer, whatever its status', () => {
    const replies = [{ 'cf-mitigated': 'challenge' }, { 'x-amzn-waf-action': 'captcha' }, {}].map((headers) =>
      replyOf(new Response('', { status: 503, headers })),
    );
    expect(replies).to.deep.equal([403, 403, 503]);
  });
});
