import { KIT } from '../core/channel.js';
import type { FieldValue } from './fields.js';

export interface DraftField {
  /** Absent for text that was not typed into a field of the document, such as a rich editor's. */
  address?: string | undefined;
  label: string;
  value: FieldValue;
}

export interface Draft {
  user: string | undefined;
  editedAt: number;
  /** The form was sent, so the draft matters only if the sending fails. */
  sent: boolean;
  fields: DraftField[];
}

// Session storage belongs to one tab and ends with it, survives a trip to a sign-in page on another
// origin, and can be written while a page unloads. It throws where storage is denied or full.
const PREFIX = `${KIT}:draft:`;

export function readDraft(url: string): Draft | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(PREFIX + url) ?? 'null') as Draft | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether it worked. A draft without fields is removed. */
export function writeDraft(url: string, draft: Draft): boolean {
  try {
    if (draft.fields.length) sessionStorage.setItem(PREFIX + url, JSON.stringify(draft));
    else sessionStorage.removeItem(PREFIX + url);
    return true;
  } catch {
    return !draft.fields.length;
  }
}

export function dropDrafts(unwanted: (draft: Draft) => boolean): void {
  try {
    for (const key of Object.keys(sessionStorage)) {
      const draft = key.startsWith(PREFIX) && readDraft(key.slice(PREFIX.length));
      if (draft && unwanted(draft)) sessionStorage.removeItem(key);
    }
  } catch {
    // Denied storage holds no drafts.
  }
}
