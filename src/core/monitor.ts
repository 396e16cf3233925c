import { BackendChecks, type BackendHost } from './backend-checks.js';
import type { StatusCheck } from './checks.js';
import { QUICK_CHECKS } from './delays.js';
import {
  afterAct,
  afterSighting,
  afterStatus,
  afterTime,
  afterWithdrawal,
  ended,
  rewound,
} from './incident.js';
import { isDeclared, isDetected, NORMAL, type Incident, type Moment, type Sighting } from './incident.js';
import type { Problem } from './problem.js';
import { Race } from './race.js';
import { isDead, isError } from './replies.js';
import type { Settings } from './settings.js';
import { SECOND } from './time.js';

/** Everything that the monitor knows. A new monitor over the same record carries on where the last stopped. */
export interface MonitorRecord {
  incident: Incident;
  /** The clock when this was written, to notice that it was set back. */
  writtenAt: number;
  /** The status URL last asked, when, and what was wrong with the answer. */
  polledUrl?: string | undefined;
  polledAt: number;
  problem?: Problem | undefined;
  /** The status document has switched the kit off. */
  disabled?: boolean | undefined;
  /** When trouble last prompted a status check. */
  promptedAt: number;
  /** The probe URL that has once succeeded. Failures of any other prove nothing. */
  provenProbe?: string | undefined;
}

export interface MonitorHost extends BackendHost {
  random(): number;
  sleep(ms: number): Promise<unknown>;
  online(): boolean;
  fetchStatus(url: string, settings: Settings): Promise<StatusCheck>;
  changed(record: MonitorRecord): void;
}

export const NO_RECORD: MonitorRecord = { incident: NORMAL, writtenAt: 0, polledAt: 0, promptedAt: 0 };

const PROMPT_GAP = 5 * SECOND;
const PROBE_GAP = SECOND;
const STALE_POLLS = 3;
/** In a long outage, a hidden page waits this many times longer between checks. */
const HIDDEN_SLOWNESS = 4;

/** Decides when to check the status and when to probe, and feeds the answers to the state machine. It sets no timer. */
export class Monitor {
  record = NO_RECORD;
  readonly backend: BackendChecks;
  readonly #host: MonitorHost;
  #polling: Promise<StatusCheck> | undefined;
  #probing: Promise<boolean> | undefined;
  #reconfirming: Promise<void> | undefined;
  #calmedAt = -Infinity;
  readonly #statusChecks = new Race();

  constructor(host: MonitorHost) {
    this.#host = host;
    this.backend = new BackendChecks(host, this);
  }

  /** The incident as of now. */
  get incident(): Incident {
    const { incident, writtenAt, polledAt, promptedAt } = this.record;
    const now = this.#host.now();
    const back = writtenAt - now;
    if (back > 0) {
      this.#write({
        incident: rewound(incident, back),
        polledAt: polledAt - back,
        promptedAt: promptedAt - back,
      });
    } else if (afterTime(incident, now) !== incident) {
      this.#write({ incident: afterTime(incident, now) });
    }
    return this.record.incident;
  }

  /** When `wake` next has something to do. */
  get wakeAt(): number {
    const { until = Infinity, eta = Infinity } = this.incident;
    return Math.min(until, eta, this.#pollAt, this.#probeAt(true));
  }

  get hiddenWakeAt(): number {
    return Math.min(this.incident.until ?? Infinity, this.#probeAt(false));
  }

  /** How long silence lasts before it counts against the server. */
  get patience(): number {
    return Math.max(this.#host.settings().timeout, this.incident.patience ?? 0);
  }

  /** How long `trouble` would wait. One broken URL, polled in a loop, must not become a stream of probes. */
  get probeWait(): number {
    return Math.max(0, Math.min(PROBE_GAP, this.#calmedAt + PROBE_GAP - this.#host.now()));
  }

  get probeIsDue(): boolean {
    return this.#host.now() >= this.#probeAt(true);
  }

  /** Whether the incident has gone unwatched for so long that it may be over. */
  get stale(): boolean {
    const { confirmedAt, probeAt = 0 } = this.incident;
    if (confirmedAt === undefined || (probeAt && this.#probing && !this.#reconfirming)) return false;
    return this.#unwatchedSince(confirmedAt) && this.#host.now() >= probeAt;
  }

  /** Makes the checks that are due. A hidden page asks for no status, but its sockets wait on the probe. */
  async wake(visible = true): Promise<void> {
    const { incident } = this;
    const { statusUrl } = this.#host.settings();
    const now = this.#host.now();
    // Without a status document, nobody could ever end it.
    if (!statusUrl && isDeclared(incident)) this.#write({ incident: ended(incident) });
    await Promise.all([
      visible && (now >= this.#pollAt ? this.#poll() : this.#polling),
      now >= this.#probeAt(visible) && this.probe(),
    ]);
  }

  /** Takes what came of a request. One that the person has `insisted` on ends an incident with no wait. */
  see(sighting: Sighting, insisted = false): void {
    const { by, reply, slow } = sighting;
    if (!isError(reply) && (by === 'person' || slow)) this.backend.outdate();
    this.#advance(afterSighting(this.incident, sighting, this.#moment(insisted)));
  }

  /** The probe has been answered for the first time. */
  prove(usualProbe: number): void {
    this.#write({ provenProbe: this.#host.settings().probeUrl, incident: { ...this.incident, usualProbe } });
  }

  /** The person has done something, and would like to know now. */
  act(): void {
    this.#advance(afterAct(this.incident, this.#host.now()));
  }

  /** Takes a status check that someone else has just made as this interval's. */
  hear(status: StatusCheck): void {
    const url = this.#host.settings().statusUrl;
    if (url)
      this.#write({
        ...this.#judge(status, url, this.#unwatchedSince(this.record.polledAt)),
        polledUrl: url,
        polledAt: this.#host.now(),
      });
  }

  /** Probes, unless a probe has already succeeded in this browser. Only then do its failures count. */
  async proveProbe(): Promise<void> {
    const proven =
      this.record.provenProbe === this.#host.settings().probeUrl && !isDead(this.incident.usualProbe);
    if (!proven && !this.record.disabled && this.incident.phase === 'normal')
      await this.probeUnlessUnderWay();
  }

  /** Someone asked, so nothing is held back. */
  async check(): Promise<void> {
    const onlyProbeCanTell = isDetected(this.incident) || !this.#host.settings().statusUrl;
    await Promise.all([this.#poll(), onlyProbeCanTell && this.probe()]);
  }

  /** A request is slow or has failed: asks whether an incident has been declared. */
  async suspect(): Promise<void> {
    const now = this.#host.now();
    if (this.incident.phase !== 'incident' && !this.#polling && now - this.record.promptedAt >= PROMPT_GAP) {
      this.#write({ promptedAt: now });
      // The regular polls keep their own beat, or a fleet that met trouble together would poll together ever after.
      void this.#fetchStatus(false);
    }
    await this.#polling;
  }

  /** A request has failed or stays silent. Resolves to whether the backend answers. */
  async trouble(): Promise<boolean> {
    const { probeWait } = this;
    if (probeWait) await this.#host.sleep(probeWait);
    if (this.incident.phase === 'incident') return false;
    const answered = await this.probeUnlessUnderWay();
    if (answered) this.#calmedAt = this.#host.now();
    return answered;
  }

  /** The network came or went: worth a probe, and no more than that. */
  async hint(): Promise<void> {
    if (!isDeclared(this.incident)) await this.probe();
  }

  /** Finds out whether a stale incident is still on. If it is over, there is no wait. */
  reconfirm(): Promise<void> {
    return (this.#reconfirming ??= this.#reconfirm().finally(() => (this.#reconfirming = undefined)));
  }

  async #reconfirm(): Promise<void> {
    if (isDetected(this.incident)) {
      await this.probe(true);
      return;
    }
    const status = await (this.#polling ?? this.#poll(true));
    if (status?.verdict) return;
    const over = !status?.reachable && (await this.probe());
    const { incident } = this;
    if (!isDeclared(incident) || !this.stale) return;
    this.#write({ incident: over ? ended(incident) : { ...incident, confirmedAt: this.#host.now() } });
  }

  get #pollAt(): number {
    const { statusUrl, pollInterval } = this.#host.settings();
    if (!statusUrl || (this.#polling && statusUrl === this.record.polledUrl)) return Infinity;
    return statusUrl === this.record.polledUrl ? this.record.polledAt + pollInterval : 0;
  }

  #probeAt(visible: boolean): number {
    const { probeAt, confirmedAt = 0, failedProbes = 0 } = this.incident;
    if (!probeAt || this.#probing) return Infinity;
    return visible || failedProbes <= QUICK_CHECKS
      ? probeAt
      : confirmedAt + HIDDEN_SLOWNESS * (probeAt - confirmedAt);
  }

  #unwatchedSince(time: number): boolean {
    return this.#host.now() - time > STALE_POLLS * this.#host.settings().pollInterval;
  }

  #poll(late = this.#unwatchedSince(this.record.polledAt)): Promise<StatusCheck> | undefined {
    const polling = this.#fetchStatus(late);
    if (polling) this.#write({ polledUrl: this.#host.settings().statusUrl, polledAt: this.#host.now() });
    return polling;
  }

  #fetchStatus(late: boolean): Promise<StatusCheck> | undefined {
    const settings = this.#host.settings();
    const url = settings.statusUrl;
    if (!url) return undefined;
    const isNewest = this.#statusChecks.enter();
    const polling = this.#host.fetchStatus(url, settings).then((status) => {
      if (this.#polling === polling) this.#polling = undefined;
      if (isNewest()) this.#write(this.#judge(status, url, late));
      return status;
    });
    return (this.#polling = polling);
  }

  #judge({ verdict, withdrawn, problems }: StatusCheck, url: string, late: boolean): Partial<MonitorRecord> {
    const { incident } = this;
    const disabled = verdict?.enabled === undefined ? this.record.disabled : !verdict.enabled;
    const unjudged = withdrawn ? afterWithdrawal(incident, this.#host.now()) : incident;
    const judged = verdict ? afterStatus(incident, verdict, this.#moment(late)) : unjudged;
    const message = `The status document ${url}: ${problems.join('; ')}.`;
    return {
      disabled,
      incident: disabled ? NORMAL : judged,
      problem: problems[0] ? { attribute: 'status-url', url, message } : undefined,
    };
  }

  probeUnlessUnderWay(): Promise<boolean> {
    return this.#probing ?? this.probe();
  }

  /** Checks the backend now. Resolves to whether it answers. */
  probe(late = this.#unwatchedSince(this.incident.probeAt ?? Infinity)): Promise<boolean> {
    const probing = this.backend.check(late).finally(() => {
      if (this.#probing !== probing) return;
      this.#probing = undefined;
      // Pages learn when the next is due.
      if (this.incident.probeAt) this.#write({});
    });
    return (this.#probing = probing);
  }

  #moment(late: boolean): Moment {
    return { now: this.#host.now(), random: this.#host.random(), late, online: this.#host.online() };
  }

  /** A healthy view changes nothing, and so costs no write. */
  #advance(incident: Incident): void {
    const before = this.record.incident;
    const isSame =
      incident.phase === 'normal' ? JSON.stringify(incident) === JSON.stringify(before) : incident === before;
    if (!isSame) this.#write({ incident });
  }

  #write(changes: Partial<MonitorRecord>): void {
    this.record = { ...this.record, ...changes, writtenAt: this.#host.now() };
    this.#host.changed(this.record);
  }
}
