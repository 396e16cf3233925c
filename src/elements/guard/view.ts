import { html, nothing, render } from 'lit/html.js';
import { css } from '../../page/platform/page-styles.js';
import { isSelector } from '../../page/platform/selectors.js';
import { setStates } from '../element.js';
import type { Scene } from '../shell.js';
import { bannerWatchers, isBannerShown } from '../shown-banners.js';
import { theme } from '../theme.styles.js';
import { View } from '../view.js';
import { setLock } from './locks.js';

const WRITES = 'form[method=post i], [formmethod=post i], [data-write]';

const STYLE = css`
  .box {
    margin: 0 0 12px;
    padding: 6px 12px;
  }
`;

export class GuardView extends View {
  readonly #content = this.scene.root.firstChild;
  /** Where it stands, while it is on the page. */
  #place: Document | ShadowRoot | undefined;
  #applied: unknown[] = [];

  constructor(scene: Scene) {
    super(scene, theme, STYLE);
  }

  override connect(signal: AbortSignal): void {
    super.connect(signal);
    const { element } = this.scene;
    const place = (this.#place = element.getRootNode() as Document | ShadowRoot);
    bannerWatchers.add(this.requestUpdate);
    signal.addEventListener('abort', () => {
      bannerWatchers.delete(this.requestUpdate);
      setLock(place, element, undefined);
      this.#place = undefined;
      this.#applied = [];
    });
  }

  protected override update(): void {
    const { phase, cause, readonly } = this.scene.state;
    const words = readonly && this.#hasSomethingToSay() && this.words();
    const text = phase === 'normal' ? 'guardCopy' : cause === 'offline' ? 'guardOffline' : 'guardDown';
    const notice = words
      ? html`<p part="notice" role="note" class="box" lang=${words.lang} dir=${words.dir ?? nothing}>
          ${words.slot(text, undefined, 'notice')}
        </p>`
      : nothing;
    render(notice, this.scene.root, { renderBefore: this.#content });
    this.#lock(readonly);
  }

  #lock(locked: boolean): void {
    const { scene } = this;
    const settings = scene.session?.attendant?.settings;
    const [selector, writes] = [this.#selector('for'), this.#selector('writes')];
    const wanted = [locked, selector, writes, settings];
    if (!this.#place || wanted.every((value, index) => value === this.#applied[index])) return;
    this.#applied = wanted;
    setStates(scene.internals, { locked });
    const refused = (control: EventTarget): void => scene.session?.attendant?.writing.refuse(control);
    setLock(this.#place, scene.element, locked ? { selector, writes, settings, refused } : undefined);
  }

  /** Not what a banner is saying already, and not where there is nothing to save. */
  #hasSomethingToSay(): boolean {
    const { element } = this.scene;
    if (isBannerShown() && !element.querySelector(':scope > [slot=notice]')) return false;
    const selector = this.#selector('for');
    const regions = [element, ...(selector ? (this.#place?.querySelectorAll(selector) ?? []) : [])];
    return regions.some((region) => region.matches(WRITES) || region.querySelector(WRITES));
  }

  #selector(attribute: 'for' | 'writes'): string | undefined {
    const selector = this.scene.element.getAttribute(attribute);
    return selector && isSelector(selector) ? selector : undefined;
  }
}
