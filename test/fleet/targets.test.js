import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { compare } from './compare.js';
import { simulateFleet } from './fleet.js';
import { OUTAGE, SCENARIOS } from './scenarios.js';

const BROWSERS = 10_000;
const SEED = 7;

describe('ten thousand simulated browsers', () => {
  let comparisons;
  before(async () => (comparisons = await compare(BROWSERS, SEED)));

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
    const { socket, reconnection } = await simulateFleet(SCENARIOS['Declared, jitter'], BROWSERS, SEED);
    assert.equal(socket.peak(...OUTAGE), 0);
    assert.equal(Math.round(reconnection.values().reduce((sum, rate) => sum + rate * 5)), BROWSERS);
  });

  it('make little more than one attempt each in the first seconds of an undeclared outage', async () => {
    const { origin } = await simulateFleet(SCENARIOS['Undeclared, with a strategy'], BROWSERS, SEED);
    assert.ok(origin.peak(...OUTAGE) * 5 < 1.5 * BROWSERS);
  });
});
