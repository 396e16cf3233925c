import { quote } from '../../core/problem.js';
import { isSelector } from '../../page/platform/selectors.js';
import { addTo, reflect } from '../element.js';
import { OfflineModeErrorEvent } from '../events.js';
import { later } from '../later.js';
import { Shell, type ViewClass } from '../shell.js';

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
export class ReadonlyGuard extends Shell {
  /** @internal */
  static observedAttributes = ['for', 'writes'];

  constructor() {
    super(':host{display:contents}:host([hidden]){display:none}');
    addTo(this.scene.root, 'slot');
  }

  /**
   * A selector for further elements to guard, such as `body`.
   * @attr
   */
  get for(): string | undefined {
    return this.getAttribute('for') ?? undefined;
  }

  set for(selector: string | undefined) {
    reflect(this, 'for', selector);
  }

  /**
   * A selector for further controls that write, for an application whose markup cannot be edited.
   * @attr
   */
  get writes(): string | undefined {
    return this.getAttribute('writes') ?? undefined;
  }

  set writes(selector: string | undefined) {
    reflect(this, 'writes', selector);
  }

  /** Whether writing is off. */
  get locked(): boolean {
    return this.scene.state.readonly;
  }

  /** @internal */
  attributeChangedCallback(attribute: string, _: unknown, selector: string | null): void {
    this.changed();
    if (!selector || isSelector(selector)) return;
    const message = `${attribute}=${quote(selector)} is ignored: it is not a CSS selector.`;
    // By then it is on the page, where a listener can hear it.
    queueMicrotask(() => this.dispatchEvent(new OfflineModeErrorEvent({ attribute, message })));
  }

  protected override awaitView(show: (View: ViewClass) => void, signal: AbortSignal): void {
    later.whenHere(({ GuardView }) => show(GuardView), signal);
  }
}
