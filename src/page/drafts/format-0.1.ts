import type { Control, Value } from '../controls/control.js';
import type { Draft, Entry } from './draft.js';

/** A whole page's text, as 0.1.0 and 0.1.1 kept it in session storage. */
export interface OldDraft {
  url: string;
  user?: string;
  editedAt: number;
  sentAt?: number;
  provisional?: boolean;
  /** An address is the form's name, a line break, and the field's own address. */
  fields: { address?: string; label: string; value: Value }[];
}

/** One draft for each form. What the server had is unknown, so only an empty field is filled unasked. */
export function upgrade(id: string, { url, user, editedAt, sentAt, provisional, fields }: OldDraft): Draft[] {
  const status = sentAt ? 'sending' : provisional ? 'held' : 'unsent';
  const drafts = new Map<string, Draft>();
  for (const { address: whole = '\n', label, value } of fields) {
    const [form = '', address = ''] = whole.split('\n');
    const draft = drafts.get(form) ?? {
      ...{ id: `${id} ${drafts.size}`, user, urls: [url], title: '', form, status, editedAt },
      ...{ lasting: status === 'unsent', entries: [], aside: [], prefilled: [] },
    };
    drafts.set(form, draft);
    const bases = typeof value === 'boolean' ? [!value] : ['', [], ['']];
    draft.entries.push({ address, label, kind: 'plain', value, bases });
  }
  return [...drafts.values()];
}

/** Each radio button was a control of its own, and only the page shows which ticks were radio buttons. */
export function regroup(entry: Entry, controls: Map<string, Control>): Entry {
  const [, name, chosen = ''] = /^(\S+) (.+) 1$/.exec(entry.address) ?? [];
  const address = `${name ?? ''}  1`;
  const isRadio = entry.value === true && controls.get(address)?.element.matches('[type=radio i]');
  return isRadio && !controls.has(entry.address)
    ? { ...entry, address, value: [chosen], bases: [[]] }
    : entry;
}
