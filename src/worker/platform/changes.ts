import { TypedEventTarget } from 'typescript-event-target';

type Change = 'incident' | 'owner' | 'outcomes' | 'preload';

/** How a part reaches those that it may not import. `wiring.ts` says what follows from each change. */
export const changes = new TypedEventTarget<Record<Change, Event>>();

export const changed = (what: Change): void => void changes.dispatchTypedEvent(what, new Event(what));
