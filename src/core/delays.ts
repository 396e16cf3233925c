import { SECOND } from './time.js';

/** How a fleet of browsers spreads its return after an incident. */
export type Strategy =
  | { type: 'jitter'; maxSeconds: number }
  | { type: 'exponential'; baseSeconds: number; stepSeconds: number; capSeconds: number };

export const DEFAULT_JITTER = { type: 'jitter', maxSeconds: 60 } satisfies Strategy;

export const DEFAULT_EXPONENTIAL = {
  type: 'exponential',
  baseSeconds: 5,
  stepSeconds: 60,
  capSeconds: 300,
} satisfies Strategy;

/** Full jitter: a uniform draw, in milliseconds, from a window that doubles up to a cap. */
export function backoff(baseSeconds: number, doublings: number, capSeconds: number, random: number): number {
  // Bounded, because 0 × 2^1024 is NaN.
  return random * Math.min(capSeconds, baseSeconds * 2 ** Math.min(doublings, 64)) * SECOND;
}

/** After this many failed checks, an outage has outlasted a restart. */
export const QUICK_CHECKS = 6;

/**
 * The wait after a failed check. With its timeout, none is over half a minute. The draws soon spread a
 * fleet over that time, and a nearly even beat then keeps it flat, as further full draws would not.
 */
export const probeDelay = (failures: number, random: number): number =>
  failures < QUICK_CHECKS ? backoff(1, failures, 27, random) : (24 + 3 * random) * SECOND;

/** How long a browser that spent `elapsed` milliseconds in an incident waits before it returns. */
export function exitDelay(strategy: Strategy, elapsed: number, random: number): number {
  return strategy.type === 'jitter'
    ? random * strategy.maxSeconds * SECOND
    : backoff(strategy.baseSeconds, elapsed / SECOND / strategy.stepSeconds, strategy.capSeconds, random);
}

export const SOCKET_BACKOFF = { baseSeconds: 1, capSeconds: 30 };

/**
 * How long a socket waits after `failures` retries. When a stable connection drops and does not come
 * straight back, a whole `crowd` has lost it at once, so the three shortest windows are skipped.
 */
export const socketDelay = (
  { baseSeconds, capSeconds }: typeof SOCKET_BACKOFF,
  failures: number,
  crowd: boolean,
  random: number,
): number => backoff(baseSeconds, crowd && failures ? failures + 3 : failures, capSeconds, random);
