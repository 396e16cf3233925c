import { assetId } from './schema.js';
import type { CopyStore } from './store.js';

// What this worker has learnt about assets that are not in its hands.

const MOST_REMEMBERED = 5000;

/**
 * Which the HTTP cache keeps. The worker leaves their requests alone, which is faster, and takes them
 * from that cache afterwards. It must see all others go by, or it would fetch them twice.
 */
const httpCached = new Map<string, boolean>();
let recalled: 'unread' | 'reading' | 'read' = 'unread';
/** Where each was sought for a live page, in vain. Trying the same again would only cost requests. */
const sought = new Map<string, 'in the HTTP cache' | 'on the server'>();
/** What pages have asked for as assets, whoever has answered. */
const asked = new Set<string>();

export function noteAsked(href: string): void {
  if (asked.size > MOST_REMEMBERED) asked.clear();
  asked.add(href);
}

export const wasAsked = (href: string): boolean => asked.has(href);

/** Reads what earlier runs learnt, while a page is on its way. */
export async function recall(store: CopyStore): Promise<void> {
  if (recalled !== 'unread') return;
  recalled = 'reading';
  const ids = await store.read((db) => db.getAllKeysFromIndex('copies', 'httpCached', 1, MOST_REMEMBERED));
  for (const id of ids ?? []) if (!httpCached.has(id)) httpCached.set(id, true);
  recalled = 'read';
}

export const isHttpCached = (url: string): boolean => httpCached.get(assetId(url)) ?? recalled === 'reading';

export function setHttpCached(url: string, cached: boolean): void {
  if (httpCached.size > 2 * MOST_REMEMBERED) httpCached.clear();
  httpCached.set(assetId(url), cached);
}

/** Whether it is worth looking for. If so, the attempt is noted. */
export function maySeek(id: string, onlyInHttpCache?: boolean): boolean {
  if (onlyInHttpCache ? sought.has(id) : sought.get(id) === 'on the server') return false;
  sought.set(id, onlyInHttpCache ? 'in the HTTP cache' : 'on the server');
  return true;
}

/** With no id, all may be sought again. */
export const forgetSeeking = (id?: string): void => (id ? void sought.delete(id) : sought.clear());
