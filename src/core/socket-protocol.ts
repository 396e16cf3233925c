// What a socket and the provider say to each other. They may come from different bundles and releases.

export const SOCKET_EVENT = 'offline-mode-socket';

/**
 * The retry that also prompts a probe. By then the backoff has spread the fleet, and a mere restart
 * is over; from then on an outage costs one probe a minute in place of four handshakes.
 */
export const PROBING_RETRY = 5;

export interface SocketReport {
  socket: { reconnect(): void };
  /** The number of the retry that is about to be made. */
  retry?: number;
  /** Live updates have stopped, though it may still be trying. */
  gaveUp?: boolean | undefined;
  /** It cannot be started again. */
  final?: boolean;
  /** Set by the provider: settles when it has looked for an incident. */
  checked?: Promise<unknown>;
}
