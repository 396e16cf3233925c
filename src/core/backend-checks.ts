import { checksum } from './checksum.js';
import { QUICK_CHECKS } from './delays.js';
import { isDetected, isFailure, type Incident, type Sighting } from './incident.js';
import type { Waiting } from './knock.js';
import { Race } from './race.js';
import { isDead, isError, type Reply } from './replies.js';
import type { Settings } from './settings.js';
import { SECOND } from './time.js';

/** What other pages do when one fails. If only a front page works, that may be static. It is absent if none can tell. */
export type Others = 'work' | 'fail' | 'may work' | undefined;

/** Picks the root or one of the saved pages, which come as checksums, the safest to ask for first. */
export type Choice = (pages: string[]) => string | undefined;

export interface BackendHost {
  settings(): Settings;
  now(): number;
  probe(url: string, waiting: Waiting): Promise<Reply>;
  /** Asks for a saved page as the person would. Gives nothing if none is chosen. */
  tryPage?(choose: Choice, waiting: Waiting): Promise<Reply | undefined>;
}

interface Judge {
  readonly incident: Incident;
  readonly patience: number;
  readonly record: { provenProbe?: string | undefined };
  see(sighting: Sighting, late?: boolean): void;
  prove(reply: number): void;
}

/** A page that has worked so lately is not tried again. */
const TRIAL_GAP = 2 * SECOND;

const hasFailed = ({ failing = [] }: Incident, page: string): boolean =>
  failing.some((each) => each.page === page);
const probeFails = ({ failing = [] }: Incident): boolean => failing.some(({ probe }) => probe);

/** These may be static, and so say least of the backend. */
export const frontsOf = ({ probeUrl, scope }: Settings): string[] => [probeUrl, scope].map(checksum);

/** Whose turn it is in an incident that only a page can end. A long one may be a wrong guess, so others get turns too. */
function pageToRetry(incident: Incident, pages: string[], fronts: string[]): string | undefined {
  const { failedProbes: turn = 0, failing = [] } = incident;
  const witnesses = failing.filter(({ reply }) => isFailure(incident, reply));
  const failed = pages.filter((page) => witnesses.some((each) => each.page === page));
  const others = pages.filter((page) => !hasFailed(incident, page) && !fronts.includes(page));
  const waiting = failed.length ? failed : others;
  return (turn > QUICK_CHECKS && turn % 5 === 0 && others[0]) || waiting[turn % waiting.length];
}

/** Asks the backend how it is: by the probe, and by trying saved pages where the probe cannot tell. */
export class BackendChecks {
  readonly #checks = new Race();
  #trying: Promise<Others> | undefined;
  #pageWorkedAt = -Infinity;
  #signsOfLife = 0;

  constructor(
    private readonly host: BackendHost,
    private readonly judge: Judge,
  ) {}

  /** Resolves to whether it answers. `late` is as in `Moment`. */
  async check(late: boolean): Promise<boolean> {
    const { host, judge } = this;
    const isNewest = this.#checks.enter();
    const { probeUrl } = host.settings();
    const page = checksum(probeUrl);
    const { byPages } = judge.incident;
    const retried =
      byPages &&
      (await this.#try(judge.patience, (pages) =>
        pageToRetry(judge.incident, pages, frontsOf(host.settings())),
      ));
    if (retried && isNewest()) this.#seeCheck(retried, late);
    if (retried) return !isDead(retried.reply);

    const sighting = { by: 'probe', page, alone: byPages } as const;
    const reply = await host.probe(
      probeUrl,
      this.#waiting(judge.patience, () => sighting),
    );
    if (judge.record.provenProbe !== probeUrl && !isDetected(judge.incident)) {
      if (!isDead(reply)) judge.prove(Number(reply));
    } else if (isNewest()) this.#seeCheck({ ...sighting, reply }, late);
    const isInDoubt = (): boolean =>
      isError(reply) && judge.incident.phase !== 'incident' && probeFails(judge.incident);
    const others = isInDoubt() ? await this.tryOthers() : 'fail';
    if (!others && isInDoubt()) judge.see({ ...sighting, reply, alone: true });
    return (!!others && others !== 'fail') || !isDead(reply);
  }

  /** The server has answered something else, so the checks that are under way come too late. */
  outdate(): void {
    this.#checks.enter()();
    this.#signsOfLife++;
  }

  /** A page has failed. Tries others until one works or there is an incident. */
  tryOthers(than?: string): Promise<Others> {
    return (this.#trying ??= this.#tryOthers(than).finally(() => (this.#trying = undefined)));
  }

  async #tryOthers(than: string | undefined): Promise<Others> {
    const { host, judge } = this;
    const fronts = frontsOf(host.settings());
    const root = checksum(host.settings().scope);
    const isLately = Math.abs(host.now() - this.#pageWorkedAt) < TRIAL_GAP;
    if (isLately && judge.incident.phase !== 'incident' && !probeFails(judge.incident)) return 'work';
    while (judge.incident.phase !== 'incident') {
      const stands = this.#enterTrial();
      let saved: string[] = [];
      // The person has waited already.
      const tried = await this.#try((judge.patience * 2) / 3, (pages) => {
        saved = pages;
        const untried = [...pages, root].filter((page) => page !== than && !hasFailed(judge.incident, page));
        return untried.find((page) => !fronts.includes(page)) ?? untried[0];
      });
      // A root that has no copy is the last resort, and only its failure says anything.
      if (!tried || !(saved.includes(tried.page) || isFailure(judge.incident, tried.reply))) return undefined;
      if (!stands(tried.reply)) return isDetected(judge.incident) ? 'fail' : 'may work';
      judge.see(tried);
      if (isFailure(judge.incident, tried.reply)) continue;
      if (isError(tried.reply)) return 'fail';
      if (fronts.includes(tried.page)) return 'may work';
      this.#pageWorkedAt = host.now();
      return 'work';
    }
    return 'fail';
  }

  /** Gives the question to ask on finishing. A probe has no cookies, so it outdates a failure only by recovering. */
  #enterTrial(): (reply: Reply) => boolean {
    const { judge } = this;
    const isNewest = this.#checks.enter();
    const signsBefore = this.#signsOfLife;
    return (reply) =>
      isNewest() || (isError(reply) && this.#signsOfLife === signsBefore && !isDetected(judge.incident));
  }

  #seeCheck(sighting: Sighting, late: boolean): void {
    const seemsDown = (): boolean => probeFails(this.judge.incident) || isDetected(this.judge.incident);
    const seemedDown = seemsDown();
    this.judge.see(sighting, late);
    if (seemedDown && !seemsDown()) this.#signsOfLife++;
  }

  async #try(patience: number, choose: Choice): Promise<Sighting | undefined> {
    let page = '';
    const waiting = this.#waiting(patience, () => ({ by: 'trial', page }));
    const reply = await this.host.tryPage?.((pages) => (page = choose(pages) ?? ''), waiting);
    return reply === undefined ? undefined : { by: 'trial', page, reply };
  }

  /** An answer that comes late proves that the server works. */
  #waiting(patience: number, of: () => Omit<Sighting, 'reply'>): Waiting {
    const { phase, failing } = this.judge.incident;
    return {
      patience,
      suspicious: phase === 'incident' || !!failing?.length,
      late: (reply, slow) => !isError(reply) && this.judge.see({ ...of(), reply, slow }),
    };
  }
}
