import {
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from 'lit';
import { SECOND } from '../../core/time.js';
import { INITIAL_STATE } from '../../page/session/state.js';
import { consume, offlineModeContext, sessionContext } from '../context.js';
import { setStates } from '../custom-states.js';
import { noteBanner } from '../shown-banners.js';
import { theme } from '../theme.styles.js';
import { speak } from '../words.js';
import { bannerContent } from './content.js';
import { Dock } from './dock.js';
import { holdFocus } from './focus.js';
import { digestOf, isGood, isRemark, newsOf } from './news.js';
import { bannerStyles } from './styles.js';

/**
 * Says what happened, in plain words, and takes no room when there is nothing to say.
 *
 * @tagname incident-banner
 *
 * @slot down - The service is down.
 * @slot offline - The device is offline.
 * @slot recovering - The service is coming back.
 * @slot insisting - The person has chosen to send a change in spite of the incident.
 * @slot back - The service is back, and the page needs a reload.
 * @slot unreachable - This one page could not be loaded.
 * @slot saved - The words before the time of a copy.
 * @slot older - The person has made a change since the copy was saved.
 * @slot eta - The words before the operator's estimate.
 * @slot countdown - The words before the countdown.
 * @slot nextCheck - The words before the time to the next check.
 * @slot writable - The service is back, and this page can send its change.
 * @slot blocked - A change was not sent.
 * @slot unconfirmed - A change may have been saved.
 * @slot arrived - A change went through, and this copy is older.
 * @slot confirmed - An unconfirmed change has turned out to be saved.
 * @slot interrupted - A form has led to this sign-in page.
 * @slot unsent - An earlier change has not been sent.
 * @slot elsewhere - The words before the link to the page that has a draft.
 * @slot restored - Earlier changes were put back.
 * @slot unseen - Earlier changes were put back into a form that is not on show.
 * @slot offered - Earlier changes are shown, and not put back.
 * @slot conflict - The server's value has changed, and the person must choose.
 * @slot leftovers - Something has no field to return to.
 * @slot attach - The words before the files to attach again.
 * @slot retype - The words before the secrets to enter again.
 * @slot unkept - Storage has refused a draft.
 * @slot yours - The caption of the person's version.
 * @slot theirs - The caption of the server's version.
 * @slot choose - The label of the button that takes the person's version.
 * @slot keep - The label of the button that keeps the server's.
 * @slot restore - The label of the Put back button.
 * @slot signedIn - A sign-out found no server, and the session is still open.
 * @slot stopped - A socket has given up.
 * @slot reconnect - The label of the button that starts it again.
 * @slot browse - The label of the button that shows the saved pages.
 * @slot retry - The label of the Try now button.
 * @slot load - The label of the Load anyway button.
 * @slot send - The label of the Send anyway button.
 * @slot reload - The label of the Reload button.
 * @slot discard - The label of the button that ends a draft.
 * @slot dismiss - The label of the Dismiss button.
 *
 * @csspart banner - The whole box.
 * @csspart text - Each line of text.
 * @csspart time - The time of a copy, and the operator's estimate.
 * @csspart message - The operator's message.
 * @csspart countdown - The countdown.
 * @csspart button - Each button. Each also has its slot's name as a part.
 * @csspart saved-pages - The list of saved pages, while it is open.
 * @csspart leftovers - A draft's text and buttons.
 *
 * @cssprop --offline-mode-background - The background colour.
 * @cssprop --offline-mode-color - The text colour.
 * @cssprop --offline-mode-accent - The colour of the stripe and the buttons' borders.
 * @cssprop --offline-mode-font - The `font` shorthand.
 * @cssprop [--offline-mode-radius=0] - The corners' radius.
 *
 * @cssstate shown - It has something to say.
 * @cssstate holding - It is docked, and keeps its room in the page.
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
   * In the flow of the page while that is in sight, or always held at an edge of the window.
   * @attr
   */
  declare position: 'inline' | 'top' | 'bottom';

  readonly #state = consume(this, offlineModeContext);
  readonly #session = consume(this, sessionContext);
  readonly #words = speak(this);
  readonly #internals = this.attachInternals();
  readonly #dock = new Dock(this, (placement) => {
    setStates(this.#internals, { docked: placement !== 'inline', holding: placement === 'following' });
  });
  /** What it has to say, in short, and what it said when it was dismissed. */
  #news = '';
  #dismissed = '';
  #speaks = false;
  #checking = false;
  #browsing = false;
  #timer: number | undefined;

  constructor() {
    super();
    this.dismissible = false;
    this.position = 'inline';
  }

  /** @internal */
  override connectedCallback(): void {
    super.connectedCallback();
    this.#dock.connected();
    this.requestUpdate();
  }

  /** @internal */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
    this.#dock.disconnected();
    noteBanner(this, false);
  }

  protected override update(changed: PropertyValues): void {
    const keepStill = holdFocus(this);
    super.update(changed);
    const shown = this.#speaks && this.isConnected;
    setStates(this.#internals, { shown });
    noteBanner(this, shown);
    const edge = this.position === 'top' || this.position === 'bottom' ? this.position : undefined;
    this.#dock.update(shown ? this.#news : '', edge, keepStill);
  }

  protected override render(): TemplateResult {
    const state = this.#state.value ?? INITIAL_STATE;
    const session = this.#session.value;
    const news = newsOf(state, session);
    this.#news = digestOf(news);
    // Nothing else would ever take away a mere remark.
    const dismissible = this.dismissible || isRemark(news);
    if (this.#news !== this.#dismissed) this.#dismissed = '';
    if (state.phase === 'normal') this.#browsing = false;
    const words = this.#news === this.#dismissed ? undefined : this.#words();
    this.#speaks = !!words;
    const deadline = state.until ?? session?.snapshot.incident.probeAt;
    const content =
      words &&
      bannerContent(news, {
        words,
        state,
        session,
        countdown: deadline ? this.#countdown(deadline) : undefined,
        checking: this.#checking,
        retry: () => this.#retry(),
        browsing: this.#browsing,
        browse: () => this.#browse(),
        dismiss: dismissible
          ? () => this.#dismiss()
          : this.#dock.intrudes
            ? () => this.#dock.retreat()
            : undefined,
      });

    // The live region is there before it has anything to say, or a screen reader would miss the first change.
    return html`<div
      part=${content ? 'banner' : nothing}
      lang=${words?.lang ?? nothing}
      dir=${words?.dir ?? nothing}
      class=${content ? `box ${isGood(news) ? 'good' : ''}` : nothing}
    >
      <div role="status" aria-atomic="false">${content?.lines}</div>
      ${content?.controls}
    </div>`;
  }

  #countdown(until: number): number {
    const left = Math.max(0, until - Date.now());
    clearTimeout(this.#timer);
    if (left && this.isConnected)
      this.#timer = setTimeout(() => this.requestUpdate(), left % SECOND || SECOND);
    return left;
  }

  async #retry(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    this.requestUpdate();
    await this.#session.value?.link.call('check', undefined);
    this.#checking = false;
    this.requestUpdate();
  }

  async #browse(): Promise<void> {
    this.#browsing = !this.#browsing;
    this.requestUpdate();
    await this.updateComplete;
    const list = this.renderRoot.querySelector<LitElement>('saved-pages');
    await list?.updateComplete;
    (list ?? this.renderRoot.querySelector<HTMLElement>('[part~=browse]'))?.focus();
  }

  #dismiss(): void {
    this.#dismissed = this.#news;
    this.requestUpdate();
  }
}
