import { TypedEventTarget } from 'typescript-event-target';
import { socketDelay } from '../core/delays.js';
import { SECOND } from '../core/time.js';
import { Absence } from './absence.js';
import { readOptions, socketUrl, type Options, type ReconnectingSocketOptions } from './options.js';
import { inIncident, onCopy, provider, providerReady } from './provider.js';

export interface ReconnectingSocketEvents extends WebSocketEventMap {
  giveup: Event;
}

type Handler<Type extends Event> = ((event: Type) => unknown) | null;
type Address = string | URL;

const CONNECTING = 0;
const OPEN = 1;
const CLOSING = 2;
const CLOSED = 3;
const ABNORMAL = 1006;
const GOING_AWAY = 1001;
/** On these, some libraries open a socket of their own, beside the one that is already retrying. */
const ASKS_FOR_RETRY = [ABNORMAL, 1011, 1012, 1013];

const NORMAL_CLOSURE = 1000;
/** A page may put this class in its place, for a library that makes its own sockets. */
const NativeSocket = globalThis.WebSocket;

/** A `WebSocket` that comes back by itself, without joining a stampede. It queues and replays nothing. */
export class ReconnectingSocket extends TypedEventTarget<ReconnectingSocketEvents> {
  static readonly CONNECTING = CONNECTING;
  static readonly OPEN = OPEN;
  static readonly CLOSING = CLOSING;
  static readonly CLOSED = CLOSED;
  readonly CONNECTING = CONNECTING;
  readonly OPEN = OPEN;
  readonly CLOSING = CLOSING;
  readonly CLOSED = CLOSED;

  onopen: Handler<Event> = null;
  onmessage: Handler<MessageEvent> = null;
  onerror: Handler<Event> = null;
  onclose: Handler<CloseEvent> = null;

  readonly #address: Address | (() => Address | Promise<Address>);
  readonly #options: Options;
  readonly #finished = new AbortController();
  readonly #absence = new Absence(this);
  #url = '';
  #binaryType: BinaryType = 'blob';
  #readyState = CONNECTING;
  #socket: WebSocket | undefined;
  /** The attempt or connection under way. Aborting it silences everything that belongs to it. */
  #attempt: AbortController | undefined;
  #timer: number | undefined;
  #retries = 0;
  #openedAt: number | undefined;
  #wasStable = false;
  #hasOpened = false;
  #openedOffline = false;
  /** Waiting for the network, the page or the end of an incident, and not for a timer. */
  #paused = false;

  constructor(
    url: Address | (() => Address | Promise<Address>),
    options?: ReconnectingSocketOptions | string | string[],
  ) {
    super();
    this.#options = readOptions(options);
    this.#address = typeof url === 'function' ? url : (this.#url = socketUrl(url));
    for (const type of ['open', 'message', 'error', 'close'] as const) {
      this.addEventListener(type, (event) => {
        this[`on${type}`]?.(event as never);
      });
    }
    const { signal } = this.#finished;
    const resume = (): void => {
      if (this.#readyState === CONNECTING) this.#connect();
    };
    addEventListener('online', resume, { signal });
    document.addEventListener('resume', () => (this.#readyState === OPEN ? this.#ping() : resume()), {
      signal,
    });
    addEventListener('pageshow', ({ persisted }) => persisted && resume(), { signal });
    document.addEventListener('offline-mode-change', () => this.#paused && resume(), { signal });
    // An open socket keeps a page out of the back/forward cache, and would be dead on its return.
    addEventListener('pagehide', () => this.#readyState < CLOSING && this.#drop(GOING_AWAY, true), {
      signal,
    });
    this.#connect();
  }

  /** `CONNECTING` whenever it is on its way back. */
  get readyState(): number {
    return this.#readyState;
  }

  get url(): string {
    return this.#url;
  }

  get protocol(): string {
    return this.#socket?.protocol ?? '';
  }

  get extensions(): string {
    return this.#socket?.extensions ?? '';
  }

  get bufferedAmount(): number {
    return this.#socket?.bufferedAmount ?? 0;
  }

  get binaryType(): BinaryType {
    return this.#binaryType;
  }

  set binaryType(type: BinaryType) {
    this.#binaryType = type;
    if (this.#socket) this.#socket.binaryType = type;
  }

  /** Throws unless the socket is open. */
  send(data: Parameters<WebSocket['send']>[0]): void {
    if (this.#readyState !== OPEN || this.#socket?.readyState !== OPEN) {
      throw new DOMException('The socket is not open.', 'InvalidStateError');
    }
    this.#socket.send(data);
  }

  /** Closes for good. */
  close(code?: number, reason?: string): void {
    this.#socket?.close(code, reason);
    this.#finished.abort();
    this.#absence.end();
    if (this.#readyState >= CLOSING) return;
    const wasOpen = this.#readyState === OPEN;
    this.#readyState = CLOSING;
    // An open connection reports its own close, unless it has gone dead.
    if (!wasOpen) this.#abandon();
    this.#after(wasOpen ? this.#options.timeoutSeconds * SECOND : 0, () =>
      this.#drop(wasOpen ? ABNORMAL : (code ?? NORMAL_CLOSURE)),
    );
  }

  /** Starts again after `giveup`, or ends the present wait. */
  reconnect(): void {
    if (this.#finished.signal.aborted || this.#readyState === OPEN) return;
    this.#absence.end();
    this.#readyState = CONNECTING;
    this.#retries = 0;
    this.#connect();
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #connect(): void {
    if (this.#attempt) return;
    const { signal } = (this.#attempt = new AbortController());
    let started = false;
    const start = (): void => {
      if (started || signal.aborted) return;
      started = true;
      this.#dial(signal).catch((error: unknown) => this.#fail(error, signal));
    };
    this.#paused = false;
    // Only the provider knows of an incident. A live page has just heard from the server, so it waits less.
    const known = this.#retries ? this.#absence.retry(this.#retries) : providerReady();
    this.#after(onCopy() ? this.#options.timeoutSeconds * SECOND : SECOND, start);
    void Promise.resolve(known).then(start);
  }

  async #dial(signal: AbortSignal): Promise<void> {
    const { protocols, timeoutSeconds, heartbeat } = this.#options;
    // The first attempt is always made: on some VPNs the browser says "offline" all day.
    if (inIncident() || (this.#retries && !navigator.onLine && !this.#openedOffline)) {
      this.#abandon();
      this.#paused = true;
      if (inIncident()) this.#absence.end();
      return;
    }
    this.#after(timeoutSeconds * SECOND, () => this.#drop(ABNORMAL));
    const address = this.#address;
    if (typeof address === 'function') this.#url = socketUrl(await address());
    if (signal.aborted) return;

    const socket = (this.#socket = new NativeSocket(this.#url, protocols));
    socket.binaryType = this.#binaryType;
    const listen = <Type extends keyof WebSocketEventMap>(
      type: Type,
      listener: (event: WebSocketEventMap[Type]) => unknown,
    ): void => socket.addEventListener(type, listener, { signal });
    listen('open', () => this.#open(socket, signal).catch((error: unknown) => this.#fail(error, signal)));
    listen('error', () => this.dispatchTypedEvent('error', new Event('error')));
    listen('close', (event) => this.#drop(event));
    listen('message', ({ data, origin }: MessageEvent<unknown>) => {
      this.#awaitSilence();
      if (data !== heartbeat?.reply)
        this.dispatchTypedEvent('message', new MessageEvent('message', { data, origin }));
    });
  }

  async #open(socket: WebSocket, signal: AbortSignal): Promise<void> {
    this.#readyState = OPEN;
    const resyncing = this.#hasOpened && this.#options.resync?.(socket);
    if (resyncing instanceof Promise && !signal.aborted) {
      this.#readyState = CONNECTING;
      await resyncing;
    }
    if (signal.aborted || this.#finished.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#readyState = OPEN;
    this.#hasOpened = true;
    this.#openedOffline = !navigator.onLine;
    this.#openedAt = performance.now();
    this.#awaitSilence();
    this.#absence.endSoon();
    this.dispatchTypedEvent('open', new Event('open'));
  }

  #awaitSilence(): void {
    const { heartbeat } = this.#options;
    if (heartbeat && this.#readyState === OPEN)
      this.#after(heartbeat.intervalSeconds * SECOND, () => this.#ping());
  }

  #ping(): void {
    const { heartbeat } = this.#options;
    if (!heartbeat) return;
    this.#socket?.send(heartbeat.message);
    this.#after(heartbeat.timeoutSeconds * SECOND, () => this.#drop(ABNORMAL));
  }

  /** The URL function or `resync` has failed. */
  #fail(error: unknown, signal: AbortSignal): void {
    if (!signal.aborted)
      this.dispatchTypedEvent('error', new ErrorEvent('error', { error, message: String(error) }));
    if (!signal.aborted) this.#drop(ABNORMAL);
  }

  #abandon(): void {
    clearTimeout(this.#timer);
    this.#attempt?.abort();
    this.#socket?.close();
    this.#attempt = this.#socket = undefined;
  }

  #drop(cause: CloseEvent | number, frozen = false): void {
    const { stableSeconds, maxAttempts, shouldReconnect } = this.#options;
    const { code, reason, wasClean } =
      typeof cause === 'number' ? { code: cause, reason: '', wasClean: false } : cause;
    const closing = (given: number): CloseEvent => new CloseEvent('close', { code: given, reason, wasClean });
    this.#abandon();
    if (this.#openedAt !== undefined) {
      this.#wasStable = performance.now() - this.#openedAt >= stableSeconds * SECOND;
      if (this.#wasStable) this.#retries = 0;
    }
    this.#openedAt = undefined;

    const refused = !frozen && this.#readyState !== CLOSING && shouldReconnect?.(closing(code)) === false;
    if (refused) this.#finished.abort();
    const final = this.#finished.signal.aborted;
    const gaveUp = !final && !frozen && this.#retries >= maxAttempts;
    this.#readyState = final || gaveUp ? CLOSED : CONNECTING;
    if (!final && !gaveUp && !frozen) {
      this.#after(
        socketDelay(this.#options, this.#retries++, this.#wasStable && !!provider(), Math.random()),
        () => this.#connect(),
      );
    }
    if (gaveUp || (refused && code !== NORMAL_CLOSURE)) this.#absence.tell(final);
    else if (final || frozen) this.#absence.end();
    else this.#absence.begin();
    this.dispatchTypedEvent('close', closing(ASKS_FOR_RETRY.includes(code) ? GOING_AWAY : code));
    if (gaveUp) this.dispatchTypedEvent('giveup', new Event('giveup'));
  }
}
