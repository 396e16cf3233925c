import { addTo, reflect, setStates } from '../element.js';
import { later } from '../later.js';
import { Shell, type ViewClass } from '../shell.js';

/** While silent it is out of the flow, so that it takes no gap in a grid, but still rendered: its live region must exist. */
const STYLE =
  ':host{display:block}:host([hidden]){display:none}:host(:not(:state(shown))){position:absolute}' +
  '.plain{padding:10px 16px;background:#fff7e6;color:#3d2a00}';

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
export class IncidentBanner extends Shell {
  /** @internal */
  static observedAttributes = ['dismissible', 'position'];

  readonly #box: HTMLElement;
  /** It is there before it has anything to say, or a screen reader would miss the first change. */
  readonly #liveRegion: HTMLElement;

  constructor() {
    super(STYLE);
    this.#box = addTo(this.scene.root, 'div');
    this.#liveRegion = Object.assign(addTo(this.#box, 'div'), { role: 'status', ariaAtomic: 'false' });
  }

  /**
   * Offers a button that hides the banner until it has something new to say.
   * @attr
   * @default false
   */
  get dismissible(): boolean {
    return this.hasAttribute('dismissible');
  }

  set dismissible(value: boolean) {
    this.toggleAttribute('dismissible', value);
  }

  /**
   * `inline` is in the flow of the page while that is in sight. `top` and `bottom` are always held at that edge of the window.
   * @attr
   * @default 'inline'
   */
  get position(): 'inline' | 'top' | 'bottom' {
    return (this.getAttribute('position') ?? 'inline') as this['position'];
  }

  set position(value) {
    reflect(this, 'position', value);
  }

  /** @internal */
  attributeChangedCallback(): void {
    this.changed();
  }

  protected override awaitView(show: (View: ViewClass) => void, signal: AbortSignal): void {
    later.whenHere(({ BannerView }) => show(BannerView), signal);
  }

  protected override changed(): void {
    if (this.view) return super.changed();
    const news = this.scene.session?.plainNews ?? '';
    if (news === this.#liveRegion.textContent) return;
    this.#liveRegion.textContent = news;
    Object.assign(this.#box, { className: news && 'plain', lang: 'en' });
    setStates(this.scene.internals, { shown: !!news });
  }
}
