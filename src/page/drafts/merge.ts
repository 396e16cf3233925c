import { equal, type Value } from '../controls/control.js';
import { isText, type Entry } from './draft.js';

export type Merge = 'same' | 'put back' | 'conflict';

/** Three ways: what the server had, what it has now, and what the person made of it. */
export function merge({ value, bases }: Pick<Entry, 'value' | 'bases'>, server: Value): Merge {
  if (equal(server, value)) return 'same';
  return bases.some((base) => equal(base, server)) ? 'put back' : 'conflict';
}

const tidy = (value: Value | undefined): Value | undefined =>
  typeof value === 'string' ? value.trim() : value;

/** Servers trim what they are sent. */
export const isEchoed = ({ value }: Entry, shown: Value | undefined): boolean =>
  equal(tidy(value), tidy(shown));

/** Whether an answer has the form again, filled as it was sent, as after a validation error. */
export function isEcho(sent: Entry[], shownAt: (address: string) => Value | undefined): boolean {
  const texts = sent.filter(isText);
  const telling = texts.length ? texts : sent.filter(({ kind }) => kind === 'plain');
  return (
    telling.some((entry) => isEchoed(entry, shownAt(entry.address))) &&
    // A server may reword a value. One that it has left out is still only in the draft.
    texts.every(
      (entry) =>
        isEchoed(entry, shownAt(entry.address)) ||
        merge(entry, shownAt(entry.address) || entry.bases[0] || '') === 'conflict',
    )
  );
}
