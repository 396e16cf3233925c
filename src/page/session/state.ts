import type { Cause, Phase } from '../../core/incident.js';
import { messageFor } from '../../core/language.js';
import type { Snapshot } from '../../core/protocol.js';

/** What a page knows. Times are epoch milliseconds, and what does not apply is `undefined`. */
export interface OfflineModeState {
  readonly phase: Phase;
  readonly cause: Cause | undefined;
  /** The page is a copy, or the phase is not `normal` and the person has not insisted. */
  readonly readonly: boolean;
  /** When the oldest of what it shows was saved: the copy itself, or saved data that the page was given. */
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

/** @internal */
export function stateOf(
  { incident, dataSavedAt, preloadedAt, disabled }: Snapshot,
  page: { savedAt: number | undefined; language: string; hasWorker: boolean; insisting: boolean },
): OfflineModeState {
  const { phase, cause, until, message, eta } = incident;
  const oldest = Math.min(page.savedAt ?? Infinity, dataSavedAt ?? Infinity);
  return {
    phase,
    cause,
    readonly: (phase !== 'normal' && !page.insisting) || page.savedAt !== undefined,
    savedAt: oldest < Infinity ? oldest : undefined,
    until,
    message: messageFor(message, page.language),
    eta,
    preloadedAt,
    worker: disabled ? 'disabled' : page.hasWorker ? 'active' : 'unavailable',
  };
}
