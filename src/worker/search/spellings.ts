import { composed, MARKS } from '../platform/composed.js';

// A word becomes a pattern that fits all its spellings, so that pages are searched as they are, with no folded copy.

/** What Unicode does not take apart. */
const PLAIN: Partial<Record<string, string>> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' },
  ...{ '‘': "'", '’': "'", ʼ: "'", '‐': '-', '–': '-', '—': '-' },
};
/** The alphabets, punctuation, and the wide forms of East Asian keyboards. */
const SPELLED = [
  [0x21, 0x2020],
  [0xff01, 0xff9e],
] as const;
const BETWEEN_DIGITS = '[ ()./‐-—-]{0,3}';

const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(MARKS, '')
    .normalize()
    .toLowerCase()
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/./g, (letter) => PLAIN[letter] ?? letter);

let spellings: Map<string, string> | undefined;

function listSpellings(): Map<string, string> {
  const all = new Map<string, string>();
  for (const [first, last] of SPELLED) {
    for (let code = first; code < last; code++) {
      const letter = String.fromCharCode(code);
      const plain = folded(letter);
      // Someone who has typed half of "ss" is shown "ß" already.
      for (const key of new Set([plain, plain.charAt(0)])) all.set(key, (all.get(key) ?? '') + letter);
    }
  }
  return all;
}

const spellingsOf = (plain: string): string => (spellings ??= listSpellings()).get(plain) ?? '';

/** A sign such as № or ½ stays as it was typed, since no spelling of its parts would fit it. */
function plainOf(letter: string): string {
  const plain = folded(letter);
  return /^(.|ss|ae|oe)$/.test(plain) && spellingsOf(plain).includes(letter) ? plain : letter;
}

function anySpellingOf(plain: string): string {
  const letters = (plain.length > 1 ? '' : plain) + spellingsOf(plain);
  const one = `[${letters.replace(/[\\\]^-]/g, '\\$&')}]`;
  return plain.length > 1
    ? `(?:${anySpellingOf(plain.charAt(0))}${anySpellingOf(plain.charAt(1))}|${one})`
    : one;
}

function patternOf(word: string): RegExp {
  // A phone number is grouped in many ways.
  const digits = (/^[\d()./+-]+$/.test(word) && word.match(/\d/g)) || [];
  if (digits.length > 3) return new RegExp(digits.map(anySpellingOf).join(BETWEEN_DIGITS), 'g');
  return new RegExp(word.replace(/^[+№](?=\d)/, '').replace(/ss|ae|oe|./g, anySpellingOf), 'g');
}

/** One pattern for each word of a query, the likeliest to rule a page out first. */
export function patternsOf(query: string): RegExp[] {
  const words = composed(query)
    .replace(/./g, plainOf)
    .split(/[\s、。]+/)
    .map((word) => word.replace(/^\p{P}+|\p{P}+$/gu, '') || word);
  return [...new Set(words)]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map(patternOf);
}
