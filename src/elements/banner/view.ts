import { render } from 'lit/html.js';
import { SECOND } from '../../core/time.js';
import { reflect, setStates } from '../element.js';
import type { Scene } from '../shell.js';
import { noteBanner } from '../shown-banners.js';
import { theme } from '../theme.styles.js';
import { View } from '../view.js';
import { bannerContent } from './content.js';
import { Dock } from './dock.js';
import { holdFocus } from './focus.js';
import { digestOf, isGood, isRemark, newsOf } from './news.js';
import { bannerStyles } from './styles.js';

export class BannerView extends View {
  readonly #box = this.scene.root.firstElementChild as HTMLElement;
  readonly #liveRegion = this.#box.firstElementChild as HTMLElement;
  readonly #dock = new Dock(this.scene.element, this.requestUpdate, (placement) => {
    setStates(this.scene.internals, { docked: placement !== 'inline', holding: placement === 'following' });
  });
  /** What it has to say, in short, and what it said when it was dismissed. */
  #news = '';
  #dismissed = '';
  #checking = false;
  #browsing = false;
  #timer: number | undefined;

  constructor(scene: Scene) {
    super(scene, theme, bannerStyles);
    this.#liveRegion.replaceChildren();
  }

  override connect(signal: AbortSignal): void {
    super.connect(signal);
    signal.addEventListener('abort', () => {
      clearTimeout(this.#timer);
      this.#dock.disconnected();
      noteBanner(this.scene.element, false);
    });
    this.#dock.connected();
  }

  protected override update(): void {
    const { element, internals } = this.scene;
    const keepStill = holdFocus(element);
    const shown = this.#draw() && element.isConnected;
    setStates(internals, { shown });
    noteBanner(element, shown);
    const position = element.getAttribute('position');
    const edge = position === 'top' || position === 'bottom' ? position : undefined;
    this.#dock.update(shown ? this.#news : '', edge, keepStill);
  }

  /** Returns whether it says anything. */
  #draw(): boolean {
    const { state, element } = this.scene;
    const session = this.scene.session?.attendant;
    const news = newsOf(state, session);
    this.#news = digestOf(news);
    // Nothing else would ever take away a mere remark.
    const dismissible = element.hasAttribute('dismissible') || isRemark(news);
    if (this.#news !== this.#dismissed) this.#dismissed = '';
    if (state.phase === 'normal') this.#browsing = false;
    const words = this.#news === this.#dismissed ? undefined : this.words();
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
    const attributes = {
      part: words && 'banner',
      lang: words?.lang,
      dir: words?.dir,
      class: words && `box ${isGood(news) ? 'good' : ''}`,
    };
    for (const [name, value] of Object.entries(attributes)) reflect(this.#box, name, value);
    render(content?.lines, this.#liveRegion);
    render(content?.controls, this.#box);
    return !!words;
  }

  #countdown(until: number): number {
    const left = Math.max(0, until - Date.now());
    clearTimeout(this.#timer);
    if (left && this.scene.element.isConnected)
      this.#timer = setTimeout(this.requestUpdate, left % SECOND || SECOND);
    return left;
  }

  async #retry(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    this.requestUpdate();
    await this.scene.session?.attendant?.link.call('check', undefined);
    this.#checking = false;
    this.requestUpdate();
  }

  async #browse(): Promise<void> {
    this.#browsing = !this.#browsing;
    // The list is drawn while this resolves.
    await this.updated();
    const { root } = this.scene;
    (
      root.querySelector<HTMLElement>('saved-pages') ?? root.querySelector<HTMLElement>('[part~=browse]')
    )?.focus();
  }

  #dismiss(): void {
    this.#dismissed = this.#news;
    this.requestUpdate();
  }
}
