import { html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { builtInLanguage } from '../core/language.js';
import { SECOND } from '../core/time.js';
import { languageOf } from '../page/language.js';
import { INITIAL_STATE } from '../page/state.js';
import { consume, offlineModeContext, sessionContext } from './context.js';
import { setStates } from './custom-states.js';
import { Dock } from './dock.js';
import { bannerContent, newsOf } from './incident-banner.content.js';
import { bannerStyles } from './incident-banner.styles.js';
import { theme } from './theme.styles.js';

/**
 * Says what happened, in plain words, and takes no room when there is nothing to say.
 *
 * @tagname incident-banner
 *
 * @slot down - The service is down.
 * @slot offline - The device is offline.
 * @slot recovering - The service is coming back.
 * @slot back - The service is back, and the page needs a reload.
 * @slot unreachable - This one page could not be loaded.
 * @slot saved - The words before the time of a copy.
 * @slot eta - The words before the operator's estimate.
 * @slot countdown - The words before the countdown.
 * @slot blocked - A change was not sent.
 * @slot restored - Earlier changes were put back, on a visit that Reload did not start.
 * @slot leftovers - The words above text that has no field to return to.
 * @slot stopped - A socket has given up.
 * @slot reconnect - The label of the button that starts it again.
 * @slot retry - The label of the Try now button.
 * @slot reload - The label of the Reload button.
 * @slot discard - The label of the button that drops such text.
 * @slot dismiss - The label of the Dismiss button.
 *
 * @csspart banner - The whole box.
 * @csspart text - Each line of text.
 * @csspart message - The operator's message.
 * @csspart countdown - The countdown.
 * @csspart button - Each button. Each also has its slot's name as a part.
 * @csspart leftovers - The text for copying.
 *
 * @cssprop --offline-mode-background - The background colour.
 * @cssprop --offline-mode-color - The text colour.
 * @cssprop --offline-mode-accent - The colour of the stripe and the buttons' borders.
 * @cssprop --offline-mode-font - The `font` shorthand.
 * @cssprop [--offline-mode-radius=0] - The corners' radius.
 * @cssprop --offline-mode-z-index - The stacking order at the top or the bottom.
 *
 * @cssstate shown - It has something to say.
 * @cssstate docked - It is held at an edge of the window.
 */
export class IncidentBanner extends LitElement {
  /** @internal */
  static override styles = [theme, bannerStyles];

  /** @internal */
  static override properties: PropertyDeclarations = {
    dismissible: { type: Boolean },
    position: {},
  };

  /**
   * Offers a button that hides the banner until it has something new to say.
   * @attr
   */
  declare dismissible: boolean;

  /**
   * In the flow of the page, or held at an edge of the window.
   * @attr
   */
  declare position: 'inline' | 'top' | 'bottom';

  readonly #state = consume(this, offlineModeContext);
  readonly #session = consume(this, sessionContext);
  readonly #internals = this.attachInternals();
  readonly #dock = new Dock(this, (docked) => setStates(this.#internals, { docked }));
  /** What it has to say, in short, and what it said when it was dismissed. */
  #news = '';
  #dismissed = '';
  #refusals = 0;
  #outOfSight = false;
  #checking = false;
  #timer: number | undefined;

  constructor() {
    super();
    this.dismissible = false;
    this.position = 'inline';
  }

  /** @internal */
  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  /** @internal */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
    this.#dock.moveTo(undefined);
  }

  protected override render(): TemplateResult {
    const state = this.#state.value ?? INITIAL_STATE;
    const session = this.#session.value;
    const news = newsOf(state, session);
    this.#news = Object.values(news).some(Boolean) ? JSON.stringify(news) : '';
    if (this.#news !== this.#dismissed) this.#dismissed = '';
    const tag = languageOf(this);
    const content =
      this.#news === this.#dismissed
        ? undefined
        : bannerContent(news, {
            tag,
            state,
            session,
            countdown: state.until ? this.#countdown(state.until) : undefined,
            checking: this.#checking,
            retry: () => this.#retry(),
            dismiss: this.dismissible ? () => this.#dismiss() : undefined,
          });

    // The live region is there before it has anything to say, or a screen reader would miss the first change.
    return html`<div
      part=${content ? 'banner' : nothing}
      lang=${builtInLanguage(tag)}
      class=${content ? `box ${/back|recovering/.test(news.headline ?? '') ? 'good' : ''}` : nothing}
    >
      <div role="status" aria-atomic="false">${content?.lines}</div>
      ${content?.controls}
    </div>`;
  }

  protected override updated(): void {
    const shown = this.#news !== this.#dismissed && this.isConnected;
    setStates(this.#internals, { shown });
    const refusals = this.#session.value?.refusals.count ?? 0;
    if (!shown) {
      this.#outOfSight = false;
    } else if (refusals > this.#refusals) {
      // Someone at the foot of a long form has to learn that it was not sent.
      const { top, bottom } = this.getBoundingClientRect();
      this.#outOfSight ||= bottom < 0 || top > innerHeight;
    }
    this.#refusals = refusals;
    const edge = this.position === 'top' || this.position === 'bottom' ? this.position : undefined;
    this.#dock.moveTo(shown ? (edge ?? (this.#outOfSight ? 'top' : undefined)) : undefined);
  }

  #countdown(until: number): string {
    const left = Math.max(0, until - Date.now());
    clearTimeout(this.#timer);
    if (left && this.isConnected)
      this.#timer = setTimeout(() => this.requestUpdate(), left % SECOND || SECOND);
    const seconds = Math.ceil(left / SECOND);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  }

  async #retry(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    this.requestUpdate();
    await this.#session.value?.link.call('check', undefined);
    this.#checking = false;
    this.requestUpdate();
  }

  #dismiss(): void {
    this.#dismissed = this.#news;
    this.requestUpdate();
  }
}
