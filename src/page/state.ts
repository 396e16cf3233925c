import type { Cause, Phase } from '../core/incident.js';

/** What a page knows. Times are epoch milliseconds, and what does not apply is `undefined`. */
export interface OfflineModeState {
  readonly phase: Phase;
  readonly cause: Cause | undefined;
  /** The phase is not `normal`, or the page is a copy. */
  readonly readonly: boolean;
  /** When this copy, or the saved data that this live page was given, was saved. */
  readonly savedAt: number | undefined;
  /** The end of `recovering`. */
  readonly until: number | undefined;
  /** The operator's message, in the page's language. */
  readonly message: string | undefined;
  readonly eta: number | undefined;
  readonly preloadedAt: number | undefined;
  readonly worker: 'active' | 'unavailable' | 'disabled';
}

export const INITIAL_STATE: OfflineModeState = Object.freeze({
  phase: 'normal',
  cause: undefined,
  readonly: false,
  savedAt: undefined,
  until: undefined,
  message: undefined,
  eta: undefined,
  preloadedAt: undefined,
  worker: 'unavailable',
});
