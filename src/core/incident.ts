import { backoff, DEFAULT_JITTER, exitDelay, type Strategy } from './delays.js';
import type { Messages, Verdict } from './status/parse-status.js';
import { MINUTE } from './time.js';

export type Phase = 'normal' | 'incident' | 'recovering';
export type Cause = 'declared' | 'detected' | 'offline';

/** One browser's view of an incident. Everything here is a pure function of it, the clock and a draw. */
export interface Incident {
  phase: Phase;
  cause?: Cause | undefined;
  /** When this browser entered the incident. */
  since?: number | undefined;
  /** When the incident was last seen to go on. */
  confirmedAt?: number | undefined;
  /** The end of `recovering`. */
  until?: number | undefined;
  /** When a detected incident probes next, and how many of its probes have failed. */
  probeAt?: number | undefined;
  failedProbes?: number | undefined;
  message?: Messages | undefined;
  eta?: number | undefined;
  strategy?: Strategy | undefined;
}

export interface Moment {
  now: number;
  /** A uniform draw from 0 to 1. */
  random: number;
  /** The browser was not watching, so the crowd has already gone back and there is no need to wait. */
  late: boolean;
}

const LONG_AGO = 1;

export const NORMAL: Incident = { phase: 'normal' };

export const isDeclared = ({ phase, cause }: Incident): boolean =>
  phase === 'incident' && cause === 'declared';
export const isDetected = ({ phase, cause }: Incident): boolean =>
  phase === 'incident' && cause !== 'declared';

/** The strategy stays, for a later detected incident. */
export const ended = ({ strategy }: Incident): Incident => ({ ...NORMAL, strategy });

function recover(incident: Incident, { now, random, late }: Moment): Incident {
  const { cause, since = now, strategy } = incident;
  const delay = late ? 0 : Math.round(exitDelay(strategy ?? DEFAULT_JITTER, now - since, random));
  return delay ? { phase: 'recovering', cause, since, until: now + delay, strategy } : ended(incident);
}

export function afterTime(incident: Incident, now: number): Incident {
  return incident.until !== undefined && now >= incident.until ? ended(incident) : incident;
}

export function afterStatus(incident: Incident, verdict: Verdict, moment: Moment): Incident {
  const { available, message, eta, strategy } = verdict;
  if (!available) {
    const since = incident.since ?? moment.now;
    return { phase: 'incident', cause: 'declared', since, confirmedAt: moment.now, message, eta, strategy };
  }
  // A hurried `{"available": true}` must not undo the strategy that the incident was declared with.
  if (isDeclared(incident)) return recover({ ...incident, strategy: strategy ?? incident.strategy }, moment);
  return { ...incident, strategy };
}

export function afterProbe(incident: Incident, answered: boolean, online: boolean, moment: Moment): Incident {
  if (isDeclared(incident)) return incident;
  const { now, random } = moment;
  const { since = now, failedProbes = 0, strategy } = incident;
  if (!answered) {
    return {
      phase: 'incident',
      cause: online ? 'detected' : 'offline',
      since,
      confirmedAt: now,
      probeAt: now + backoff(1, failedProbes, 120, random),
      failedProbes: failedProbes + 1,
      strategy,
    };
  }
  if (!isDetected(incident)) return incident;
  // A device that was offline returns alone, so there is no crowd to spread.
  const crowded = strategy && incident.cause === 'detected' && now - since > MINUTE;
  return crowded ? recover(incident, moment) : ended(incident);
}

/** After the clock is set back by `ms`, the return is as far off as it was. Nobody knows how old the last check is. */
export function rewound(incident: Incident, ms: number): Incident {
  const moved = { ...incident };
  for (const field of ['since', 'until'] as const) moved[field] &&= moved[field] - ms;
  for (const field of ['confirmedAt', 'probeAt'] as const) moved[field] &&= LONG_AGO;
  return moved;
}
