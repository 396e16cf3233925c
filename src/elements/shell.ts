import { INITIAL_STATE, type OfflineModeState } from '../page/session/state.js';
import { consume, offlineModeContext, sessionContext, type SessionView } from './context.js';
import { attachRoot, BrowserElement } from './element.js';

/** What an element shares with its view. */
export interface Scene {
  readonly element: HTMLElement;
  readonly root: ShadowRoot;
  readonly internals: ElementInternals;
  state: OfflineModeState;
  session?: SessionView | undefined;
}

export interface ElementView {
  /** `signal` aborts when the element leaves the page. */
  connect(signal: AbortSignal): void;
  requestUpdate(): void;
}

export type ViewClass = new (scene: Scene) => ElementView;

/** An element as a healthy page needs it: defined, laid out and listening. What it shows comes with its view. */
export abstract class Shell extends BrowserElement {
  /** @internal */
  protected readonly scene: Scene;
  /** @internal */
  protected view: ElementView | undefined;
  #connection: AbortController | undefined;

  constructor(style: string, delegatesFocus?: boolean) {
    super();
    const root = attachRoot(this, style, delegatesFocus);
    this.scene = { element: this, root, internals: this.attachInternals(), state: INITIAL_STATE };
  }

  /** @internal */
  connectedCallback(): void {
    const { signal } = (this.#connection = new AbortController());
    consume(this, offlineModeContext, (state) => this.#hear({ state }), signal);
    consume(this, sessionContext, (session) => this.#hear({ session }), signal);
    this.awaitView((View) => (this.view ??= new View(this.scene)).connect(signal), signal);
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#connection?.abort();
  }

  /** @internal */
  protected abstract awaitView(show: (View: ViewClass) => void, signal: AbortSignal): void;

  /** @internal */
  protected changed(): void {
    this.view?.requestUpdate();
  }

  #hear(news: Partial<Scene>): void {
    Object.assign(this.scene, news);
    this.changed();
  }
}
