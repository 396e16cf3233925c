import { SECOND } from '../../core/time.js';

/** For each of the site's latest pages, how long a silence would have been clearly too long. */
export type Pace = readonly number[];

const KEPT = 8;
/** Fewer say too little of how much the site varies. */
const NEEDED = 4;
const MARGIN = 1.5;
/** Below this, a busy device makes a page late as often as the server does. */
export const EARLIEST = SECOND / 10;
export const LATEST = SECOND / 2;

/** A site that is always quick, or always slow, keeps the same pace, which so costs no write. */
export const paceAfter = (pace: Pace, took: number): Pace =>
  [...pace, Math.min(LATEST, Math.max(EARLIEST, Math.ceil(took * MARGIN)))].slice(-KEPT);

/** After how long a page that has not begun to arrive is worth a status check. */
export const lateAfter = (pace: Pace): number => (pace.length < NEEDED ? LATEST : Math.max(...pace));
