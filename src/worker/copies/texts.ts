import { composed } from '../platform/composed.js';
import { decode } from '../platform/responses.js';
import { visibleText } from '../platform/visible-text.js';
import type { PageRecord } from './schema.js';
import type { CopyStore } from './store.js';

// A page's words are kept beside its copy, so that a search need not read any markup.

/** Tells which copy the words are of, since an earlier release may have renewed the page alone. */
const OF_COPY = 'x-saved-at';

export async function textOf(
  body: Blob | Response,
  headers: Headers,
  savedAt: number,
): Promise<() => Response> {
  const text = composed(visibleText(decode(await body.arrayBuffer(), headers)));
  return () => new Response(text, { headers: { [OF_COPY]: String(savedAt) } });
}

/** A copy that has none gets them now. */
export async function readText(record: PageRecord, store: CopyStore): Promise<string> {
  const kept = await store.cached('text', record.url);
  if (kept?.headers.get(OF_COPY) === String(record.savedAt)) return kept.text().catch(() => '');
  const page = await store.bodyOf(record);
  const text = page && (await textOf(page, page.headers, record.savedAt).catch(() => undefined));
  if (text) void store.addText({ record, text });
  return text?.().text() ?? '';
}
