import { isFirefox } from '../../core/engine.js';
import { NORMAL } from '../../core/incident.js';
import { missingFrom } from '../../core/later-file.js';
import type { Problem } from '../../core/problem.js';
import {
  PROVIDER_TAG,
  type Announcement,
  type ExpectedForm,
  type PageCalls,
  type Renewal,
  type Snapshot,
  type Unanswered,
  type Visit,
} from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Entry } from '../drafts/draft.js';
import { awaitFramework } from '../frameworks/signs.js';
import type * as LaterPart from '../later-part.js';
import type { Later } from '../later.js';
import { Link } from '../link/link.js';
import { rescueNavigations } from '../link/rescue.js';
import { Waker } from '../link/waker.js';
import { LinkWatch } from '../links/link-watch.js';
import { advise } from '../platform/advise.js';
import { whenLoaded } from '../platform/readiness.js';
import { hasInTab } from '../platform/tab-storage.js';
import { Saver } from '../saving/saver.js';
import { Front } from '../writes/front.js';
import { readPage, savedAtOf } from './announcement.js';
import { arrivalOf, markSaved } from './arrival.js';
import type { Attendant } from './attendant.js';
import type { IncidentManager } from './incident-manager.js';
import { plainNewsOf } from './plain-news.js';
import { latestIntent, leaveFor, watchSignOuts } from './sign-outs.js';
import { stateOf } from './state.js';
import { mayHoldAnothers } from './tab-history.js';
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

/** Unlike a reload, it is always a GET and the browser refills no field. */
const visitAnew = (): void => location.replace(withoutFragment(location.href));

/** One provider's time on a page, from its arrival to its removal. */
export class PageSession {
  readonly link: Link;
  readonly links: LinkWatch;
  readonly ready: Promise<void>;
  /** Settles once the worker knows what the page last said. */
  announced: Promise<unknown> | undefined;
  snapshot: Snapshot = handedOver ?? { incident: NORMAL, wakeAt: Infinity };
  /** It comes with the later part. */
  attendant: Attendant | undefined;
  /** If the later part has been asked for, settles when it is here or has proved missing. */
  attending: Promise<unknown> | undefined;
  readonly #provider: Element;
  readonly #manager: IncidentManager;
  readonly #later: Later<typeof LaterPart>;
  readonly #listener: SessionListener;
  readonly #stopped = new AbortController();
  readonly #waker: Waker;
  readonly #saver: Saver;
  readonly #front: Front;
  readonly #reported = new Set<string>();
  #page: Announcement;
  /** How the markup on screen has come. */
  #arrived: Announcement;
  #announcing = 0;
  #isAlone = false;

  constructor(
    provider: Element,
    manager: IncidentManager,
    later: Later<typeof LaterPart>,
    listener: SessionListener,
  ) {
    this.#provider = provider;
    this.#manager = manager;
    this.#later = later;
    this.#listener = listener;
    const { signal } = this.#stopped;
    const arrival = arrivalOf(provider, later.part?.isFromMemory());
    this.#page = this.#arrived = readPage(provider, arrival).page;
    const facts = {
      page: () => this.#page,
      user: () => (this.#page.copy ? this.snapshot.user : undefined) ?? this.#page.user,
      tenant: () => this.#page.tenant,
      settings: () => this.settings,
      snapshot: () => this.snapshot,
      readonly: () => manager.state.readonly,
    };
    const need = (): ReturnType<typeof later.need> => this.#needLater();
    const tools = async (): Promise<typeof LaterPart> =>
      (await need()) ?? Promise.reject(new Error('the later part is missing'));

    const link = (this.link = new Link(
      {
        page: facts.page,
        tools: need,
        snapshot: (snapshot) => this.#receive(snapshot),
        blocked: (write) => front.soon((writing) => writing.refusedByWorker(write)),
        passed: (url) => front.passed(url),
        submission: (news) => front.hear(news),
        progress: listener.progress,
        problem: (problem) => this.#report(problem),
        advice: advise,
        describe: async (markup) => (await tools()).describeMarkup(markup),
        fill: async (shell) => (await tools()).fillShell(shell),
        linksIn: async (markup) => (await tools()).linksInMarkup(markup),
        intent: latestIntent,
        untilAnswered: async (request) => (await tools()).untilAnswered(request),
        reconnected: () => void this.announce('repeat'),
      },
      signal,
    ));
    this.#waker = new Waker(link, signal);
    this.#saver = new Saver(link, (url, unanswered) => this.#failed(url, unanswered), signal);
    this.links = new LinkWatch(link, signal);
    const announce = (form: ExpectedForm): void => {
      if (link.hasWorker && !this.snapshot.disabled) void link.call('expectForm', form);
    };
    const front = (this.#front = new Front({ ...facts, need, announce }, signal));
    const signingOut = ({ href }: URL): void => {
      front.ifBegun((writing) => writing.signingOut());
      if (!href.startsWith(this.settings.scope)) void link.call('signOut', undefined);
    };
    watchSignOuts(facts.settings, signingOut, signal);
    rescueNavigations(signal);
    awaitFramework(() => void need(), signal);
    watchSockets(link, () => this.#tell(), signal);
    later.whenHere(({ Attendant }) => {
      const attendant = (this.attendant = new Attendant(
        {
          ...facts,
          ...listener,
          link,
          stoppedSockets,
          meansToWrite: () => latestIntent() === 'write',
          problem: (problem) => this.#reportOnce(problem),
          reload: () => this.reload(),
          review: () => this.#receive(this.snapshot),
          provider,
          ready: () => this.ready,
          moveTo: (url) => (this.#page = { ...this.#page, url }),
          announceMove: () => this.#introduce('repeat', true),
          save: (page, visit) => this.#save(page, visit),
        },
        signal,
      ));
      front.handOver(attendant.writing, this.#arrived);
      attendant.follow(facts.readonly());
      // With no worker, the page has had nobody to ask until now.
      if (this.#isAlone) void this.announce('repeat');
    }, signal);
    addEventListener('pageshow', ({ persisted }) => persisted && void this.#resume(), { signal });

    if (this.#page.user === undefined && !this.#page.copy && !this.#page.disabled)
      advise('Nothing is saved, because the provider has neither "user" nor "user-selector".');
    // Back is about to fill this user's copy with what another has left there.
    if (arrival === 'history' && this.#page.copy && mayHoldAnothers(location.href, this.#page.user)) {
      this.#stopped.abort();
      visitAnew();
    }
    this.ready = arrival === 'repeat' ? this.#restore() : this.announce(arrival);
  }

  get settings(): Settings {
    return this.#page.settings;
  }

  /** What the banner says if the later part is missing. */
  get plainNews(): string {
    return this.#isAlone ? plainNewsOf(this.#manager.state, this.#front.unconfirmed) : '';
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
      isNew && this.#arrive(page),
      this.#waker.wake(),
      isNew && this.#save(page),
      this.#provide(),
    ]);
    await this.attending;
    if (isNew && !this.#isStopped()) markSaved();
    if (arrival !== 'repeat') await this.#followLinks();
  }

  /** Loads the page afresh, by GET whatever brought it, and carries the changed fields over. */
  async reload(): Promise<void> {
    await this.attendant?.writing.prepareReload();
    // On a reload, Firefox would put every value back by its position: secrets too, and into rows that have moved.
    if (this.#page.copy && !isFirefox()) location.reload();
    else visitAnew();
  }

  stop(): void {
    this.#stopped.abort();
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

  /** Lays in what an outage would be too late to fetch. */
  async #provide(): Promise<void> {
    const places = this.#later.places();
    if (!this.link.hasWorker) return this.attendant?.keepTexts();
    await whenLoaded(this.#stopped.signal);
    if (places.length) await this.link.call('keepLater', places);
  }

  #needLater(): Promise<typeof LaterPart | undefined> {
    const coming = this.#later.need().then((part) => {
      if (part || this.#isStopped()) return part;
      this.#isAlone = true;
      this.#front.manageAlone();
      if (this.#later.isMissing) this.#reportOnce(missingFrom(this.#later.places()));
      this.#listener.noticed();
      return undefined;
    });
    this.attending = coming;
    return coming;
  }

  /** Only the later part knows what to do with drafts, so it is loaded where there may be any. */
  async #arrive(page: Announcement, how: 'arrive' | 'resume' = 'arrive'): Promise<void> {
    this.#arrived = page;
    const isIdle =
      !this.attendant &&
      !this.snapshot.answers &&
      !hasInTab(/^(form|draft|carried|departure|signing-out)/) &&
      (await this.link.call('hasDrafts', undefined)) === false;
    if (isIdle) return;
    let done: unknown;
    this.#front.soon((writing) => (done = writing[how](page)));
    await this.attending;
    await done;
  }

  /** The banner has something to show, or may have. */
  #tell(): void {
    if (stoppedSockets.size || this.snapshot.stillSignedIn) void this.#needLater();
    this.#listener.noticed();
  }

  async #introduce(arrival: Announcement['arrival'], moved?: boolean): Promise<Announcement> {
    const { page, problems } = readPage(this.#provider, arrival, this.#page);
    if (previous?.user && previous.user !== page.user) this.#later.part?.forgetPages();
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
    if (!this.#leaveIfOrphaned()) await this.#arrive({ ...this.#page, arrival: 'history' }, 'resume');
  }

  /** Starts on a snapshot that a framework has put back, or on a provider that it has rebuilt. */
  async #restore(): Promise<void> {
    const isPassing = this.#later.part?.isPreview();
    const isAnotherPage = previous?.url !== this.#page.url;
    await this.announce('repeat');
    if (this.#isStopped() || isPassing) return;
    if (!isAnotherPage || !this.#leaveIfOrphaned())
      await Promise.all([this.#arrive(this.#page), this.#followLinks()]);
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
    this.attendant?.expect(snapshot, before);
    this.snapshot = snapshot;
    if (snapshot.problem && snapshot.problem.message !== known) this.#report(snapshot.problem);
    this.#mirror();

    const { readonly } = this.#manager.state;
    this.attendant?.follow(readonly && !before.readonly);
    this.#tell();
    this.#waker.plan(snapshot, readonly || !!this.attendant?.isInsisting, this.settings.pollInterval);
    if (snapshot.leaveFor) return leaveFor(withoutFragment(snapshot.leaveFor));
    if (snapshot.known === false && !this.#announcing) void this.announce('repeat');
  }

  #mirror(): void {
    this.attendant?.followTexts();
    const page = {
      savedAt: savedAtOf(this.#provider),
      language: this.#page.language,
      hasWorker: this.link.hasWorker,
      insisting: !!this.attendant?.isInsisting,
    };
    const state = stateOf(this.snapshot, page);
    if (state.readonly || state.savedAt) void this.#needLater();
    this.#manager.mirror(state);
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
