import type { Problem } from '../core/problem.js';
import { StateChangeEvent } from '../page/session/incident-manager.js';
import type { OfflineModeState } from '../page/session/state.js';

const EVERYWHERE = { bubbles: true, composed: true };

export class OfflineModeChangeEvent extends StateChangeEvent {
  constructor(state: OfflineModeState, previous: OfflineModeState) {
    super('offline-mode-change', state, previous, EVERYWHERE);
  }
}

/** A write was refused. */
export class OfflineModeBlockEvent extends Event {
  constructor() {
    super('offline-mode-block', EVERYWHERE);
  }
}

/** The kit is about to put a value back into the event's target. Cancel it to say that you have done so. */
export class OfflineModeRestoreEvent extends Event {
  /** Text, an editor's HTML, a checkbox's state, or the chosen values of a select or a radio group. */
  readonly value: string | boolean | string[];
  readonly label: string;

  constructor({ value, label }: { value: string | boolean | string[]; label: string }) {
    super('offline-mode-restore', { ...EVERYWHERE, cancelable: true });
    this.value = value;
    this.label = label;
  }
}

/**
 * Gives whether the site has put the value back by itself.
 * @internal
 */
export const offerToSite = (
  element: Element,
  entry: Pick<OfflineModeRestoreEvent, 'value' | 'label'>,
): boolean => !element.dispatchEvent(new OfflineModeRestoreEvent(entry));

/** A preload has moved on. A URL that failed counts as done. */
export class OfflineModePreloadEvent extends Event {
  readonly done: number;
  readonly total: number;

  constructor({ done, total }: { done: number; total: number }) {
    super('offline-mode-preload', EVERYWHERE);
    this.done = done;
    this.total = total;
  }
}

/** Something that the site's owner should fix. */
export class OfflineModeErrorEvent extends Event {
  readonly message: string;
  /** The attribute that it concerns. */
  readonly attribute: string | undefined;
  readonly url: string | undefined;

  constructor({ message, attribute, url }: Problem) {
    super('offline-mode-error', EVERYWHERE);
    this.message = message;
    this.attribute = attribute;
    this.url = url;
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'offline-mode-change': OfflineModeChangeEvent;
    'offline-mode-block': OfflineModeBlockEvent;
    'offline-mode-restore': OfflineModeRestoreEvent;
    'offline-mode-preload': OfflineModePreloadEvent;
    'offline-mode-error': OfflineModeErrorEvent;
  }
}
