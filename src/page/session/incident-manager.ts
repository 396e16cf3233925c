import { TypedEventTarget } from 'typescript-event-target';
import { INITIAL_STATE, type OfflineModeState } from './state.js';

/** Carries the state after a change, and the state before it. */
export class StateChangeEvent extends Event {
  readonly state: OfflineModeState;
  readonly previous: OfflineModeState;

  constructor(type: string, state: OfflineModeState, previous: OfflineModeState, init?: EventInit) {
    super(type, init);
    this.state = state;
    this.previous = previous;
  }
}

const ON_ENTERING = {
  incident: 'enhanced-mode-activated',
  recovering: 'enhanced-mode-deactivating',
  normal: 'enhanced-mode-deactivated',
} as const;

export type IncidentManagerEvents = Record<
  'change' | (typeof ON_ENTERING)[keyof typeof ON_ENTERING],
  StateChangeEvent
>;

/** The page's mirror of the worker's incident manager. */
export class IncidentManager extends TypedEventTarget<IncidentManagerEvents> {
  #state = INITIAL_STATE;

  get state(): OfflineModeState {
    return this.#state;
  }

  /** @internal */
  mirror(state: OfflineModeState): void {
    const previous = this.#state;
    if (JSON.stringify(state) === JSON.stringify(previous)) return;
    this.#state = Object.freeze(state);
    const types = ['change' as const, ...(state.phase === previous.phase ? [] : [ON_ENTERING[state.phase]])];
    for (const type of types) this.dispatchTypedEvent(type, new StateChangeEvent(type, state, previous));
  }
}
