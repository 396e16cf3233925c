import { PROBING_RETRY, SOCKET_EVENT, type SocketReport } from '../../core/socket-protocol.js';
import type { Link } from '../link/link.js';

/** The sockets whose updates have stopped, with their last word. They outlive a provider that a framework replaces. */
export const stoppedSockets = new Map<SocketReport['socket'], SocketReport>();

/** A dropped socket is often the first sign of an incident, so it retries only once that has been looked into. */
export function watchSockets(link: Link, changed: () => void, signal: AbortSignal): void {
  const heed = (event: Event): void => {
    const report = (event as CustomEvent<SocketReport>).detail;
    if (report.retry)
      report.checked = link.call(report.retry === PROBING_RETRY ? 'trouble' : 'suspect', undefined);
    if (report.gaveUp) stoppedSockets.set(report.socket, report);
    if (report.gaveUp ?? stoppedSockets.delete(report.socket)) changed();
  };
  document.addEventListener(SOCKET_EVENT, heed, { signal });
}
