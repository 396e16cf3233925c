import type { Settings } from './settings.js';
import { SECOND } from './time.js';

export type PreloadTiming = Pick<Settings, 'preloadDelay' | 'preloadInterval'>;

/** When a list is due, and this browser's own start in the window that then opens. */
export interface Schedule {
  dueAt: number;
  startAt: number;
}

/** Beyond this, the browser was closed or asleep, and so were many others that are all back now. */
const LONG_OVERDUE = 30 * SECOND;

/** One uniform draw. Asking "now?" again and again would crowd the start of the window. */
export function dueAt(
  time: number,
  { preloadDelay: [earliest, latest] }: PreloadTiming,
  random: number,
): Schedule {
  return { dueAt: time, startAt: time + earliest + random * (latest - earliest) };
}

export const afterRun = (now: number, timing: PreloadTiming, random: number): Schedule =>
  dueAt(now + timing.preloadInterval, timing, random);

/** The schedule as of now: the same one, unless there is none or it can no longer be kept. */
export function kept(
  schedule: Schedule | undefined,
  now: number,
  timing: PreloadTiming,
  random: number,
): Schedule {
  const overdue = !schedule || now - schedule.startAt > LONG_OVERDUE;
  // The clock was set back, or the site has shortened its times.
  const tooFar =
    schedule &&
    (schedule.dueAt - now > timing.preloadInterval ||
      schedule.startAt - schedule.dueAt > timing.preloadDelay[1] + 1);
  return overdue || tooFar ? dueAt(now, timing, random) : schedule;
}
