import { parseLocale } from '../language.js';
import en, { type TextName } from '../languages/en.js';
import { quote } from '../problem.js';
import { parseLenientJson } from '../status/lenient-json.js';
import { isObject } from '../status/values.js';
import { PLACEHOLDER, type Catalogue } from './translations.js';

const LONGEST_TEXT = 1000;

const placeholdersIn = (text: string): string => text.match(PLACEHOLDER)?.join(' ') ?? 'no placeholder';

const nameLike = (written: string): TextName | undefined =>
  (Object.keys(en) as TextName[]).find((name) => name.toLowerCase() === written.toLowerCase());

function faultOf(name: TextName, text: unknown): string | undefined {
  if (typeof text !== 'string' || !text.trim() || text.length > LONGEST_TEXT)
    return 'must be a text of 1 to 1,000 characters';
  if (text.includes('\ufffd')) return 'is garbled; save the file as UTF-8';
  const wanted = placeholdersIn(en[name]);
  return placeholdersIn(text) === wanted ? undefined : `must have ${wanted}`;
}

/** Reads `{"de": {"down": "…"}}`. One bad text costs only itself. Throws if it is not such a file at all. */
export function parseTexts(json: string): { catalogue: Catalogue; faults: string[] } {
  const file = parseLenientJson(json);
  if (!isObject(file)) throw new Error('expected an object of languages');
  const catalogue: Catalogue = {};
  const faults: string[] = [];
  for (const [tag, texts] of Object.entries(file)) {
    const language = parseLocale(tag)?.baseName.toLowerCase();
    // A word such as "german" has the form of a tag, but no page will have it.
    if (!language || /^\w{4}/.test(language) || !isObject(texts)) {
      faults.push(`${quote(tag)} must be a language, such as "de", with an object of texts`);
      continue;
    }
    for (const [written, text] of Object.entries(texts)) {
      const name = nameLike(written);
      const fault = name ? faultOf(name, text) : 'is not the name of a text';
      if (fault) faults.push(`${quote(written)} in ${quote(tag)} ${fault}`);
      else if (name) (catalogue[language] ??= {})[name] = text as string;
    }
  }
  return { catalogue, faults };
}
