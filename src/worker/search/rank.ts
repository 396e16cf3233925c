import { patternsOf } from './spellings.js';

/** All three are `composed`. The text has one line for each block. */
export interface Searchable {
  title: string;
  address: string;
  text: string;
}

/** Where a word stands in a text: what surrounds it on its line, and how fully it is a word there. */
type Passages = Map<string, number>;

interface Candidate<T> {
  page: T;
  /** What its title and its address have earned. */
  score: number;
  /** For each word. */
  passages: Passages[];
}

const WORTH = { title: 4, address: 1.5 };
const MOST_PASSAGES = 12;
const [BEFORE, AFTER] = [60, 100];

const isInWord = (letter = ''): boolean => /[\p{L}\p{N}]/u.test(letter);

/** A whole word counts most, and then the start of one. */
const fitOf = ({ input, index, 0: { length } }: RegExpExecArray): number =>
  (isInWord(input[index - 1]) ? 0.5 : 1) * (isInWord(input[index + length]) ? 0.7 : 1);

function find(pattern: RegExp, text: string, from = 0): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function passageAt({ input, index, 0: word }: RegExpExecArray): string {
  const before = input.slice(Math.max(0, index - BEFORE), index);
  const after = input.slice(index + word.length, index + word.length + AFTER);
  const [start, end] = [before.lastIndexOf('\n') + 1, after.indexOf('\n')];
  // A cut falls between words, where the language has any.
  const head = start || index <= BEFORE ? before.slice(start) : `…${before.replace(/^\S{0,20} /, '')}`;
  if (end >= 0 || after.length < AFTER) return head + word + after.slice(0, end < 0 ? AFTER : end);
  const space = after.lastIndexOf(' ');
  return `${head}${word}${space > AFTER - 20 ? after.slice(0, space) : after}…`;
}

function passagesOf(pattern: RegExp, text: string): Passages {
  const passages: Passages = new Map();
  for (
    let from = 0, count = 0, found;
    count < MOST_PASSAGES && (found = find(pattern, text, from));
    count++
  ) {
    const passage = passageAt(found);
    passages.set(passage, Math.max(fitOf(found), passages.get(passage) ?? 0));
    from = found.index + found[0].length;
  }
  return passages;
}

function candidateOf<T extends Searchable>(page: T, patterns: RegExp[]): Candidate<T>[] {
  const candidate: Candidate<T> = { page, score: 0, passages: [] };
  for (const pattern of patterns) {
    const [inTitle, inAddress] = [find(pattern, page.title), find(pattern, page.address)];
    const passages = passagesOf(pattern, page.text);
    if (!inTitle && !inAddress && !passages.size) return [];
    candidate.score +=
      (inTitle ? WORTH.title * fitOf(inTitle) : 0) + (inAddress ? WORTH.address * fitOf(inAddress) : 0);
    candidate.passages.push(passages);
  }
  return [candidate];
}

/**
 * The pages that have every word, best first, and otherwise in the order given. A passage is worth less the more
 * pages have it, which is all that tells a menu from content.
 */
export function rank<T extends Searchable>(pages: T[], query: string): { page: T; excerpt: string }[] {
  const patterns = patternsOf(query);
  const candidates = pages.flatMap((page) => candidateOf(page, patterns));
  const sharers = new Map<string, number>();
  for (const { passages } of candidates)
    for (const passage of new Set(passages.flatMap((found) => [...found.keys()])))
      sharers.set(passage, (sharers.get(passage) ?? 0) + 1);

  const weightOf = ([passage, fit]: [string, number]): number => fit / (sharers.get(passage) ?? 1);

  const scored = candidates.map(({ page, score, passages }) => {
    for (const found of passages) {
      const weights = [...found].map(weightOf);
      score += Math.max(0, ...weights) + Math.log10(weights.reduce((sum, weight) => sum + weight, 1));
    }
    let [excerpt, best] = ['', 0];
    for (const entry of passages.flatMap((found) => [...found])) {
      const [passage] = entry;
      const worth = weightOf(entry) * patterns.filter((pattern) => find(pattern, passage)).length;
      // A heading that repeats the title would tell nothing more.
      if (worth > best && !page.title.includes(passage)) [excerpt, best] = [passage, worth];
    }
    return { page, score, excerpt };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ page, excerpt }) => ({ page, excerpt }));
}
