import { expect } from '@esm-bundle/chai';
import { remote } from '../support/journey.js';
import { fc } from '../support/property.js';
import { Browser } from './browser.js';
import { FAULTS } from './faults.js';
import { anySteps, RARE, take, writingSteps } from './steps.js';
import { Typist } from './typist.js';
import { Witness } from './witness.js';

const anySite = fc.record(
  { 'max-age': fc.constant('86400'), preload: fc.constant('/api/staff /page/preloaded') },
  { requiredKeys: [] },
);

async function play(attributes, seed, steps, tested, fault) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const witness = new Witness(tested);
  const browser = (witness.browser = new Browser(attributes, random, witness, fault));
  witness.typist = new Typist(browser, tested);
  try {
    for (const step of [['view', 0, 'a'], ['fetch', 0, 'staff'], ...steps]) {
      await take({ browser, witness }, step);
      await browser.clock.run(3000);
      witness.checkAll();
    }
  } finally {
    browser.restart();
    await browser.storage.close();
  }
}

const noneTested = () => ({ 1: 0, 2: 0, 3: 0, 4: 0, 5: 0 });

const sequences = (steps, tested, fault) =>
  fc.asyncProperty(anySite, fc.integer({ min: 1, max: 1e9 }), steps, (...given) =>
    // Some engines leave the message out of a stack, which is all that the report shows.
    play(...given, tested, fault).catch((error) => Promise.reject(String(error))),
  );

describe('the kit, through random sequences of events,', function () {
  this.timeout(0);

  it('keeps the five promises', async () => {
    const { MODEL_RUNS = 150, MODEL_SEED = 1 } = await remote('Engine').environment();
    const tested = noneTested();
    await fc.assert(sequences(fc.oneof({ arbitrary: anySteps, weight: 2 }, writingSteps), tested), {
      seed: Number(MODEL_SEED),
      numRuns: Number(MODEL_RUNS),
      includeErrorInReport: true,
      examples: RARE.map((steps) => [{}, 1, steps]),
    });
    console.log(`${MODEL_RUNS} sequences. Checks of each promise: ${Object.values(tested).join(', ')}.`);
    expect(Object.values(tested)).not.to.include(0);
  });

  for (const [name, [fault, words, steps]] of Object.entries(FAULTS)) {
    it(`is caught out when ${name}`, async () => {
      const { errorInstance } = await fc.check(sequences(writingSteps, noneTested(), fault), {
        seed: 1,
        numRuns: 300,
        endOnFailure: true,
        examples: steps ? [[{}, 1, steps]] : [],
      });
      expect(String(errorInstance)).to.match(new RegExp(words));
    });
  }
});
