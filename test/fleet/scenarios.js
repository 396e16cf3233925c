import { DEFAULT_EXPONENTIAL } from '../../dist/lib/core/delays.js';

export const SECOND = 1000;
export const WINDOW = { type: 'jitter', maxSeconds: 300 };
/** The ten-minute outage, in seconds. */
export const OUTAGE = [60, 660];

/** The backend is down during each of `spans`. If that is `declared`, the status document says so meanwhile. */
export function outage(spans, { declared, strategy, end = 1500 }) {
  const downs = spans.map((span) => span.map((seconds) => seconds * SECOND));
  const isUp = (now) => !downs.some(([from, to]) => now >= from && now < to);
  isUp.nextFailure = (now) => downs.find(([, to]) => now < to)?.[0] ?? Infinity;
  return {
    isUp,
    spans,
    end: end * SECOND,
    statusAt: (now) => ({ available: !declared || isUp(now), strategy }),
  };
}

const morning = (seconds) => ({ ...outage([], { end: 600 }), opensAt: (draw) => draw * seconds * SECOND });

export const SCENARIOS = {
  'Declared, jitter': outage([OUTAGE], { declared: true, strategy: WINDOW }),
  'Declared, exponential': outage([OUTAGE], { declared: true, strategy: DEFAULT_EXPONENTIAL }),
  'Undeclared, with a strategy': outage([OUTAGE], { strategy: WINDOW }),
  'Undeclared, without one': outage([OUTAGE], {}),
  'Relapse during recovery': outage(
    [
      [60, 420],
      [570, 780],
    ],
    { declared: true, strategy: WINDOW },
  ),
  'All open the site within a minute': morning(60),
};

export const SAME_INSTANT = morning(0);
