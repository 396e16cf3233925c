/** When the person's latest changes left. There are several, because any may yet turn out to have failed. */
export type ChangeTimes = readonly number[];

const KEPT = 20;

export const latestOf = (times: ChangeTimes): number => Math.max(0, ...times);

export const withChange = (times: ChangeTimes, at: number): ChangeTimes =>
  [...times, at].sort((a, b) => b - a).slice(0, KEPT);

export const withoutChange = (times: ChangeTimes, at: number): ChangeTimes =>
  times.filter((_, place) => place !== times.indexOf(at));

/** After the clock is set back, a change must not be newer than the copies that are saved from now on. */
export const notAfter = (times: ChangeTimes, now: number): ChangeTimes =>
  times.map((at) => Math.min(at, now));
