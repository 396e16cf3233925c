import { mayInsist } from '../../core/incident.js';
import { INSISTENCE } from '../../core/protocol.js';
import { monitor } from './incidents.js';

// The kit may be wrong about an outage, so the person can go past it: with one page's writes, and the next page.

/** When each document last insisted, and when one did whose page is still to come. */
const insistedAt = new Map<string | undefined, number>();
let awaitedSince: number | undefined;

function holds(since: number | undefined): boolean {
  if (since === undefined || performance.now() - since >= INSISTENCE) return false;
  return monitor.incident.phase === 'normal' || mayInsist(monitor.incident);
}

export function insist(documentId: string): void {
  insistedAt.set(documentId, (awaitedSince = performance.now()));
}

export const insistsOnWrites = (documentId: string | undefined): boolean => holds(insistedAt.get(documentId));

/** Whether the page that is now asked for is the one. Any later gets its copy again. */
export function takeInsistence(): boolean {
  const isIt = holds(awaitedSince);
  awaitedSince = undefined;
  return isIt;
}
