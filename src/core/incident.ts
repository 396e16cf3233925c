import { DEFAULT_JITTER, exitDelay, probeDelay, type Strategy } from './delays.js';
import { isDead, isError, TOO_MANY_REQUESTS, type Reply } from './replies.js';
import type { Messages, Verdict } from './status/parse-status.js';
import { MINUTE, SECOND } from './time.js';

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
  /** When a detected incident is checked next, and how many of its checks have failed. */
  probeAt?: number | undefined;
  failedProbes?: number | undefined;
  message?: Messages | undefined;
  eta?: number | undefined;
  strategy?: Strategy | undefined;
  /** The pages that worked and now fail, with no success of the person's between them. The probe may be one. */
  failing?: Failure[] | undefined;
  /** Another page has been tried since the first of those, and worked. */
  othersWork?: boolean | undefined;
  /** Only a page can end it, for the probe has not shown it. */
  byPages?: boolean | undefined;
  /** The server gives no answer at all, so nothing need wait for one. */
  hangs?: boolean | undefined;
  /** What the probe answers when all is well. */
  usualProbe?: Reply | undefined;
  /** The server has proved slow, and its silence is given this long. */
  patience?: number | undefined;
}

export interface Failure {
  /** A checksum, because this outlasts a user's copies. */
  page: string;
  reply: Reply;
  probe?: boolean | undefined;
}

/** What came of the probe, of the person's own request for a page, or of the kit's trial of a saved one. */
export interface Sighting {
  by: 'probe' | 'person' | 'trial';
  page: string;
  reply: Reply;
  /** How long it took, if that was longer than a page waits. */
  slow?: number | undefined;
  /** The probe's word stands, because there is no page to try. */
  alone?: boolean | undefined;
  /** A proxy or a cache could have given this page with no backend behind it. */
  static?: boolean | undefined;
}

export interface Moment {
  now: number;
  /** A uniform draw from 0 to 1. */
  random: number;
  /** The browser was not watching, or the person has insisted, so there is no crowd to wait with. */
  late: boolean;
  online: boolean;
}

const LONG_AGO = 1;
const MOST_FAILING = 3;
/** What a person does brings the next check forward, to no sooner than this after the last. */
const ACT_GAP = 3 * SECOND;

export const NORMAL: Incident = { phase: 'normal' };

export const isDeclared = ({ phase, cause }: Incident): boolean =>
  phase === 'incident' && cause === 'declared';
export const isDetected = ({ phase, cause }: Incident): boolean =>
  phase === 'incident' && cause !== 'declared';

/** Whether the person may go past the kit, because no operator has asked them to wait. */
export const mayInsist = ({ phase, cause }: Pick<Incident, 'phase' | 'cause'>): boolean =>
  phase !== 'normal' && cause !== 'declared';

/** A page may really be gone, so a 404 is a failure only while the probe has begun to get one too. */
export const isFailure = ({ failing = [] }: Incident, reply: Reply): boolean =>
  isError(reply) && (reply !== 404 || failing.some((each) => each.probe && each.reply === 404));

/** What is known of the site stays, for a later incident. */
export const ended = ({ strategy, usualProbe, patience }: Incident): Incident => ({
  ...NORMAL,
  strategy,
  usualProbe,
  patience,
});

function recover(incident: Incident, { now, random, late }: Moment): Incident {
  const { cause, since = now, strategy } = incident;
  const delay = late ? 0 : Math.round(exitDelay(strategy ?? DEFAULT_JITTER, now - since, random));
  return { ...ended(incident), ...(delay && { phase: 'recovering', cause, since, until: now + delay }) };
}

export function afterTime(incident: Incident, now: number): Incident {
  const { until = Infinity, eta = Infinity } = incident;
  return now >= until ? ended(incident) : now >= eta ? { ...incident, eta: undefined } : incident;
}

export function afterStatus(incident: Incident, verdict: Verdict, moment: Moment): Incident {
  const { available, message, eta, strategy } = verdict;
  const { now } = moment;
  if (!available) {
    const { since = now, hangs } = incident;
    const declared = { phase: 'incident', cause: 'declared', since, confirmedAt: now } as const;
    return afterTime({ ...ended(incident), ...declared, hangs, message, eta, strategy }, now);
  }
  // A hurried `{"available": true}` must not undo the strategy that the incident was declared with.
  if (isDeclared(incident)) return recover({ ...incident, strategy: strategy ?? incident.strategy }, moment);
  return { ...incident, strategy };
}

/** Nobody is left to end a declared incident, so the probe decides. */
export const afterWithdrawal = (incident: Incident, now: number): Incident =>
  isDeclared(incident) ? { ...incident, cause: 'detected', probeAt: now } : incident;

/** The person has clicked or opened something. */
export function afterAct(incident: Incident, now: number): Incident {
  const { probeAt = -Infinity, confirmedAt = now } = incident;
  const soonest = Math.max(now, confirmedAt + ACT_GAP);
  return soonest < probeAt ? { ...incident, probeAt: soonest } : incident;
}

export function afterSighting(incident: Incident, sighting: Sighting, moment: Moment): Incident {
  const { by, reply } = sighting;
  if (isDeclared(incident)) return { ...incident, hangs: reply === 'silence' || undefined };
  if (reply === TOO_MANY_REQUESTS) return isDetected(incident) ? goesOn(incident, reply, moment) : incident;
  if (by === 'probe') return afterProbe(incident, sighting, moment);
  if (isFailure(incident, reply)) return afterFailure(incident, sighting, moment);
  if (reply !== 404) return afterSuccess(incident, sighting, moment);
  // A page that is gone is no witness. It is noted all the same, so that another gets its turn.
  return by === 'trial' && isDetected(incident) ? afterFailure(incident, sighting, moment) : incident;
}

function afterProbe(incident: Incident, sighting: Sighting, moment: Moment): Incident {
  const { reply, alone, slow } = sighting;
  const isUsual = reply === incident.usualProbe && !isDead(reply);
  if (isError(reply) && !isUsual) {
    // One that has been seen to fail while pages work proves nothing, until it has worked again.
    const counts = !isDead(incident.usualProbe) || isDetected(incident);
    return counts ? afterFailure(incident, sighting, moment) : incident;
  }
  if (isDetected(incident) && incident.byPages && !alone) return incident;
  const known = { ...incident, usualProbe: reply };
  if (isDetected(incident)) return leave(paced(known, slow), moment);
  return { ...known, failing: incident.failing?.filter(({ probe }) => !probe) };
}

function afterFailure(incident: Incident, { by, page, reply, alone }: Sighting, moment: Moment): Incident {
  const { failing: before = [], othersWork } = incident;
  const others = before.filter((each) => each.page !== page);
  // The probe and the page at its address are one witness.
  const probe = by === 'probe' || before.some((each) => each.page === page && each.probe);
  const failing = [...others, { page, reply, probe }].slice(-MOST_FAILING);
  const probeIsDead =
    by === 'probe' ? isDead(reply) : failing.some((each) => each.probe && isDead(each.reply));
  if (isDetected(incident)) {
    if (by === 'person') return { ...incident, hangs: reply === 'silence' || undefined };
    return goesOn(
      { ...incident, failing, byPages: incident.byPages ?? (!probeIsDead || undefined) },
      reply,
      moment,
    );
  }
  // Silence has been waited for once already. Only the person's own visit to that address casts doubt on it.
  const isBeyondDoubt =
    by === 'probe' && probeIsDead && (!!alone || (reply === 'silence' && others.length === before.length));
  if (!isBeyondDoubt && failing.length < (othersWork ? 3 : 2)) return { ...incident, failing };
  const { since = moment.now } = incident;
  return goesOn({ ...ended(incident), since, failing, byPages: !probeIsDead || undefined }, reply, moment);
}

function afterSuccess(incident: Incident, sighting: Sighting, moment: Moment): Incident {
  const { by, page, slow } = sighting;
  const { failing = [] } = incident;
  const recovered = failing.some((each) => each.page === page);
  if (isDetected(incident))
    return sighting.static && !recovered ? incident : leave(paced(incident, slow), moment);
  // A page works, so whatever the probe gets now is what it gets on a healthy site.
  const usualProbe =
    failing.find((each) => each.probe && (by === 'trial' || each.page !== page))?.reply ??
    incident.usualProbe;
  const left = by === 'person' ? [] : failing.filter((each) => !each.probe && each.page !== page);
  const known = {
    ...incident,
    usualProbe,
    failing: left.length ? left : undefined,
    othersWork: left.length > 0 || undefined,
  };
  if (by !== 'person') return known;
  return moment.late && mayInsist(known) ? ended(known) : paced(known, slow);
}

/** An answer that ends an incident by coming late shows a slow server. Each quick page then halves the allowance. */
function paced(incident: Incident, slow: number | undefined): Incident {
  const { patience = 0 } = incident;
  if (!slow) return { ...incident, patience: patience > 2 * SECOND ? patience / 2 : undefined };
  if (!patience && !isDetected(incident)) return incident;
  return { ...incident, patience: Math.min(Math.max(patience, 3 * slow), MINUTE) };
}

function goesOn(incident: Incident, reply: Reply, { now, random, online }: Moment): Incident {
  const { failedProbes = 0 } = incident;
  return {
    ...incident,
    phase: 'incident',
    cause: online ? 'detected' : 'offline',
    confirmedAt: now,
    probeAt: now + probeDelay(failedProbes, random),
    failedProbes: failedProbes + 1,
    hangs: reply === 'silence' || undefined,
  };
}

function leave(incident: Incident, moment: Moment): Incident {
  const { strategy, cause, since = moment.now } = incident;
  // A device that was offline returns alone, so there is no crowd to spread.
  const crowded = strategy && cause === 'detected' && moment.now - since > MINUTE;
  return crowded ? recover(incident, moment) : ended(incident);
}

/** After the clock is set back by `ms`, the return is as far off as it was. Nobody knows how old the last check is. */
export function rewound(incident: Incident, ms: number): Incident {
  const moved = { ...incident };
  for (const field of ['since', 'until'] as const) moved[field] &&= moved[field] - ms;
  for (const field of ['confirmedAt', 'probeAt'] as const) moved[field] &&= LONG_AGO;
  return moved;
}
