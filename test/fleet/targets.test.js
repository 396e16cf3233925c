import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { compare } from './compare.js';
import { simulateFleet } from './fleet.js';
import { outage, OUTAGE, SCENARIOS, SECOND } from './scenarios.js';

const BROWSERS = 10_000;
const SEED = 7;

const SHORT = [60, 180];
const SHORT_AND_UNDECLARED = outage([SHORT], { end: 220 });

const simulated = new Map();

/** Each is simulated once, and only until its peaks are over. */
function simulate(scenario) {
  const end = Math.min(scenario.end, (OUTAGE[1] + 400) * SECOND);
  if (!simulated.has(scenario)) simulated.set(scenario, simulateFleet({ ...scenario, end }, BROWSERS, SEED));
  return simulated.get(scenario);
}

// Before the first test: from then on the runner follows every promise, which makes this three times as slow.
const comparisons = await compare(BROWSERS, SEED, simulate);
const SLOW = SCENARIOS['Slow, at 6 s an answer'];
for (const scenario of [SHORT_AND_UNDECLARED, SCENARIOS['Database down'], SLOW]) await simulate(scenario);

describe('ten thousand simulated browsers', () => {
  for (const [name, timesLower] of [
    ['Preload starts', 9],
    ['Exits, exponential', 3.5],
    ['Socket reconnections', 10],
  ]) {
    it(`${name}: within 1.3 times the flat rate, and ${timesLower} times below the naive schedule`, () => {
      const { kit, peer, flat, from } = comparisons[name];
      assert.ok(kit.peak(from) >= flat && kit.peak(from) <= 1.3 * flat, `the peak is ${kit.peak(from)}`);
      assert.ok(peer[1].peak(from) >= timesLower * kit.peak(from));
    });
  }

  it('attempt no socket during a declared incident, and all come back', async () => {
    const { socket, reconnection } = await simulate(SCENARIOS['Declared, jitter']);
    assert.equal(socket.peak(...OUTAGE), 0);
    assert.equal(Math.round(reconnection.values().reduce((sum, rate) => sum + rate * 5)), BROWSERS);
  });

  it('make little more than one attempt each in the first seconds of an undeclared outage', async () => {
    const { origin } = await simulate(SHORT_AND_UNDECLARED);
    assert.ok(origin.peak(...SHORT) * 5 < 1.5 * BROWSERS);
  });

  for (const [name, scenario, seconds] of [
    ['an outage with no strategy', SHORT_AND_UNDECLARED, 27],
    ['a database outage', SCENARIOS['Database down'], 300],
  ]) {
    it(`return from ${name} within 1.3 times the flat rate`, async () => {
      const peak = (await simulate(scenario)).exit.peak(scenario.spans[0][1]);
      assert.ok(
        peak >= (0.9 * BROWSERS) / seconds && peak <= (1.3 * BROWSERS) / seconds,
        `the peak is ${peak}`,
      );
    });
  }

  it('go on using a slow site, and come back from it within 1.3 times the usual rate', async () => {
    const { 'page view': views } = await simulate(SLOW);
    const usual = BROWSERS / 120;
    assert.ok(Math.min(...views.values(...OUTAGE)) > 0.7 * usual && views.peak(OUTAGE[1]) <= 1.3 * usual);
  });
});
