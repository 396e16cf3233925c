import { PROVIDER_TAG } from '../../core/protocol.js';
import { readBody } from '../../core/read-body.js';
import { MEGABYTE } from '../../core/settings.js';

// What can be told of a page without an HTML parser, which workers lack.

/** Reads along with the page. Gives nothing if it is cut short or huge. */
export const markupOf = (response: Response): Promise<string | undefined> =>
  readBody(response.clone(), 10 * MEGABYTE).then(
    (body) => body.text(),
    () => undefined,
  );

export const providerIn = (markup: string): string | undefined =>
  new RegExp(`<${PROVIDER_TAG}(?![\\w-])[^<>]*`, 'i').exec(markup)?.[0];

/** The tag's `user` as it is written, with any character references still in it. */
export const userIn = (provider: string): string | undefined =>
  /\suser\s*=\s*(?:"([^"]*)|'([^']*)|([^\s"']*))/i.exec(provider)?.slice(1).join('').trim();

/** What a person can see of a page that has stopped short. */
export function shownSoFar(markup: string): 'nothing' | 'text' | 'fields' {
  if (/<(input|textarea|select)\b|contenteditable/i.test(markup)) return 'fields';
  return /\S/.test(markup.replace(/<(script|style|title)\b[^]*?(<\/\1[^>]*>?|$)|<[^>]*>?/gi, ''))
    ? 'text'
    : 'nothing';
}

/** Whether a page has the end tags that most have. A server that crashes half way may still end its answer cleanly. */
export const isClosed = (markup: string): boolean => /<\/(html|body)\b/i.test(markup);
