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
