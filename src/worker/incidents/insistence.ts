import { mayInsist } from '../../core/incident.js';
import { INSISTENCE } from '../../core/protocol.js';
import { monitor } from './incidents.js';

// The kit may be wrong about an outage, so the person can go past it: with one page's writes, and the next page.

let latest: { by: string; at: number; navigated?: boolean } | undefined;

function current(): typeof latest {
  const { incident } = monitor;
  const isAllowed = incident.phase === 'normal' || mayInsist(incident);
  return isAllowed && latest && performance.now() - latest.at < INSISTENCE ? latest : undefined;
}

export function insist(documentId: string): void {
  latest = { by: documentId, at: performance.now() };
}

export const insistsOnWrites = (documentId: string | undefined): boolean =>
  !!documentId && current()?.by === documentId;

/** Whether the page that is now asked for is the one. Any later gets its copy again. */
export function takeInsistence(): boolean {
  const found = current();
  return !!found && !found.navigated && (found.navigated = true);
}
