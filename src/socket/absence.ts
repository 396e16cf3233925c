import type { SocketReport } from '../core/socket-protocol.js';
import { SECOND } from '../core/time.js';
import { report } from './provider.js';

/** By either measure, a server has stayed away for longer than a restart takes. */
const LONG = { ms: 30 * SECOND, retries: 7 };
/** A server that refuses a socket may first accept it. */
const SHORTEST_CONNECTION = SECOND;

/** Tells the provider when a socket has been without its server for so long that the page is out of date. */
export class Absence {
  #isTold = false;
  #untilLong: number | undefined;
  #untilEnd: number | undefined;

  constructor(private readonly socket: SocketReport['socket']) {}

  begin(): void {
    clearTimeout(this.#untilEnd);
    this.#untilLong ??= setTimeout(() => this.tell(), LONG.ms);
  }

  /** Settles when the provider has looked for an incident. */
  retry(retry: number): Promise<unknown> | undefined {
    this.#isTold ||= retry > LONG.retries;
    return report({ socket: this.socket, retry, gaveUp: this.#isTold || undefined });
  }

  tell(final = false): void {
    for (const timer of [this.#untilLong, this.#untilEnd]) clearTimeout(timer);
    this.#isTold = true;
    void report({ socket: this.socket, gaveUp: true, final });
  }

  endSoon(): void {
    this.#untilEnd = setTimeout(() => this.end(), SHORTEST_CONNECTION);
  }

  end(): void {
    for (const timer of [this.#untilLong, this.#untilEnd]) clearTimeout(timer);
    this.#untilLong = undefined;
    this.#isTold = false;
    void report({ socket: this.socket });
  }
}
