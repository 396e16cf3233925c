import { Channel, type Body } from '../core/channel.js';
import { causeOf } from '../core/problem.js';
import type { PageCalls, WorkerCalls } from '../core/protocol.js';
import type { Settings } from '../core/settings.js';
import { SECOND, within } from '../core/time.js';
import { findWorker } from './find-worker.js';
import { LocalAuthority } from './local-authority.js';

interface LinkHost extends PageCalls {
  settings(): Settings;
  /** Another worker has taken over, or has come late. */
  reconnected(): void;
}

const START_PATIENCE = 5 * SECOND;
const CALL_PATIENCE = 20 * SECOND;

/** The page's line to whoever decides on incidents: the worker, or a local monitor where there is none. */
export class Link {
  readonly #host: LinkHost;
  readonly #signal: AbortSignal;
  readonly #channel: Channel<WorkerCalls, PageCalls, ServiceWorker>;
  readonly #found: Promise<unknown>;
  #worker: () => ServiceWorker | null = () => null;
  #local: { authority: LocalAuthority; stop: AbortController } | undefined;
  #searching = true;

  constructor(host: LinkHost, isCopy: boolean, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    this.#channel = new Channel<WorkerCalls, PageCalls, ServiceWorker>(host);
    signal.addEventListener('abort', () => this.#channel.hangUp());
    this.#found = within(START_PATIENCE, this.#find(isCopy)).then(() => (this.#searching = false));
  }

  get hasWorker(): boolean {
    return !!this.#worker();
  }

  /** Resolves when the call is done, or has failed. It never rejects and never hangs. */
  async call<Name extends keyof WorkerCalls>(
    name: Name,
    body: Body<WorkerCalls[Name]>,
    patience = CALL_PATIENCE,
  ): Promise<ReturnType<WorkerCalls[Name]> | undefined> {
    // Sent in the same task where possible, because the page may be about to unload.
    if (this.#searching) await this.#found;
    const worker = this.#worker();
    if (!worker) return this.#signal.aborted ? undefined : this.#localAuthority().call(name);
    this.#local?.stop.abort();
    this.#local = undefined;
    if (this.#signal.aborted) {
      this.#channel.tell(worker, name, body);
      return undefined;
    }
    return this.#channel.ask(worker, name, body, patience).catch(() => undefined);
  }

  async #find(isCopy: boolean): Promise<void> {
    const host = this.#host;
    const signal = this.#signal;
    try {
      if (!('serviceWorker' in navigator)) {
        return host.advice('Nothing is saved: service workers need HTTPS, and a browser that allows them.');
      }
      const { serviceWorker } = navigator;
      serviceWorker.addEventListener(
        'message',
        ({ data, source }) => void this.#channel.receive(data, source as ServiceWorker),
        { signal },
      );
      serviceWorker.startMessages();
      // A copy carries old attributes, so it registers nothing and talks to the worker that served it.
      if (isCopy) {
        this.#worker = () => serviceWorker.controller;
      } else {
        const isOurs = (worker: ServiceWorker): Promise<boolean> =>
          this.#channel.ask(worker, 'ping', undefined, 3 * SECOND).then(
            () => true,
            () => false,
          );
        const registration = await findWorker(host.settings(), isOurs);
        this.#worker = () => registration.active;
      }
      const first = this.#worker();
      serviceWorker.addEventListener(
        'controllerchange',
        () => this.#worker() !== first && host.reconnected(),
        { signal },
      );
      if (!this.#searching) host.reconnected();
    } catch (error) {
      const url = host.settings().workerUrl;
      const message = `Nothing is saved, because worker-url ${url} cannot be used: ${causeOf(error)}`;
      host.problem({ attribute: 'worker-url', url, message });
    }
  }

  #localAuthority(): LocalAuthority {
    if (!this.#local) {
      const stop = new AbortController();
      const authority = new LocalAuthority(
        () => this.#host.settings(),
        (snapshot) => this.#host.snapshot(snapshot),
        AbortSignal.any([this.#signal, stop.signal]),
      );
      this.#local = { authority, stop };
    }
    return this.#local.authority;
  }
}
