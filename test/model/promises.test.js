import { expect } from '@open-wc/testing';
import { remote } from '../support/journey.js';
import { fc } from '../support/property.js';
import { Browser } from './browser.js';
import { anySteps, take } from './steps.js';
import { Witness } from './witness.js';

const anySite = fc.record(
  { 'max-age': fc.constant('86400'), preload: fc.constant('/api/staff /page/preloaded') },
  { requiredKeys: [] },
);

async function play(attributes, seed, steps, tested) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const witness = new Witness(tested);
  const browser = (witness.browser = new Browser(attributes, random, witness));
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

describe('the worker, through random sequences of events,', () => {
  it('keeps the five promises', async function () {
    this.timeout(0);
    const { MODEL_RUNS = 150, MODEL_SEED = 1 } = await remote('Engine').environment();
    const tested = { 1: 0, 2: 0, 3: 0, 4: 0, 5: 0 };
    await fc.assert(
      fc.asyncProperty(anySite, fc.integer({ min: 1, max: 1e9 }), anySteps, (...given) =>
        // Some engines leave the message out of a stack, which is all that the report shows.
        play(...given, tested).catch((error) => Promise.reject(String(error))),
      ),
      { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS), includeErrorInReport: true },
    );
    console.log(`${MODEL_RUNS} sequences. Checks of each promise: ${Object.values(tested).join(', ')}.`);
    expect(Object.values(tested)).not.to.include(0);
  });
});
