import type { StatusCheck } from './checks.js';
import {
  afterProbe,
  afterStatus,
  afterTime,
  ended,
  isDeclared,
  isDetected,
  NORMAL,
  rewound,
  type Incident,
  type Moment,
} from './incident.js';
import type { Problem } from './problem.js';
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

export interface MonitorHost {
  settings(): Settings;
  now(): number;
  random(): number;
  sleep(ms: number): Promise<unknown>;
  online(): boolean;
  fetchStatus(url: string, settings: Settings): Promise<StatusCheck>;
  probe(settings: Settings): Promise<boolean>;
  changed(record: MonitorRecord): void;
}

export const NO_RECORD: MonitorRecord = { incident: NORMAL, writtenAt: 0, polledAt: 0, promptedAt: 0 };

const PROMPT_GAP = 5 * SECOND;
const PROBE_GAP = SECOND;
const STALE_POLLS = 3;

/** Decides when to check the status and when to probe, and feeds the answers to the state machine. It sets no timer. */
export class Monitor {
  record = NO_RECORD;
  readonly #host: MonitorHost;
  #polling: Promise<StatusCheck> | undefined;
  #probing: Promise<boolean> | undefined;
  #reconfirming: Promise<void> | undefined;
  #calmedAt = -Infinity;
  /** Checks are numbered as they start, so that a slow answer cannot undo a newer one. */
  #started = 0;
  readonly #newest = { status: 0, probe: 0 };

  constructor(host: MonitorHost) {
    this.#host = host;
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
    return Math.min(this.hiddenWakeAt, this.#pollAt);
  }

  get hiddenWakeAt(): number {
    const { until = Infinity, probeAt = Infinity } = this.incident;
    return Math.min(until, this.#probing ? Infinity : probeAt);
  }

  /** How long `trouble` would wait. One broken URL, polled in a loop, must not become a stream of probes. */
  get probeWait(): number {
    return Math.max(0, Math.min(PROBE_GAP, this.#calmedAt + PROBE_GAP - this.#host.now()));
  }

  get probeIsDue(): boolean {
    return !this.#probing && this.#host.now() >= (this.incident.probeAt ?? Infinity);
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
      now >= (incident.probeAt ?? Infinity) && (this.#probing ?? this.#probe()),
    ]);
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
    const proven = this.record.provenProbe === this.#host.settings().probeUrl;
    if (!proven && !this.record.disabled && this.incident.phase === 'normal')
      await (this.#probing ?? this.#probe());
  }

  /** Someone asked, so nothing is held back. */
  async check(): Promise<void> {
    const onlyProbeCanTell = isDetected(this.incident) || !this.#host.settings().statusUrl;
    await Promise.all([this.#poll(), onlyProbeCanTell && this.#probe()]);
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
    const answered = await (this.#probing ?? this.#probe());
    if (answered) this.#calmedAt = this.#host.now();
    return answered;
  }

  /** The network came or went, or a page loaded in a detected incident: worth a probe, and no more than that. */
  async hint(): Promise<void> {
    if (!isDeclared(this.incident)) await this.#probe();
  }

  /** Finds out whether a stale incident is still on. If it is over, there is no wait. */
  reconfirm(): Promise<void> {
    return (this.#reconfirming ??= this.#reconfirm().finally(() => (this.#reconfirming = undefined)));
  }

  async #reconfirm(): Promise<void> {
    if (isDetected(this.incident)) {
      await this.#probe(true);
      return;
    }
    const status = await (this.#polling ?? this.#poll(true));
    if (status?.verdict) return;
    const settings = this.#host.settings();
    const over = !status?.reachable && (await this.#host.probe(settings));
    const { incident } = this;
    if (!isDeclared(incident) || !this.stale) return;
    this.#write({ incident: over ? ended(incident) : { ...incident, confirmedAt: this.#host.now() } });
  }

  get #pollAt(): number {
    const { statusUrl, pollInterval } = this.#host.settings();
    if (!statusUrl || (this.#polling && statusUrl === this.record.polledUrl)) return Infinity;
    return statusUrl === this.record.polledUrl ? this.record.polledAt + pollInterval : 0;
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
    const number = ++this.#started;
    const polling = this.#host.fetchStatus(url, settings).then((status) => {
      if (this.#polling === polling) this.#polling = undefined;
      if (this.#isNewest('status', number)) this.#write(this.#judge(status, url, late));
      return status;
    });
    return (this.#polling = polling);
  }

  #judge({ verdict, problems }: StatusCheck, url: string, late: boolean): Partial<MonitorRecord> {
    const { incident } = this;
    const disabled = verdict?.enabled === undefined ? this.record.disabled : !verdict.enabled;
    const judged = verdict ? afterStatus(incident, verdict, this.#moment(late)) : incident;
    const message = `The status document ${url}: ${problems.join('; ')}.`;
    return {
      disabled,
      incident: disabled ? NORMAL : judged,
      problem: problems[0] ? { attribute: 'status-url', url, message } : undefined,
    };
  }

  #probe(late = this.#unwatchedSince(this.incident.probeAt ?? Infinity)): Promise<boolean> {
    const settings = this.#host.settings();
    const number = ++this.#started;
    const probing = this.#host.probe(settings).then((answered) => {
      if (this.#probing === probing) this.#probing = undefined;
      const { incident } = this;
      const counts = answered || this.record.provenProbe === settings.probeUrl || isDetected(incident);
      if (counts && this.#isNewest('probe', number)) {
        this.#write({
          incident: afterProbe(incident, answered, this.#host.online(), this.#moment(late)),
          ...(answered && { provenProbe: settings.probeUrl }),
        });
      }
      return answered;
    });
    return (this.#probing = probing);
  }

  #isNewest(kind: 'status' | 'probe', number: number): boolean {
    return (this.#newest[kind] = Math.max(this.#newest[kind], number)) === number;
  }

  #moment(late: boolean): Moment {
    return { now: this.#host.now(), random: this.#host.random(), late };
  }

  #write(changes: Partial<MonitorRecord>): void {
    this.record = { ...this.record, ...changes, writtenAt: this.#host.now() };
    this.#host.changed(this.record);
  }
}
