import { characterEntitiesHtml4 } from 'character-entities-html4';

// A worker has no HTML parser, and a page's would cost each view its time. This reads only what a search needs.

/** Nothing in it can fail to match, so it never backtracks. */
const TAG =
  /<(?:!--[^]*?(?:-->|$)|[!?][^>]*>?|(\/?)([a-z][^\s/>]*)((?:[^>=]+|=\s*(?:"[^"]*"?|'[^']*'?)?)*)>?)/gi;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))["']?)?/g;

const names = (list: string): Set<string> => new Set(list.split(' '));
/** What they hold is not markup. */
const RAW = names('script style title textarea noscript iframe');
const UNSEEN = names(
  'script style title noscript iframe template svg select datalist incident-banner saved-pages',
);
const VOID = names('area base br col embed hr img input link meta source track wbr');
const WITHIN_WORD = names(
  'abbr b bdi bdo cite code del em font i ins kbd mark q s small span strong sub sup time u wbr',
);
const WITHIN_LINE = names('a button img input label select svg td th');
/** Each is ended by the next of its kind. */
const OPEN_ENDED = names('p li tr td th dt dd option');
/** The next of a kind does not reach out of these, nor further than this. */
const CONTAINERS = names('ul ol dl table div');
const REACH = 4;

const ENTITIES = new Map([...Object.entries(characterEntitiesHtml4), ['apos', "'"]]);

const decoded = (text: string): string =>
  text.replace(/&(?:#(\d+|x[\da-f]+);?|(\w{2,8});)/gi, (whole, number?: string, name = '') =>
    number
      ? String.fromCodePoint(Math.min(Number(`0${number}`), 0x10ffff))
      : (ENTITIES.get(String(name)) ?? whole),
  );

const attributesIn = (tag: string): Map<string, string> =>
  new Map(
    [...tag.matchAll(ATTRIBUTE)].map(([, name = '', ...value]) => [name.toLowerCase(), value.join('')]),
  );

function isHidden(tag: string): boolean {
  if (!/hidden|none/i.test(tag)) return false;
  const attributes = attributesIn(tag);
  return attributes.has('hidden') || /display\s*:\s*none/i.test(attributes.get('style') ?? '');
}

function valueOf(input: string): string {
  const attributes = attributesIn(input);
  const isText = /^(text|tel|email|url|number|date)$/i.test(attributes.get('type') ?? 'text');
  return isText ? (attributes.get('value') ?? '') : '';
}

/** The words that a page's markup shows, one line for each block. */
export function visibleText(markup: string): string {
  const open: string[] = [];
  const counts = new Map<string, number>();
  const count = (name: string, change: number): unknown => counts.set(name, (counts.get(name) ?? 0) + change);
  /** How many elements were open outside the one that hides. */
  let hiddenFrom = Infinity;
  let text = '';
  let position = 0;
  const add = (part: string): unknown => open.length <= hiddenFrom && (text += part);
  const addUpTo = (end: number): unknown =>
    end > position && add(markup.slice(position, end).replaceAll('\n', ' '));

  function close(name: string): void {
    for (let last; counts.get(name) && last !== name;) count((last = open.pop() ?? name), -1);
    if (open.length <= hiddenFrom) hiddenFrom = Infinity;
  }
  const endsEarlier = (name: string): boolean =>
    OPEN_ENDED.has(name) &&
    open.slice(-REACH).findLast((other) => other === name || CONTAINERS.has(other)) === name;

  const tags = new RegExp(TAG);
  for (let found; (found = tags.exec(markup));) {
    const [whole, slash, written, attributes = ''] = found;
    addUpTo(found.index);
    position = tags.lastIndex;
    if (!written) continue;
    const name = written.toLowerCase();
    if (slash || endsEarlier(name)) close(name);
    // Links side by side are separate words, and one within a phrase is part of it.
    const joins = name === 'a' ? !slash || markup[position] !== '<' : WITHIN_WORD.has(name);
    if (!joins) add(WITHIN_LINE.has(name) ? ' ' : '\n');
    if (slash) continue;
    if (name === 'input' && !isHidden(attributes)) add(`${valueOf(attributes)} `);
    if (VOID.has(name) || (whole.endsWith('/>') && (name === 'svg' || counts.get('svg')))) continue;
    if (UNSEEN.has(name) || isHidden(attributes)) hiddenFrom = Math.min(hiddenFrom, open.length);
    open.push(name);
    count(name, 1);
    if (!RAW.has(name)) continue;
    const end = Object.assign(new RegExp(`</${name}|$`, 'gi'), { lastIndex: position });
    tags.lastIndex = end.exec(markup)?.index ?? position;
  }
  addUpTo(markup.length);
  return decoded(text)
    .replace(/\s{2,}|[^\S \n]/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .trim();
}
