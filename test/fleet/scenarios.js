import { DEFAULT_EXPONENTIAL } from '../../dist/lib/core/delays.js';

export const SECOND = 1000;
export const WINDOW = { type: 'jitter', maxSeconds: 300 };
/** The ten-minute outage, in seconds. */
export const OUTAGE = [60, 660];

/** What a request gets while each kind of outage lasts. Without its database, a backend still answers the probe. */
const REPLIES = {
  gateway: () => ({ reply: 502 }),
  database: (kind) => ({ reply: kind === 'probe' ? 200 : 500 }),
  slow: () => ({ reply: 200, took: 6 * SECOND }),
};

/** The backend is in trouble during each of `spans`. If that is `declared`, the status document says so meanwhile. */
export function outage(spans, { declared, strategy, how = 'gateway', end = 1500 }) {
  const downs = spans.map((span) => span.map((seconds) => seconds * SECOND));
  const isWell = (now) => !downs.some(([from, to]) => now >= from && now < to);
  const isUp = (now) => how === 'slow' || isWell(now);
  // A socket that is open needs no database.
  isUp.nextFailure = (now) => (how === 'gateway' && downs.find(([, to]) => now < to)?.[0]) || Infinity;
  return {
    isUp,
    replyAt: (now, kind) => (isWell(now) ? { reply: 200 } : REPLIES[how](kind)),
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
  'Database down': outage([OUTAGE], { how: 'database', strategy: WINDOW }),
  'Slow, at 6 s an answer': outage([OUTAGE], { how: 'slow', strategy: WINDOW }),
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
