import { TypedEventTarget } from 'typescript-event-target';

/** `storage` is the browser clearing it, or ending this worker. */
type Change = 'incident' | 'owner' | 'outcomes' | 'preload' | 'storage';

/** How a part reaches those that it may not import. `wiring.ts` says what follows from each change. */
export const changes = new TypedEventTarget<Record<Change, Event>>();

export const changed = (what: Change): void => void changes.dispatchTypedEvent(what, new Event(what));
