import { SOCKET_BACKOFF } from '../core/delays.js';
import { resolveUrl } from '../core/url-key.js';

export interface Heartbeat {
  /** The silence after which `message` is sent. 25 by default. */
  intervalSeconds?: number;
  /** How long anything at all may then take to arrive. 10 by default. */
  timeoutSeconds?: number;
  /** `ping` by default. */
  message?: string;
  /** The server's answer, if the application should not see it. */
  reply?: string;
}

export interface ReconnectingSocketOptions {
  protocols?: string | string[];
  /** The first window of the backoff. 1 by default. */
  baseSeconds?: number;
  /** Its largest window. 30 by default. */
  capSeconds?: number;
  /** How long a connection may take to open and resync. 10 by default. */
  timeoutSeconds?: number;
  /** How long a connection must last for the backoff to start again. 10 by default. */
  stableSeconds?: number;
  /** Retries in a row before it gives up. No limit by default. */
  maxAttempts?: number;
  /** Finds half-open connections. A number is the interval. Off by default, since the server must answer. */
  heartbeat?: boolean | number | Heartbeat;
  /** Return false to close for good. */
  shouldReconnect?: (event: CloseEvent) => boolean;
  /** Runs on every reconnection, with the new connection, before `open` and before anything else is sent. */
  resync?: (socket: WebSocket) => unknown;
}

const DEFAULTS = { ...SOCKET_BACKOFF, timeoutSeconds: 10, stableSeconds: 10, maxAttempts: Infinity };

export type Options = Omit<ReconnectingSocketOptions, 'heartbeat'> &
  typeof DEFAULTS & { heartbeat: (Heartbeat & Required<Omit<Heartbeat, 'reply'>>) | undefined };

function withDefaults<Defaults extends object, Given extends object>(
  defaults: Defaults,
  given: Given,
): Defaults & Given {
  const merged = { ...defaults, ...given } as Record<string, unknown>;
  for (const [name, fallback] of Object.entries(defaults as Record<string, unknown>)) {
    const value = (merged[name] ??= fallback);
    // A zero or a NaN would make a loop without a pause.
    const valid =
      typeof value === 'number' && (name === 'maxAttempts' ? value >= 0 : value > 0 && value <= 86400);
    if (typeof fallback === 'number' && !valid) throw new RangeError(`${name} cannot be ${String(value)}.`);
  }
  return merged as Defaults & Given;
}

/** As with `WebSocket`, the second argument may be just the protocols. */
export function readOptions(given: ReconnectingSocketOptions | string | string[] = {}): Options {
  const options = typeof given === 'string' || Array.isArray(given) ? { protocols: given } : given;
  const { heartbeat } = options;
  const beat =
    heartbeat === true ? {} : typeof heartbeat === 'number' ? { intervalSeconds: heartbeat } : heartbeat;
  return {
    ...withDefaults(DEFAULTS, options),
    heartbeat:
      heartbeat && beat
        ? withDefaults({ intervalSeconds: 25, timeoutSeconds: 10, message: 'ping' }, beat)
        : undefined,
  };
}

/** Throws as `WebSocket` does. */
export function socketUrl(given: string | URL): string {
  const url = resolveUrl(String(given), document.baseURI)?.href.replace(/^http/, 'ws') ?? '';
  if (/^wss?:[^#]*$/.test(url)) return url;
  throw new DOMException(`"${String(given)}" is not a WebSocket URL.`, 'SyntaxError');
}
