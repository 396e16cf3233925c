import { translatedFor } from '../../core/language.js';
import type { Problem } from '../../core/problem.js';
import type { Snapshot } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { StateStore } from '../../core/state-store.js';
import { catalogueIn, isDue, readTexts, type TextsFile } from '../../core/texts/texts-file.js';
import { translationsIn, type Catalogue, type Translation } from '../../core/texts/translations.js';
import { SECOND, within } from '../../core/time.js';

/** Where there is no worker, the page fetches and keeps the site's file, and the one that `init` wrote for its language. */
export async function localTranslations(
  tag: string,
  page: { settings: Settings; snapshot: Snapshot },
  report: (problem: Problem) => void,
): Promise<Translation[]> {
  const { scope, textsUrl, workerUrl, timeout } = page.settings;
  const store = new StateStore<Record<string, TextsFile>>(scope);
  const stored = await within(SECOND, store.load());

  async function catalogueAt(url: string, name: string, attribute?: string): Promise<Catalogue> {
    let file = stored?.[name]?.url === url ? stored[name] : undefined;
    if (!file || (isDue(file, Date.now()) && page.snapshot.incident.phase === 'normal')) {
      file = await readTexts(url, timeout, file);
      if (!page.snapshot.disabled) store.save(name, file);
    }
    if (file.problem) report({ attribute, url, message: file.problem });
    return catalogueIn(file);
  }

  const language = translatedFor(tag);
  const catalogues = await Promise.all([
    textsUrl ? catalogueAt(textsUrl, 'page-texts', 'texts-url') : {},
    language
      ? catalogueAt(
          new URL(`offline-mode/languages/${language}.json`, workerUrl).href,
          `page-texts-${language}`,
        )
      : {},
  ]);
  // Leaving the page would cut the write short. Storage that has already hung is not waited for again.
  if (stored) await within(SECOND, store.written);
  return translationsIn(catalogues, tag);
}
