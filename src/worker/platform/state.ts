import { StateStore } from '../../core/state-store.js';
import { changed } from './changes.js';
import { worker } from './scope.js';

/** The few records that outlive the worker. */
export let state: StateStore<Record<string, unknown>>;
const restorers = new Map<string, (stored: never) => void>();

/** Declares a record, and gives the way to store it. `restore` gets it as each life of the worker begins. */
export function lasting<T>(name: string, restore: (stored?: T) => void): (value: T) => void {
  restorers.set(name, restore);
  return (value) => state.save(name, value);
}

export async function restoreState(): Promise<void> {
  state = new StateStore(worker.registration.scope, () => changed('storage'));
  const stored = await state.load();
  for (const [name, restore] of restorers) restore(stored[name] as never);
}
