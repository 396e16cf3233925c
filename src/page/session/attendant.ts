import { mayInsist } from '../../core/incident.js';
import { matchesUrl } from '../../core/patterns.js';
import type { Problem } from '../../core/problem.js';
import { INSISTENCE, type Snapshot } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import type { SocketReport } from '../../core/socket-protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Entry } from '../drafts/draft.js';
import { watchFrameworks } from '../frameworks/watch.js';
import type { Link } from '../link/link.js';
import { answerDownloads } from '../links/downloads.js';
import { LinkMarks } from '../links/marks.js';
import { watchSearches } from '../links/site-search.js';
import { advise } from '../platform/advise.js';
import { translationsFor } from '../texts/phrasebook.js';
import { supplyTexts } from '../texts/session-texts.js';
import { Writing, type WritingHost } from '../writes/writing.js';
import type { OfflineModeState } from './state.js';
import { mayHoldAnothers, noteLeftBehind } from './tab-history.js';
import { followSwap, type VisitHost } from './visits.js';

export interface AttendantHost
  extends VisitHost, Pick<WritingHost, 'user' | 'tenant' | 'settings' | 'readonly' | 'meansToWrite'> {
  link: Link;
  stoppedSockets: Map<SocketReport['socket'], SocketReport>;
  /** Works the state out anew. */
  review(): void;
  problem(problem: Problem): void;
  refused(): void;
  restoring(element: Element, entry: Entry): boolean;
  noticed(): void;
}

/** The side of a page's session that comes with the later part: drafts, frameworks, texts, marked links and insisting. */
export class Attendant {
  readonly link: Link;
  readonly stoppedSockets: AttendantHost['stoppedSockets'];
  readonly writing: Writing;
  /** To be called whenever the settings or the snapshot change. */
  readonly followTexts: () => void;
  /** The incident is over, and this page is `stale` until it is reloaded, or is `writable` as it is. */
  back: 'stale' | 'writable' | undefined;
  readonly #host: AttendantHost;
  readonly #marks: LinkMarks;
  /** Runs for as long as the person may write in spite of the incident. */
  #insistence: number | undefined;

  constructor(host: AttendantHost, signal: AbortSignal) {
    const { link } = host;
    this.#host = host;
    this.link = link;
    this.stoppedSockets = host.stoppedSockets;
    this.followTexts = supplyTexts(this, (problem) => host.problem(problem), signal);
    this.#marks = new LinkMarks(link, signal);
    this.writing = new Writing(
      {
        ...host,
        isCopy: () => this.isCopy,
        hasWorker: () => link.hasWorker,
        blocked: () => host.refused(),
        failed: () => void (host.readonly() || link.call('trouble', undefined)),
        changed: () => {
          if (this.back === 'writable' && !this.writing.hasUnsent) this.back = undefined;
          host.noticed();
        },
        offerToSite: (element, entry) => host.restoring(element, entry),
      },
      signal,
    );
    const isAnswered = (url: URL): boolean =>
      this.#copiesComeFirst &&
      url.href.startsWith(this.settings.scope) &&
      !matchesUrl(this.settings.bypass, url);
    answerDownloads(link, isAnswered, signal);
    watchSearches(signal);
    if (!('serviceWorker' in navigator) && !host.page().disabled)
      advise('Nothing is saved: service workers need HTTPS, and a browser that allows them.');
    const { drafts, byFrameworks } = this.writing;
    watchFrameworks({
      signal,
      sending: byFrameworks.sending,
      submitting: byFrameworks.submitting,
      failed: byFrameworks.failed,
      hushed: () => this.writing.isHushed,
      readonly: () => host.readonly(),
      leaving: () => {
        drafts.secure();
        noteLeftBehind(host.page().url, host.user());
      },
      swapped: (swap) => {
        this.#marks.sweep();
        void followSwap(
          swap && { ...swap, ...byFrameworks.wayTo(location.href) },
          host,
          this.writing,
          signal,
        );
      },
    });
    // Before a framework draws the page from its memory.
    addEventListener('popstate', (event) => this.#screen(event), { capture: true, signal });
    signal.addEventListener('abort', () => this.#endInsistence());
  }

  get settings(): Settings {
    return this.#host.settings();
  }

  get snapshot(): Snapshot {
    return this.#host.snapshot();
  }

  get isCopy(): boolean {
    return this.#host.page().copy;
  }

  get isInsisting(): boolean {
    return !!this.#insistence;
  }

  reload(): Promise<void> {
    return this.#host.reload();
  }

  /** Goes past the kit: loads a copy's page, however long that takes, or sends what was refused. */
  async insist(): Promise<void> {
    const repeat = this.writing.takeRefused();
    await this.link.call('insist', undefined);
    if (this.isCopy) return this.reload();
    this.#endInsistence();
    this.#insistence = setTimeout(() => {
      this.#endInsistence();
      this.#host.review();
    }, INSISTENCE);
    this.#host.review();
    // The guards unlock first.
    setTimeout(() => repeat?.());
  }

  /** With no worker to hold them, an outage would be too late to fetch the texts. */
  async keepTexts(): Promise<void> {
    if (!this.snapshot.disabled) await translationsFor(this.#host.page().language);
  }

  /** Hears of a snapshot before the page takes it in. `state` is still that of the last one. */
  expect({ incident, disabled }: Snapshot, state: OfflineModeState): void {
    const ends = state.phase !== 'normal' && incident.phase === 'normal';
    // What was typed in the incident's last moment has met it too.
    if (ends) this.writing.drafts.read();
    if (!mayInsist(incident)) this.#endInsistence();
    // The kill switch ends an incident too, and says nothing of the server.
    if (incident.phase !== 'normal' || disabled) this.back = undefined;
    else if (ends) this.back = state.savedAt ? 'stale' : this.writing.hasUnsent ? 'writable' : undefined;
  }

  /** The page has taken a snapshot in. */
  follow(becameReadonly: boolean): void {
    this.followTexts();
    this.#marks.follow(this.#copiesComeFirst ? this.snapshot.revision : undefined);
    this.writing.notice(becameReadonly);
    this.#host.noticed();
  }

  /** In an outage, Back gets the present user's copy in the place of what another has left. */
  #screen(event: PopStateEvent): void {
    const url = withoutFragment(location.href);
    const moves = url !== withoutFragment(this.#host.page().url);
    if (!moves || !this.#host.readonly() || !mayHoldAnothers(url, this.#host.user())) return;
    event.stopImmediatePropagation();
    this.writing.drafts.secure();
    // The entry's state holds the page too.
    history.replaceState(null, '', url);
    location.replace(url);
  }

  get #copiesComeFirst(): boolean {
    return this.snapshot.incident.phase !== 'normal' && this.link.hasWorker;
  }

  #endInsistence(): void {
    clearTimeout(this.#insistence);
    this.#insistence = undefined;
  }
}
