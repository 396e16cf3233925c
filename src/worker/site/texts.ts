import { languagesFor } from '../../core/language.js';
import type { TextName } from '../../core/languages/en.js';
import type { Problem } from '../../core/problem.js';
import { catalogueIn, isDue, readTexts, type TextsFile } from '../../core/texts/texts-file.js';
import { phraseIn, translationsIn, type Catalogue, type Translation } from '../../core/texts/translations.js';
import { lasting } from '../platform/state.js';
import * as site from './site.js';

// The kit's translations and the site's own texts. Being here, they are at hand in any outage.

/** Each of `core/languages` as JSON, which the build puts here. As strings they do not slow the worker's start. */
declare const LANGUAGES: Partial<Record<string, string>>;

let stored: TextsFile | undefined;
let reading: Promise<void> | undefined;

const store = lasting<TextsFile>('texts', (file) => (stored = file));

/** The site's file, for as long as its pages name it. */
const ownFile = (): TextsFile | undefined => (stored?.url === site.settings.textsUrl ? stored : undefined);

export function translationsFor(tag: string): Translation[] {
  const builtIn: Catalogue = {};
  for (const language of languagesFor(tag))
    if (LANGUAGES[language]) builtIn[language] = JSON.parse(LANGUAGES[language]) as Catalogue[string];
  return translationsIn([catalogueIn(ownFile()), builtIn], tag);
}

/** In the language of the last live page. */
export const textOf = (name: TextName): string => phraseIn(translationsFor(site.language), name).before;

export const textsReadAt = (): number => ownFile()?.readAt ?? 0;

export function textsProblem(): Problem | undefined {
  const { url, problem: message } = ownFile() ?? {};
  return message ? { attribute: 'texts-url', url, message } : undefined;
}

/** Reads the site's file, if that is due. */
export async function renewTexts(): Promise<void> {
  const { textsUrl, timeout } = site.settings;
  if (!textsUrl || !isDue(ownFile(), Date.now())) return;
  await (reading ??= readTexts(textsUrl, timeout, ownFile()).then((file) => {
    reading = undefined;
    store((stored = file));
  }));
}
