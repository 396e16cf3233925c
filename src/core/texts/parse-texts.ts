import { parseLocale } from '../language.js';
import en, { type TextName } from '../languages/en.js';
import { quote } from '../problem.js';
import { isObject } from '../status/values.js';
import { PLACEHOLDER, type Catalogue } from './translations.js';

const LONGEST_TEXT = 1000;

const placeholdersIn = (text: string): string => text.match(PLACEHOLDER)?.join(' ') ?? 'no placeholder';

function faultOf(name: string, text: unknown): string | undefined {
  if (!Object.hasOwn(en, name)) return 'is not the name of a text';
  if (typeof text !== 'string' || !text.trim() || text.length > LONGEST_TEXT)
    return 'must be a text of 1 to 1,000 characters';
  if (text.includes('\ufffd')) return 'is garbled; save the file as UTF-8';
  const wanted = placeholdersIn(en[name as TextName]);
  return placeholdersIn(text) === wanted ? undefined : `must have ${wanted}`;
}

/** Reads `{"de": {"down": "…"}}`. One bad text costs only itself. Throws if it is not such a file at all. */
export function parseTexts(json: string): { catalogue: Catalogue; faults: string[] } {
  // Trimming takes off a byte order mark too.
  const file: unknown = JSON.parse(json.trim());
  if (!isObject(file)) throw new Error('expected an object of languages');
  const catalogue: Catalogue = {};
  const faults: string[] = [];
  for (const [tag, texts] of Object.entries(file)) {
    const language = parseLocale(tag)?.baseName.toLowerCase();
    if (!language || !isObject(texts)) {
      faults.push(`${quote(tag)} must be a language, such as "de", with an object of texts`);
      continue;
    }
    for (const [name, text] of Object.entries(texts)) {
      const fault = faultOf(name, text);
      if (fault) faults.push(`${quote(name)} in ${quote(tag)} ${fault}`);
      else (catalogue[language] ??= {})[name as TextName] = text as string;
    }
  }
  return { catalogue, faults };
}
