import type { Problem } from '../core/problem.js';
import { StateChangeEvent } from '../page/incident-manager.js';
import type { OfflineModeState } from '../page/state.js';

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
    'offline-mode-error': OfflineModeErrorEvent;
  }
}
