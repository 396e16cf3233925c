import { isFirefox } from '../../core/engine.js';
import { mayInsist, NORMAL } from '../../core/incident.js';
import { matchesUrl } from '../../core/patterns.js';
import type { Problem } from '../../core/problem.js';
import {
  INSISTENCE,
  PROVIDER_TAG,
  type Announcement,
  type PageCalls,
  type Renewal,
  type Snapshot,
  type Unanswered,
  type Visit,
} from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Entry } from '../drafts/draft.js';
import { hasOtherTypist } from '../drafts/typists.js';
import { forgetPages, isPreview } from '../frameworks/index.js';
import { watchFrameworks } from '../frameworks/watch.js';
import { Link } from '../link/link.js';
import { rescueNavigations } from '../link/rescue.js';
import { Waker } from '../link/waker.js';
import { answerDownloads } from '../links/downloads.js';
import { linksInMarkup } from '../links/find-links.js';
import { LinkWatch } from '../links/link-watch.js';
import { LinkMarks } from '../links/marks.js';
import { watchSearches } from '../links/site-search.js';
import { untilAnswered } from '../platform/until-answered.js';
import { describeMarkup } from '../saving/describe.js';
import { fillShell } from '../saving/fill-shell.js';
import { Saver } from '../saving/saver.js';
import { translationsFor } from '../texts/phrasebook.js';
import { supplyTexts } from '../texts/session-texts.js';
import { Writing } from '../writes/writing.js';
import { readPage, savedAtOf } from './announcement.js';
import { arrivalOf, markSaved, renew } from './arrival.js';
import type { IncidentManager } from './incident-manager.js';
import { latestIntent, leaveFor, watchSignOuts } from './sign-outs.js';
import { stateOf } from './state.js';
import { stoppedSockets, watchSockets } from './watch-sockets.js';

export interface SessionListener {
  problem(problem: Problem): void;
  refused(): void;
  /** Returns whether the site has put the entry back by itself. */
  restoring(element: Element, entry: Entry): boolean;
  progress: PageCalls['progress'];
  /** Something changed that the banner shows and the state does not hold. */
  noticed(): void;
}

/** Hands the last snapshot from a provider that a framework replaces to the next, so that the banner does not blink. */
let handedOver: Snapshot | undefined;
/** What a provider of this document last said. */
let previous: Announcement | undefined;

const advise = (message: string): void => console.warn(`offline-mode-kit: ${message}`);

/** Unlike a reload, it is always a GET and the browser refills no field. */
const visitAnew = (): void => location.replace(withoutFragment(location.href));

/** One provider's time on a page, from its arrival to its removal. */
export class PageSession {
  readonly link: Link;
  readonly writing: Writing;
  readonly links: LinkWatch;
  readonly stoppedSockets = stoppedSockets;
  readonly ready: Promise<void>;
  /** Settles once the worker knows what the page last said. */
  announced: Promise<unknown> | undefined;
  snapshot: Snapshot = handedOver ?? { incident: NORMAL, wakeAt: Infinity };
  /** The incident is over, and this page is `stale` until it is reloaded, or is `writable` as it is. */
  back: 'stale' | 'writable' | undefined;
  readonly #provider: Element;
  readonly #manager: IncidentManager;
  readonly #listener: SessionListener;
  readonly #stopped = new AbortController();
  readonly #waker: Waker;
  readonly #saver: Saver;
  readonly #marks: LinkMarks;
  readonly #followTexts: () => void;
  readonly #reported = new Set<string>();
  #page: Announcement;
  #announcing = 0;
  /** Runs for as long as the person may write in spite of the incident. */
  #insistence: number | undefined;

  constructor(provider: Element, manager: IncidentManager, listener: SessionListener) {
    this.#provider = provider;
    this.#manager = manager;
    this.#listener = listener;
    const { signal } = this.#stopped;
    const arrival = arrivalOf(provider);
    this.#page = readPage(provider, arrival).page;
    const settings = (): Settings => this.settings;

    this.link = new Link(
      {
        page: () => this.#page,
        snapshot: (snapshot) => this.#receive(snapshot),
        blocked: (write) => this.writing.refusedByWorker(write),
        passed: (url) => this.writing.passed(url),
        submission: (news) => this.writing.hear(news),
        progress: listener.progress,
        problem: (problem) => this.#report(problem),
        advice: advise,
        describe: describeMarkup,
        fill: fillShell,
        linksIn: linksInMarkup,
        intent: latestIntent,
        untilAnswered,
        reconnected: () => void this.announce('repeat'),
      },
      signal,
    );
    this.#followTexts = supplyTexts(this, (problem) => this.#reportOnce(problem), signal);
    this.#waker = new Waker(this.link, signal);
    this.#saver = new Saver(this.link, (url, unanswered) => this.#failed(url, unanswered), signal);
    this.links = new LinkWatch(this.link, signal);
    this.#marks = new LinkMarks(this.link, signal);
    this.writing = new Writing(
      {
        user: () => (this.#page.copy ? this.snapshot.user : undefined) ?? this.#page.user,
        tenant: () => this.#page.tenant,
        settings,
        snapshot: () => this.snapshot,
        readonly: () => manager.state.readonly,
        isCopy: () => this.#page.copy,
        hasWorker: () => this.link.hasWorker,
        announce: (form) => {
          if (this.link.hasWorker && !this.snapshot.disabled) void this.link.call('expectForm', form);
        },
        blocked: () => listener.refused(),
        failed: () => void (manager.state.readonly || this.link.call('trouble', undefined)),
        wentThrough: (sentAt) => void this.link.call('changed', sentAt),
        changed: () => {
          if (this.back === 'writable' && !this.writing.hasUnsent) this.back = undefined;
          listener.noticed();
        },
        offerToSite: (element, entry) => listener.restoring(element, entry),
      },
      signal,
    );
    const { drafts, byFrameworks } = this.writing;
    const signingOut = ({ href }: URL): void => {
      this.writing.signingOut();
      if (!href.startsWith(this.settings.scope)) void this.link.call('signOut', undefined);
    };
    watchSignOuts(settings, signingOut, signal);
    rescueNavigations(signal);
    const isAnswered = (url: URL): boolean =>
      this.#copiesComeFirst() &&
      url.href.startsWith(this.settings.scope) &&
      !matchesUrl(this.settings.bypass, url);
    answerDownloads(this.link, isAnswered, signal);
    watchSearches(signal);
    watchFrameworks({
      signal,
      sending: byFrameworks.sending,
      submitting: byFrameworks.submitting,
      hushed: () => this.writing.isHushed,
      readonly: () => manager.state.readonly,
      failed: byFrameworks.failed,
      leaving: () => drafts.secure(),
      swapped: (visit) => void this.#follow(visit && { ...visit, ...byFrameworks.wayTo(location.href) }),
    });
    watchSockets(this.link, () => listener.noticed(), signal);
    addEventListener('pageshow', ({ persisted }) => persisted && void this.#resume(), { signal });

    if (this.#page.user === undefined && !this.#page.copy && !this.#page.disabled)
      advise('Nothing is saved, because the provider has neither "user" nor "user-selector".');
    // Back is about to fill this user's copy with what another typed.
    if (arrival === 'history' && this.#page.copy && hasOtherTypist(location.href, this.#page.user)) {
      this.#stopped.abort();
      visitAnew();
    }
    this.ready = arrival === 'repeat' ? this.#restore() : this.announce(arrival);
  }

  get settings(): Settings {
    return this.#page.settings;
  }

  get isCopy(): boolean {
    return this.#page.copy;
  }

  get disabled(): boolean {
    return this.#page.disabled;
  }

  /** Tells the worker what the page is now. Resolves once the state is known and new markup is saved. */
  async announce(arrival: Announcement['arrival']): Promise<void> {
    const isNew = arrival !== 'repeat' && arrival !== 'change';
    this.#announcing++;
    const page = await (this.announced = this.#introduce(arrival));
    this.#announcing--;
    // The HTTP cache gives Back even a page that it would not give a link.
    if (this.#isStopped() || (arrival === 'history' && this.#leaveIfOrphaned())) return;

    await Promise.all([
      isNew && this.writing.arrive(page),
      this.#waker.wake(),
      isNew && this.#save(page),
      // With no worker to hold them, an outage would be too late to fetch the texts.
      !this.link.hasWorker && !this.snapshot.disabled && translationsFor(page.language),
    ]);
    if (isNew && !this.#isStopped()) markSaved();
    if (arrival !== 'repeat') await this.#followLinks();
  }

  /** Loads the page afresh, by GET whatever brought it, and carries the changed fields over. */
  async reload(): Promise<void> {
    await this.writing.prepareReload();
    // On a reload, Firefox would put every value back by its position: secrets too, and into rows that have moved.
    if (this.#page.copy && !isFirefox()) location.reload();
    else visitAnew();
  }

  /** Goes past the kit: loads a copy's page, however long that takes, or sends what was refused. */
  async insist(): Promise<void> {
    const repeat = this.writing.takeRefused();
    await this.link.call('insist', undefined);
    if (this.#page.copy) return this.reload();
    this.#endInsistence();
    this.#insistence = setTimeout(() => {
      this.#endInsistence();
      this.#receive(this.snapshot);
    }, INSISTENCE);
    this.#receive(this.snapshot);
    // The guards unlock first.
    setTimeout(() => repeat?.());
  }

  #endInsistence(): void {
    clearTimeout(this.#insistence);
    this.#insistence = undefined;
  }

  stop(): void {
    this.#stopped.abort();
    this.#endInsistence();
    const ofThisPage = {
      dataSavedAt: undefined,
      preloadedAt: undefined,
      disabled: undefined,
      stillSignedIn: undefined,
    };
    handedOver = { ...this.snapshot, ...ofThisPage };
    setTimeout(() => {
      handedOver = undefined;
      if (!document.querySelector(PROVIDER_TAG) && this.link.hasWorker)
        void this.link.call('leave', undefined);
    });
  }

  #maySave({ copy, savable }: Announcement): boolean {
    return !copy && savable && this.link.hasWorker && !this.snapshot.disabled && !this.#isStopped();
  }

  async #save(page: Announcement, visit?: Visit): Promise<Renewal | undefined> {
    return this.#maySave(page) ? this.#saver.save(this.#provider, page.url, visit) : undefined;
  }

  #followLinks(): Promise<void> {
    return this.links.follow(this.#maySave(this.#page) ? this.settings.preloadLinks : undefined);
  }

  #copiesComeFirst(): boolean {
    return this.snapshot.incident.phase !== 'normal' && this.link.hasWorker;
  }

  /** A swap that keeps the provider may still lead to another address, which has its own draft and copy. */
  async #follow(visit: Visit | undefined): Promise<void> {
    this.#marks.sweep();
    const url = location.href;
    const moved = withoutFragment(this.#page.url) !== withoutFragment(url);
    if (!moved && (!visit || this.#page.copy)) return;
    // The markup that it came with is saved first.
    if (!moved) await this.ready;
    if (location.href !== url) return;
    this.#page = { ...this.#page, url };
    this.writing.drafts.move();
    // The content is live again, but under this provider it would pass for a copy.
    if (visit && this.#page.copy && this.snapshot.incident.phase === 'normal') return this.reload();
    const page = await this.#introduce('repeat', true);
    const isOver = (): boolean => this.#isStopped() || this.#page.url !== url;
    if (isOver()) return;
    // The provider still names the user it came with, whoever the new content is for.
    const isTrusted = (): boolean => !this.snapshot.orphaned && !this.snapshot.withheld;
    const arrive = (): Promise<void> | false =>
      moved && isTrusted() && this.writing.arrive({ ...page, moved });
    const early = !visit?.afterForm && arrive();
    const [renewal] = await Promise.all([this.#save(page, visit), early]);
    if (visit?.afterForm && renewal?.user === '') this.writing.byFrameworks.foundNobody();
    if (!isOver() && !(renewal && renew(this.#provider, renewal)) && !early) await arrive();
  }

  async #introduce(arrival: Announcement['arrival'], moved?: boolean): Promise<Announcement> {
    const { page, problems } = readPage(this.#provider, arrival, this.#page);
    if (previous?.user && previous.user !== page.user) forgetPages();
    previous = page;
    // The link decides whether to register by how the markup first arrived.
    this.#page = { ...page, arrival: this.#page.arrival };
    for (const problem of problems) this.#reportOnce(problem);
    this.#mirror();
    await this.link.announce({ ...page, moved });
    return page;
  }

  #failed(url: string, unanswered?: Unanswered): void {
    // Where there is no worker, the kit's own checks are among the page's requests.
    if (url !== this.settings.probeUrl && url !== this.settings.statusUrl)
      void this.link.call('trouble', unanswered);
  }

  #isStopped(): boolean {
    return this.#stopped.signal.aborted;
  }

  async #resume(): Promise<void> {
    await this.announce('repeat');
    if (!this.#leaveIfOrphaned()) await this.writing.resume(this.#page);
  }

  /** Starts on a snapshot that a framework has put back, or on a provider that it has rebuilt. */
  async #restore(): Promise<void> {
    const isPassing = isPreview();
    const isAnotherPage = previous?.url !== this.#page.url;
    await this.announce('repeat');
    if (this.#isStopped() || isPassing) return;
    if (!isAnotherPage || !this.#leaveIfOrphaned())
      await Promise.all([this.writing.arrive(this.#page), this.#followLinks()]);
  }

  /** Back asked for a page, and must not show from memory one whose copies have been wiped. */
  #leaveIfOrphaned(): boolean {
    const leaves = !!this.snapshot.orphaned && this.#manager.state.readonly;
    if (leaves) void this.reload();
    return leaves;
  }

  #receive(snapshot: Snapshot): void {
    const before = this.#manager.state;
    const known = this.snapshot.problem?.message;
    // What was typed in the incident's last moment has met it too.
    if (before.phase !== 'normal' && snapshot.incident.phase === 'normal') this.writing.drafts.read();
    this.snapshot = snapshot;
    if (!mayInsist(snapshot.incident)) this.#endInsistence();
    if (snapshot.problem && snapshot.problem.message !== known) this.#report(snapshot.problem);
    // The kill switch ends an incident too, and says nothing of the server.
    if (snapshot.incident.phase !== 'normal' || snapshot.disabled) this.back = undefined;
    else if (before.phase !== 'normal')
      this.back = before.savedAt ? 'stale' : this.writing.hasUnsent ? 'writable' : undefined;
    this.#mirror();
    this.#marks.follow(this.#copiesComeFirst() ? snapshot.revision : undefined);

    const { readonly } = this.#manager.state;
    this.writing.notice(readonly && !before.readonly);
    this.#listener.noticed();
    this.#waker.plan(snapshot, readonly || !!this.#insistence, this.settings.pollInterval);
    if (snapshot.leaveFor) return leaveFor(withoutFragment(snapshot.leaveFor));
    if (snapshot.known === false && !this.#announcing) void this.announce('repeat');
  }

  #mirror(): void {
    this.#followTexts();
    const page = {
      savedAt: savedAtOf(this.#provider),
      language: this.#page.language,
      hasWorker: this.link.hasWorker,
      insisting: !!this.#insistence,
    };
    this.#manager.mirror(stateOf(this.snapshot, page));
  }

  #reportOnce(problem: Problem): void {
    if (!this.#reported.has(problem.message)) this.#report(problem);
  }

  #report(problem: Problem): void {
    this.#reported.add(problem.message);
    advise(problem.message);
    // Later, so that a listener added right after the element still hears of its attributes.
    queueMicrotask(() => this.#listener.problem(problem));
  }
}
