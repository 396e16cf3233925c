import { ContextProvider } from '@lit/context';
import { SAVED_AT_ATTRIBUTE, type SavedPage, type SearchResult } from '../../core/protocol.js';
import { MINUTE } from '../../core/time.js';
import { whenParsed } from '../../page/platform/readiness.js';
import { arrivalOf } from '../../page/session/arrival.js';
import { IncidentManager } from '../../page/session/incident-manager.js';
import { PageSession } from '../../page/session/page-session.js';
import { ANNOUNCED_ATTRIBUTE, LIVE_ATTRIBUTES } from '../../page/session/read-settings.js';
import { INITIAL_STATE, type OfflineModeState } from '../../page/session/state.js';
import { offlineModeContext, sessionContext } from '../context.js';
import { addTo, attachRoot, BrowserElement, setStates } from '../element.js';
import {
  OfflineModeBlockEvent,
  OfflineModeChangeEvent,
  OfflineModeErrorEvent,
  OfflineModePreloadEvent,
} from '../events.js';
import { later } from '../later.js';

/** Browsers end a worker's event after this long. */
const LONGEST_EVENT = 5 * MINUTE;

/**
 * Connects a page to the service worker, and tells the page's elements what is going on.
 * Times are seconds, lists are separated by white space, and `*` in a pattern matches anything.
 *
 * @tagname offline-mode-provider
 *
 * @attr {string} user - Who this page was rendered for. Empty means a signed-out visitor.
 * @attr {string} user-selector - The element whose text is the user, for a tag that a proxy injects.
 * @attr {number} max-age - How long a copy lives, across browser restarts.
 * @attr {number} [max-size=50] - Megabytes for all copies.
 * @attr {string} status-url - The status document.
 * @attr {string} status-component - The component to follow on an Atlassian Statuspage.
 * @attr {number} [poll-interval=60] - The time between status checks; at least 1.
 * @attr {string} probe-url - A URL that reaches the backend. The scope's root by default.
 * @attr {number} [timeout=3] - How long a page waits for a server that answers nothing.
 * @attr {string} [worker-url=/offline-mode-worker.js] - Where the worker is served.
 * @attr {string} scope - The worker's scope. Its folder by default.
 * @attr {string} preload - URLs of data and pages to save ahead of need.
 * @attr {string} preload-links - A selector for the links whose pages and files are saved ahead of need.
 * @attr {string} [preload-delay=30 300] - The window in which a due preload starts.
 * @attr {number} [preload-interval=900] - When a preload is due again.
 * @attr {string} tenant - The branch or workspace that this page and its preload list belong to.
 * @attr {string} templates - Comma-separated pairs of a pattern and a template's URL.
 * @attr {string} translations - The URL of the JSON messages that fill the templates.
 * @attr {string} fallback-url - The page shown when nothing else can be.
 * @attr {string} texts-url - A JSON file that replaces the kit's texts, or adds a language.
 * @attr {string} bypass - Patterns that are never saved, served or refused.
 * @attr {string} logout - Further patterns that mean signing out.
 * @attr {string} [ignore-params=utm_* fbclid gclid] - Query parameters that do not change a page.
 * @attr {boolean} disabled - The kill switch. With `tenant`, for that tenant alone.
 *
 * @slot - The page's content, or nothing.
 *
 * @fires {OfflineModeChangeEvent} offline-mode-change - The state changed.
 * @fires {OfflineModeBlockEvent} offline-mode-block - A write was refused.
 * @fires {OfflineModeRestoreEvent} offline-mode-restore - On a field or an editor, before its value is put back. Cancellable.
 * @fires {OfflineModePreloadEvent} offline-mode-preload - A preload has moved on.
 * @fires {OfflineModeErrorEvent} offline-mode-error - Something needs the site owner's attention.
 *
 * @cssstate normal - The site is healthy.
 * @cssstate incident - The site is down.
 * @cssstate recovering - The site is back, and this browser waits for its turn.
 * @cssstate readonly - Writes are refused.
 * @cssstate saved - The page is a copy, or shows saved data.
 */
export class OfflineModeProvider extends BrowserElement {
  /** @internal */
  static observedAttributes = [...LIVE_ATTRIBUTES, SAVED_AT_ATTRIBUTE, ANNOUNCED_ATTRIBUTE];

  /** The page's mirror of the worker's incident manager. */
  readonly manager: IncidentManager = new IncidentManager();
  readonly #internals = this.attachInternals();
  readonly #stateContext = new ContextProvider(this, {
    context: offlineModeContext,
    initialValue: INITIAL_STATE,
  });
  readonly #sessionContext = new ContextProvider(this, { context: sessionContext });
  #connection: AbortController | undefined;
  #session: PageSession | undefined;
  #started!: (ready: Promise<void>) => void;
  #ready = new Promise<void>((resolve) => (this.#started = resolve));
  #edited = false;

  constructor() {
    super();
    addTo(attachRoot(this, ':host{display:contents}'), 'slot');
    this.manager.addEventListener('change', ({ state, previous }) => {
      this.#showState();
      this.dispatchEvent(new OfflineModeChangeEvent(state, previous));
    });
    this.#showState();
  }

  /** What the page knows now. Frozen. */
  get state(): OfflineModeState {
    return this.manager.state;
  }

  /** Resolves once the state is known, the first probe is done, and this page is saved or known not to be. */
  get ready(): Promise<void> {
    return this.#ready;
  }

  /** Asks for the status now. */
  async check(): Promise<void> {
    await (await this.#link())?.call('check', undefined);
    await this.#session?.attending;
  }

  /** Preloads now. */
  async refresh(): Promise<void> {
    const link = await this.#link();
    await this.#session?.links.report();
    await link?.call('refresh', undefined, LONGEST_EVENT);
  }

  /** Wipes all copies. */
  async clear(): Promise<void> {
    await (await this.#link())?.call('clear', undefined);
  }

  /** The saved pages and files, newest first. */
  async saved(): Promise<SavedPage[]> {
    return (await (await this.#link())?.call('saved', undefined)) ?? [];
  }

  /** The saved pages and files that have all the words, best first. */
  async search(words: string): Promise<SearchResult[]> {
    return (await (await this.#link())?.call('search', words, LONGEST_EVENT)) ?? [];
  }

  /** @internal */
  connectedCallback(): void {
    const { signal } = (this.#connection = new AbortController());
    // Elements outside the provider get their answer at the document.
    for (const provider of [this.#stateContext, this.#sessionContext]) {
      document.addEventListener('context-request', provider.onContextRequest as EventListener, { signal });
      provider.hostConnected();
    }
    whenParsed(() => void this.#start(), signal);
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#session?.stop();
    this.#session = undefined;
    this.#started(Promise.resolve());
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    const session = this.#session;
    if (!session || this.#edited || before === now || (name === ANNOUNCED_ATTRIBUTE && now !== null)) return;
    this.#edited = true;
    this.#ready = Promise.resolve().then(() => {
      this.#edited = false;
      if (
        this.#session === session &&
        session.disabled !== this.hasAttribute('disabled') &&
        !this.state.savedAt
      ) {
        session.stop();
        this.#session = undefined;
        this.removeAttribute(ANNOUNCED_ATTRIBUTE);
        return this.#start();
      }
      // Morphing keeps the element and gives it the new markup's attributes.
      return session.announce(
        this.hasAttribute(ANNOUNCED_ATTRIBUTE) ? 'change' : arrivalOf(this, later.part?.isFromMemory()),
      );
    });
  }

  #start(): Promise<void> {
    const noticed = (): void => this.#sessionContext.setValue(this.#session, true);
    this.#session = new PageSession(this, this.manager, later, {
      noticed,
      problem: (problem) => this.dispatchEvent(new OfflineModeErrorEvent(problem)),
      progress: (progress) => this.dispatchEvent(new OfflineModePreloadEvent(progress)),
      restoring: (element, entry) => !!later.part?.offerToSite(element, entry),
      refused: () => {
        noticed();
        this.dispatchEvent(new OfflineModeBlockEvent());
      },
    });
    noticed();
    this.#started(this.#session.ready);
    return (this.#ready = this.#session.ready);
  }

  /** The link, once the worker knows whose page this is. */
  async #link(): Promise<PageSession['link'] | undefined> {
    if (this.isConnected && !this.#session) await this.#ready;
    await this.#session?.announced;
    return this.#session?.link;
  }

  #showState(): void {
    const { phase, readonly, savedAt } = this.state;
    this.#stateContext.setValue(this.state);
    setStates(this.#internals, {
      normal: phase === 'normal',
      incident: phase === 'incident',
      recovering: phase === 'recovering',
      readonly,
      saved: savedAt !== undefined,
    });
  }
}
