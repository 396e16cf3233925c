import { css, html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { quote } from '../../core/problem.js';
import { consume, offlineModeContext, sessionContext } from '../context.js';
import { setStates } from '../custom-states.js';
import { OfflineModeErrorEvent } from '../events.js';
import { bannerWatchers, isBannerShown } from '../shown-banners.js';
import { theme } from '../theme.styles.js';
import { speak } from '../words.js';
import { setLock } from './locks.js';

const WRITES = 'form[method=post i], [formmethod=post i], [data-write]';

/**
 * Shows that writing is off before anyone clicks. While the page is read-only, the submit buttons of
 * its POST forms, its links that write and its `[data-write]` controls look and announce as disabled, and do nothing.
 *
 * @tagname readonly-guard
 *
 * @slot - The forms and controls to guard.
 * @slot notice - Replaces the notice's text.
 *
 * @csspart notice - The notice.
 *
 * @cssstate locked - Writing is off.
 */
export class ReadonlyGuard extends LitElement {
  /** @internal */
  static override styles = [
    theme,
    css`
      :host {
        display: contents;
      }
      :host([hidden]) {
        display: none;
      }
      .box {
        margin: 0 0 12px;
        padding: 6px 12px;
      }
    `,
  ];

  /** @internal */
  static override properties: PropertyDeclarations = { for: {}, writes: {} };

  /**
   * A selector for further elements to guard, such as `body`.
   * @attr
   */
  declare for: string | undefined;

  /**
   * A selector for further controls that write, for an application whose markup cannot be edited.
   * @attr
   */
  declare writes: string | undefined;

  readonly #state = consume(this, offlineModeContext);
  readonly #session = consume(this, sessionContext);
  readonly #words = speak(this);
  readonly #internals = this.attachInternals();
  #root: Document | ShadowRoot | undefined;
  #selector: string | undefined;
  #writes: string | undefined;
  #applied: unknown[] = [];

  /** Whether writing is off. */
  get locked(): boolean {
    return this.#state.value?.readonly ?? false;
  }

  /** @internal */
  override connectedCallback(): void {
    super.connectedCallback();
    this.#root = this.getRootNode() as Document | ShadowRoot;
    bannerWatchers.add(this);
    this.requestUpdate();
  }

  /** @internal */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    bannerWatchers.delete(this);
    if (this.#root) setLock(this.#root, this, undefined);
    this.#root = undefined;
    this.#applied = [];
  }

  protected override willUpdate(changed: Map<PropertyKey, unknown>): void {
    if (changed.has('for')) this.#selector = this.#checked('for');
    if (changed.has('writes')) this.#writes = this.#checked('writes');
  }

  protected override render(): TemplateResult {
    const { phase, cause } = this.#state.value ?? {};
    const words = this.locked && this.#hasSomethingToSay() && this.#words();
    const text = phase === 'normal' ? 'guardCopy' : cause === 'offline' ? 'guardOffline' : 'guardDown';
    const notice = words
      ? html`<p part="notice" role="note" class="box" lang=${words.lang} dir=${words.dir}>
          ${words.slot(text, undefined, 'notice')}
        </p>`
      : nothing;
    return html`${notice}<slot></slot>`;
  }

  protected override updated(): void {
    const { locked } = this;
    const settings = this.#session.value?.settings;
    const wanted = [locked, this.#selector, this.#writes, settings];
    if (!this.#root || wanted.every((value, index) => value === this.#applied[index])) return;
    this.#applied = wanted;
    setStates(this.#internals, { locked });
    const refused = (control: EventTarget): void => this.#session.value?.writing.refuse(control);
    setLock(
      this.#root,
      this,
      locked ? { selector: this.#selector, writes: this.#writes, settings, refused } : undefined,
    );
  }

  /** Not what a banner is saying already, and not where there is nothing to save. */
  #hasSomethingToSay(): boolean {
    if (isBannerShown() && !this.querySelector(':scope > [slot=notice]')) return false;
    const regions = [this, ...(this.#selector ? (this.#root?.querySelectorAll(this.#selector) ?? []) : [])];
    return regions.some((region) => region.matches(WRITES) || region.querySelector(WRITES));
  }

  #checked(attribute: 'for' | 'writes'): string | undefined {
    const selector = this[attribute];
    try {
      if (selector) this.matches(selector);
      return selector || undefined;
    } catch {
      const message = `${attribute}=${quote(selector)} is ignored: it is not a CSS selector.`;
      this.dispatchEvent(new OfflineModeErrorEvent({ attribute, message }));
      return undefined;
    }
  }
}
