import { simulateFleet, simulatePeer } from './fleet.js';
import { coinFlip, exponentialWithoutDraw, partysocket } from './peers.js';
import { OUTAGE, SAME_INSTANT, SCENARIOS } from './scenarios.js';

/** The kit's three schedules beside their naive peers. Peaks count `from` the second when the server is back. */
export async function compare(
  browsers,
  seed,
  simulate = (scenario) => simulateFleet(scenario, browsers, seed),
) {
  const declared = SCENARIOS['Declared, jitter'];
  const jitter = await simulate(declared);
  const exponential = await simulate(SCENARIOS['Declared, exponential']);
  const morning = await simulate(SAME_INSTANT);
  const afterOutage = { from: OUTAGE[1], spans: [OUTAGE], flat: browsers / 300 };
  return {
    'Preload starts': {
      from: 0,
      spans: [],
      flat: browsers / 270,
      kit: morning['preload start'],
      peer: ['coin flip', simulatePeer(coinFlip, SAME_INSTANT, browsers, seed)],
    },
    'Exits, exponential': {
      ...afterOutage,
      kit: exponential.exit,
      peer: ['no draw', simulatePeer(exponentialWithoutDraw, declared, browsers, seed)],
    },
    'Socket reconnections': {
      ...afterOutage,
      kit: jitter.reconnection,
      peer: ['partysocket', simulatePeer(partysocket, declared, browsers, seed)],
    },
  };
}
