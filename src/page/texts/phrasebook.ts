import { translatedFor } from '../../core/language.js';
import type { Translation } from '../../core/texts/translations.js';
import { SECOND, within } from '../../core/time.js';
import { askWorker } from '../link/direct.js';

// The page's script has only English. Any other text is asked for when something is first to be said.

export interface TextSource {
  ask(tag: string): Promise<Translation[] | undefined>;
  /** The site has no texts of its own, so English needs no asking. */
  isPlain?: boolean;
}

/** After this, English is better than silence. */
const PATIENCE = 2 * SECOND;
/** For a page without a provider, as a fallback page is. */
const WORKER: TextSource = { ask: (tag) => askWorker('texts', tag) };

let source = WORKER;
const known = new Map<string, Translation[]>();
const asked = new Map<string, Promise<void>>();

/** Called whenever the texts may have changed. */
export const textWatchers = new Set<() => void>();

function changed(): void {
  for (const watcher of textWatchers) watcher();
}

function switchTo(next: TextSource): void {
  source = next;
  asked.clear();
  changed();
}

/** What is known stays in use until the new source has answered. */
export function useSource(next: TextSource, until: AbortSignal): void {
  switchTo(next);
  // A framework may bring in the next provider before it removes the last.
  until.addEventListener('abort', () => source === next && switchTo(WORKER));
}

async function ask(tag: string): Promise<void> {
  const asking = source;
  const learn = (found: Translation[] | undefined): void => {
    // A source that was replaced may have been cut off.
    if (found || source === asking) known.set(tag, found ?? known.get(tag) ?? []);
    changed();
  };
  await within(PATIENCE, asking.ask(tag).then(learn));
  if (!known.has(tag)) learn(undefined);
}

/** Gives `undefined` while they are on their way, so that nothing is said in English first. */
export function translationsNow(tag: string): Translation[] | undefined {
  if (source.isPlain && !translatedFor(tag)) return [];
  if (!asked.has(tag)) asked.set(tag, ask(tag));
  return known.get(tag);
}

export async function translationsFor(tag: string): Promise<Translation[]> {
  let translations;
  while (!(translations = translationsNow(tag))) await asked.get(tag);
  return translations;
}
