import { KIT } from '../core/channel.js';
import type { FieldValue } from './fields.js';

export interface DraftField {
  /** Absent for text that was not typed into a field of the document, such as a rich editor's. */
  address?: string | undefined;
  label: string;
  value: FieldValue;
}

export interface Draft {
  /** Each page writes under its own, so that none overwrites text that has yet to come back. */
  id: string;
  url: string;
  user: string | undefined;
  editedAt: number;
  /** When its form was sent. It then matters only if the sending fails. */
  sentAt?: number | undefined;
  /** When Reload was pressed, so that it can follow a redirect. */
  reloadedAt?: number | undefined;
  /** Its page was left while all seemed well. It then lasts only until the next healthy page. */
  provisional?: boolean | undefined;
  fields: DraftField[];
}

// Session storage belongs to one tab and ends with it, survives a trip to a sign-in page on another
// origin, and can be written while a page unloads. It throws where storage is denied or full.
const PREFIX = `${KIT}:draft:`;

/** Newest first. */
export function readDrafts(): Draft[] {
  try {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    return keys
      .map((key) => ({
        ...(JSON.parse(sessionStorage.getItem(key) ?? '') as Draft),
        id: key.slice(PREFIX.length),
      }))
      .sort((a, b) => b.editedAt - a.editedAt);
  } catch {
    return [];
  }
}

/** Returns whether it worked. A draft without fields is removed. */
export function writeDraft(draft: Draft): boolean {
  const key = PREFIX + draft.id;
  try {
    if (draft.fields.length) sessionStorage.setItem(key, JSON.stringify(draft));
    else sessionStorage.removeItem(key);
    return true;
  } catch {
    return !draft.fields.length;
  }
}

export const removeDraft = (draft: Draft): boolean => writeDraft({ ...draft, fields: [] });
