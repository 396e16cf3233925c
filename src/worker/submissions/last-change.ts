import { lasting } from '../platform/state.js';
import * as site from '../site/site.js';
import { latestOf, notAfter, withChange, withoutChange, type ChangeTimes } from './change-times.js';

// When the person last changed something, so that an older copy can say that it is one.

let times: ChangeTimes = [];
const store = lasting<number>('changed', (stored = 0) => (times = withChange(times, stored)));

function keep(next: ChangeTimes): void {
  if (latestOf(next) !== latestOf(times) && !site.isDormant()) store(latestOf(next));
  times = next;
}

export function changedAt(): number {
  keep(notAfter(times, Date.now()));
  return latestOf(times);
}

export const noteChange = (at: number): void => keep(withChange(times, at));

export const withdrawChange = (at: number): void => keep(withoutChange(times, at));
