import { type Control, type Value } from '../controls/control.js';
import type { Group } from '../controls/survey.js';
import { mayHaveArrived, type Entry } from './draft.js';
import { merge } from './merge.js';
import { fits } from './restorer.js';
import type { Sheet } from './sheet.js';

/** Something of a draft that is not in its form. */
export interface Item {
  entry: Entry;
  /** `free` has a control that the server has not changed. `again` is a file or a secret. */
  state: 'conflict' | 'free' | 'no place' | 'again';
  /** What the form holds in its place. */
  theirs?: string | undefined;
  /** The control that it can be put into. */
  control?: Control | undefined;
}

/** What the banner has to say of one draft. */
export interface SheetView {
  sheet: Sheet;
  unconfirmed: boolean;
  /** `unseen` is put back into a form that is not on show. */
  restored: 'seen' | 'unseen' | undefined;
  offered: boolean;
  /** It can be put back as a whole. */
  hasForm: boolean;
  /** Storage has refused it. */
  unkept: boolean;
  items: Item[];
}

export const wordsFor = (value: Value, control?: Control): string =>
  control?.describe?.(value) ?? String(value);

function itemOf(entry: Entry, control: Control | undefined, occupied: boolean): Item {
  if (entry.kind === 'file' || entry.kind === 'secret') return { entry, state: 'again' };
  if (!control || !fits(entry, control)) return { entry, state: 'no place' };
  const held = control.read();
  // A choice that the server no longer offers.
  if (Array.isArray(entry.value) && !control.describe?.(entry.value)) return { entry, state: 'no place' };
  const free = !occupied && merge(entry, held) !== 'conflict';
  return {
    entry,
    control,
    state: free ? 'free' : 'conflict',
    theirs: free ? undefined : wordsFor(held, control),
  };
}

export function viewOf(sheet: Sheet, group: Group | undefined): SheetView | undefined {
  const { draft, inForm, returned, awaiting, present, stored } = sheet;
  if (awaiting || (!inForm && !draft.lasting && !returned)) return undefined;
  const occupied = new Set(present.map(([{ address }]) => address));
  const items = (inForm ? draft.aside : [...draft.entries, ...draft.aside]).map((entry) =>
    itemOf(entry, group?.controls.get(entry.address), occupied.has(entry.address)),
  );
  const isSeen = present.some(([, { element }]) => element.checkVisibility({ visibilityProperty: true }));
  const view = {
    sheet,
    unconfirmed: mayHaveArrived(draft) && (returned || !inForm),
    restored: returned && present.length ? (isSeen ? ('seen' as const) : ('unseen' as const)) : undefined,
    offered: !inForm,
    hasForm: items.some(({ control }) => control),
    unkept: !!draft.lasting && stored?.place === 'nowhere',
    items,
  };
  return view.restored || view.unkept || view.offered || items.length ? view : undefined;
}
