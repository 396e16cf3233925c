import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { simulateBrowser } from './browser.js';
import { SECOND } from './scenarios.js';

export const BIN_SECONDS = 5;
export const ORIGIN_KINDS = ['page view', 'preload', 'socket', 'probe'];

export function seeded(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

/** Events per second, in bins. */
export class Rates {
  #counts;

  constructor(end) {
    this.#counts = new Float64Array(end / SECOND / BIN_SECONDS);
  }

  add = (time) => {
    const bin = Math.floor(time / SECOND / BIN_SECONDS);
    if (bin >= 0 && bin < this.#counts.length) this.#counts[bin]++;
  };

  /** Between two times, in seconds. */
  values(from = 0, to = Infinity) {
    return Array.from(this.#counts, (count) => count / BIN_SECONDS).slice(
      from / BIN_SECONDS,
      to / BIN_SECONDS,
    );
  }

  peak(from, to) {
    return Math.max(0, ...this.values(from, to));
  }
}

/** The rate of each kind of event, and of `origin`: all that reaches the server. */
export async function simulateFleet(scenario, browsers, seed) {
  const kinds = [...ORIGIN_KINDS, 'origin', 'exit', 'preload start', 'reconnection'];
  const rates = Object.fromEntries(kinds.map((kind) => [kind, new Rates(scenario.end)]));
  const random = seeded(seed);
  function count(kind, time) {
    rates[kind].add(time);
    if (ORIGIN_KINDS.includes(kind)) rates.origin.add(time);
  }
  for (let n = 0; n < browsers; n++) await simulateBrowser(scenario, random, count);
  return rates;
}

export function simulatePeer(peer, { end }, browsers, seed) {
  const rates = new Rates(end);
  const random = seeded(seed);
  for (let n = 0; n < browsers; n++) peer(random, rates.add);
  return rates;
}
