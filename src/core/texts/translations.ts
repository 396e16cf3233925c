import { languagesFor, spokenAs, type Spoken } from '../language.js';
import en, { type TextName, type Texts } from '../languages/en.js';

/** Some or all of the texts, in one language. */
export interface Translation extends Spoken {
  texts: Partial<Texts>;
}

/** Texts by language, in lower case. */
export type Catalogue = Partial<Record<string, Partial<Texts>>>;

/** A text, split where its time, count or link goes. One that has none is all `before`. */
export interface Phrase extends Spoken {
  before: string;
  after: string;
}

export const PLACEHOLDER = /\{\w*\}/g;

const ENGLISH: Spoken = { lang: 'en', dir: 'ltr' };

/** What suits a `lang` value, best first. Within one language, an earlier catalogue comes first. */
export const translationsIn = (catalogues: Catalogue[], tag: string): Translation[] =>
  languagesFor(tag).flatMap((language) =>
    catalogues.flatMap(({ [language]: texts }) => (texts ? { ...spokenAs(language), texts } : [])),
  );

/** The language that sets the layout. */
export const spokenIn = ([{ lang, dir } = ENGLISH]: Spoken[]): Spoken => ({ lang, dir });

/** Each text comes from the first translation that has it, and at last from English. */
export function phraseIn(translations: Translation[], name: TextName): Phrase {
  const having = translations.filter(({ texts }) => texts[name]);
  const [before = '', after = ''] = (having[0]?.texts[name] ?? en[name]).split(PLACEHOLDER);
  return { ...spokenIn(having), before, after };
}
