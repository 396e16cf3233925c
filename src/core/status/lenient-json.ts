import { causeOf } from '../problem.js';

// Every branch may end at the end of the text, so that an unclosed one is scanned once.
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
const COMMENTS_AND_WORDS = new RegExp(
  String.raw`${STRING}|//.*|/\*[^]*?(?:\*/|$)|\b(?:true|false|null|none)\b|\b(?:nan|infinity)\b|\x60{3}\w*|[\u00a0\ufeff]`,
  'gi',
);
const COMMAS_AND_NAMES = new RegExp(String.raw`(${STRING})(\s*:)?|,(?=\s*[}\]])|[{}[\]]`, 'g');
const DEEPEST = 100;

/** `replace` would gather every match first, which takes many times the text's own memory. */
function rewrite(text: string, pattern: RegExp, change: (...match: string[]) => string): string {
  let [result, position] = ['', 0];
  for (const match of text.matchAll(pattern)) {
    const changed = change(...match);
    if (changed === match[0]) continue;
    result += text.slice(position, match.index) + changed;
    position = match.index + match[0].length;
  }
  return result + text.slice(position);
}

/** JSON as it is typed in a hurry: with comments, a code fence, a trailing comma or Python's `False`. Throws with the cause. */
export function parseLenientJson(text: string): unknown {
  if (text.includes('\0')) throw new Error('it is saved as UTF-16; save it as UTF-8');
  if (/^\s*</.test(text)) throw new Error('it is HTML, not JSON');
  if (!text.trim()) throw new Error('it is empty');

  const plain = rewrite(text, COMMENTS_AND_WORDS, (token = '') => {
    if (token.startsWith('"')) return token;
    // Python writes these. As texts, they cost only their field.
    if (/^(nan|inf)/i.test(token)) return `"${token}"`;
    // Blanks of the same length keep the positions in an error message right.
    return /^\w/.test(token)
      ? token.toLowerCase().replace('none', 'null')
      : token.replace(/.+/g, (line) => ' '.repeat(line.length));
  });
  const names: Set<string>[] = [];
  const json = rewrite(plain, COMMAS_AND_NAMES, (token = '', name = '', colon = '') => {
    if ('{['.includes(token) && names.push(new Set()) > DEEPEST)
      throw new Error(`it is nested over ${DEEPEST} levels deep`);
    if ('}]'.includes(token)) names.pop();
    if (name && colon) {
      if (names.at(-1)?.has(name.toLowerCase())) throw new Error(`${name.slice(0, 80)} is given twice`);
      names.at(-1)?.add(name.toLowerCase());
    }
    return token === ',' ? ' ' : token;
  });
  try {
    return JSON.parse(json);
  } catch (error) {
    const hint = /[{,:]\s*['“”«]/.test(json) ? '; use straight double quotes' : '';
    throw new Error(`it is not JSON (${causeOf(error)})${hint}`, { cause: error });
  }
}
