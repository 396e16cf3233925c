import { Channel, type Body, type Handlers } from '../../core/channel.js';
import type { fetchStatus } from '../../core/checks.js';
import { NORMAL } from '../../core/incident.js';
import { causeOf } from '../../core/problem.js';
import type { Announcement, PageCalls, Snapshot, WorkerCalls } from '../../core/protocol.js';
import { newest } from '../../core/registration.js';
import { hasKitsName } from '../../core/standing.js';
import { SECOND, within } from '../../core/time.js';
import type { LocalAuthority } from '../no-worker/local-authority.js';
import { lookAt, register, registrationOn, untilActive, type Greet } from './find-worker.js';
import { hearEarly, untilHeard } from './messages.js';
import { endSession, sessionFor } from './session-cookie.js';
import type * as Undo from './undo.js';

/** What it takes from the later part. */
type Tools = typeof Undo & { fetchStatus: typeof fetchStatus; LocalAuthority: typeof LocalAuthority };

type Told = 'snapshot' | 'problem';

interface LinkHost extends Omit<Handlers<PageCalls, unknown>, 'retired' | Told>, Pick<PageCalls, Told> {
  page(): Announcement;
  tools(): Promise<Tools | undefined>;
  /** Another worker has taken over, or has come late. */
  reconnected(): void;
}

const START_PATIENCE = 5 * SECOND;
const GREETING_PATIENCE = 2 * SECOND;
const CALL_PATIENCE = 20 * SECOND;
const OFF: Snapshot = { incident: NORMAL, wakeAt: Infinity, disabled: true };

/**
 * The page's line to whoever decides on incidents: the worker, a local monitor where there is none,
 * or nobody once the kit is switched off.
 */
export class Link {
  /** Ends when the search for a worker has, and then when each announcement may leave. */
  #turn: Promise<unknown>;
  readonly #host: LinkHost;
  readonly #signal: AbortSignal;
  readonly #channel = new Channel<WorkerCalls, ServiceWorker>();
  readonly #handlers: Handlers<PageCalls, ServiceWorker>;
  #worker: () => ServiceWorker | null = () => null;
  /** What registering has shown, for the first announcement. */
  #news: Pick<Announcement, 'statusCheck' | 'registered'> = {};
  #lastCalled: ServiceWorker | null = null;
  #local: LocalAuthority | undefined;
  #searching = true;
  /** The kit was at work when last heard of, so a dormant one has been switched off since. */
  #wasAwake = false;
  /** The last search has failed, so a worker that shows up is worth another. */
  #awaitsWorker = false;
  /** Switched off by the status document, which is still watched, or for as long as this page lives. */
  #off: 'by status' | 'for good' | undefined;

  constructor(host: LinkHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    this.#handlers = {
      ...host,
      snapshot: (snapshot) => (this.#off ? undefined : host.snapshot(snapshot)),
      retired: ({ scope, byStatus }) =>
        scope === host.page().settings.scope ? this.#switchOff(byStatus) : undefined,
    };
    signal.addEventListener('abort', () => {
      this.#channel.hangUp();
      this.#local?.stop();
    });
    this.#turn = within(START_PATIENCE, this.#start()).then(() => (this.#searching = false));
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
    if (this.#searching) await this.#turn;
    const worker = (this.#lastCalled = this.#worker());
    if (this.#signal.aborted) {
      if (worker) this.#channel.tell(worker, name, body);
      return undefined;
    }
    if (!worker) return this.#off === 'for good' ? undefined : this.#callLocally(name);
    this.#local?.stop();
    this.#local = undefined;
    // A worker that a release replaces takes unread messages with it.
    return this.#channel
      .ask(worker, name, body, patience)
      .catch(() => (this.#worker() === worker ? undefined : this.call(name, body, patience)));
  }

  async announce(page: Announcement): Promise<void> {
    // In turn, or one that waits here could name the last user after the next has been announced.
    await (this.#turn = this.#turn.then<unknown>(() => page.arrival === 'repeat' && this.#verify()));
    const news = this.hasWorker && { ...this.#news, session: sessionFor(page) };
    if (news) this.#news = {};
    await this.call('announce', { ...page, ...news });
    this.#wasAwake ||= !!news;
  }

  /** Markup that comes back from history may be older than the last throw of the kill switch, either way. */
  get #mayBeOld(): boolean {
    return /history|repeat/.test(this.#host.page().arrival);
  }

  /** Notices a kill switch that was thrown while this page was frozen, and a site's worker that has lost the kit. */
  async #verify(): Promise<void> {
    const worker = this.#worker();
    if (!worker) return;
    if (!(await registrationOn(this.#host.page().settings.scope).catch(() => true)))
      return this.#switchOff(false);
    if (hasKitsName(worker.scriptURL)) return;
    const wasAwake = this.#wasAwake;
    const greeting = await this.#greet(worker, true);
    if (this.#worker() !== worker) return;
    if (greeting?.dormant && wasAwake) this.#switchOff(false);
    if (greeting || this.#host.page().copy) return;
    this.#worker = () => null;
    this.#channel.hangUp();
    await this.#find();
  }

  async #start(): Promise<void> {
    const signal = this.#signal;
    const { serviceWorker } = navigator as Partial<Navigator>;
    serviceWorker?.addEventListener(
      'message',
      ({ data, source }) => void this.#channel.receive(data, source as ServiceWorker, this.#handlers),
      { signal },
    );
    serviceWorker?.addEventListener('controllerchange', () => this.#controllerChanged(), { signal });
    hearEarly(serviceWorker?.controller);
    // The host is not ready to be called back until its constructor has finished.
    await Promise.resolve();
    await this.#find();
  }

  #findAgain(): void {
    if (this.#awaitsWorker && !this.#off && !this.#signal.aborted) void this.#find();
  }

  #controllerChanged(): void {
    this.#findAgain();
    // The worker that this page already talks to may only have claimed it.
    if (this.#searching || !this.hasWorker || this.#worker() === this.#lastCalled) return;
    this.#channel.hangUp();
    this.#host.reconnected();
  }

  async #find(): Promise<void> {
    const { copy, disabled, tenant, settings } = this.#host.page();
    this.#awaitsWorker = false;
    try {
      if (disabled && !tenant) return await (this.#mayBeOld ? this.#switchOff(false) : this.#kill());
      if ('serviceWorker' in navigator) {
        // A copy carries old attributes, so it registers nothing and talks to the worker that served it.
        if (copy) this.#worker = () => navigator.serviceWorker.controller;
        else await this.#register();
      }
      if (!this.#searching && this.hasWorker) this.#host.reconnected();
    } catch (error) {
      this.#awaitsWorker = true;
      const url = settings.workerUrl;
      this.#host.problem({
        attribute: 'worker-url',
        url,
        message: `Nothing is saved, because worker-url ${url} cannot be used: ${causeOf(error)}`,
      });
    }
    if (disabled && !this.hasWorker) this.#switchOff(false);
  }

  async #register(): Promise<void> {
    const { settings, disabled } = this.#host.page();
    const { scope, workerUrl, statusUrl } = settings;
    const present = await registrationOn(scope);
    const asked = present && newest(present);
    const seen = asked?.scriptURL;
    const found = present && (await lookAt(present, workerUrl, this.#greet));
    if (present && found?.plan === 'leave') {
      // One that has only just taken over may have the kit.
      if (newest(present) !== asked) return this.#register();
      throw new Error((await this.#host.tools())?.giveWayTo(present) ?? seen);
    }
    // The kill switch leaves no registration, or a dormant kit in the site's.
    const begins = !found || !!found.dormant;
    if (begins) {
      if (disabled || this.#mayBeOld) return;
      if (statusUrl && !this.#local)
        this.#news.statusCheck ??= await (await this.#host.tools())?.fetchStatus(statusUrl, settings);
      if (this.#news.statusCheck?.verdict?.enabled === false) return this.#switchOff(true);
    }
    this.#news.registered = begins;
    this.#wasAwake = found?.dormant === false;
    // `register` queues behind the browser's check of the worker file, which hangs when the server does.
    const registration = found?.plan === 'join' ? present : await register(settings, seen);
    if (!registration) return this.#register();
    if (found?.plan === 'join' && !registration.active) await untilActive(registration);
    const { active } = registration;
    hearEarly(active);
    // Chromium may have brought the safety worker back, which leaves again only when spoken to.
    if (this.#off) return active ? this.#channel.tell(active, 'leave', undefined) : undefined;
    const worker = (this.#worker = () => registration.active);
    // WebKit drops the farewell of a safety worker that this page has only just registered.
    const look = (): void => {
      if (!registration.active && this.#worker === worker) this.#switchOff(false);
    };
    if (begins) active?.addEventListener('statechange', look, { signal: this.#signal });
    look();
  }

  /** Asks the worker first, so that it stops writing, but does not depend on it: it may be the broken part. */
  async #kill(): Promise<void> {
    this.#switchOff(false);
    const { settings } = this.#host.page();
    const registration = await registrationOn(settings.scope).catch(() => undefined);
    const worker = registration && (registration.active ?? newest(registration));
    const dismissed = worker && {
      registration,
      script: worker.scriptURL,
      greeting: await this.#dismiss(worker),
    };
    await (await this.#host.tools())?.sweepUp(settings, dismissed ?? undefined);
  }

  async #dismiss(worker: ServiceWorker): ReturnType<Greet> {
    hearEarly(worker);
    const [greeting] = await Promise.all([
      this.#greet(worker, false),
      this.#channel.ask(worker, 'retire', undefined, GREETING_PATIENCE).catch(String),
    ]);
    return greeting;
  }

  readonly #greet: Greet = async (worker, active) => {
    await untilHeard(worker);
    const greeting = this.#channel.ask(worker, 'ping', { active }, CALL_PATIENCE).then(
      // An earlier release says nothing of itself.
      (given) => given ?? {},
      () => undefined,
    );
    // A slow worker is not taken for the site's alone for good.
    void greeting.then((given) => given && this.#findAgain());
    return within(GREETING_PATIENCE, greeting);
  };

  #switchOff(byStatus: boolean): void {
    const { copy, tenant, disabled } = this.#host.page();
    this.#off = byStatus && !copy && this.#off !== 'for good' ? 'by status' : 'for good';
    this.#worker = () => null;
    this.#channel.hangUp();
    this.#local?.stop();
    this.#local = undefined;
    if (!(disabled && (tenant || this.#mayBeOld))) endSession();
    this.#host.snapshot(OFF);
  }

  async #callLocally(name: string): Promise<undefined> {
    const tools = await this.#host.tools();
    if (!tools || this.hasWorker || this.#off === 'for good' || this.#signal.aborted) return;
    const heard = (snapshot: Snapshot): void => {
      this.#host.snapshot(snapshot);
      if (snapshot.disabled || !this.#off) return;
      this.#off = undefined;
      void this.#find();
    };
    this.#local ??= new tools.LocalAuthority(() => this.#host.page().settings, heard, {
      disabled: !!this.#off,
      first: this.#news.statusCheck,
    });
    this.#news = {};
    await this.#local.call(name);
  }
}
