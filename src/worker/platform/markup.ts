import { PROVIDER_TAG } from '../../core/protocol.js';
import { readBody } from '../../core/read-body.js';
import { MEGABYTE } from '../../core/settings.js';

// What can be told of a page without an HTML parser, which workers lack.

export const providerIn = (markup: string): string | undefined =>
  new RegExp(`<${PROVIDER_TAG}(?![\\w-])[^<>]*`, 'i').exec(markup)?.[0];

export interface Markup {
  text: string;
  /** The provider's start tag. */
  provider: string | undefined;
}

interface Look {
  /** Nothing if the page is cut short or huge. */
  markup: Promise<Markup | undefined>;
  /** Known as soon as a provider has come by. */
  lacksProvider: Promise<boolean>;
}

const looks = new WeakMap<Response, Look>();

/** Reads along with the page, once for all who ask. */
export function lookAt(response: Response): Look {
  const look = looks.get(response) ?? beginLook(response);
  looks.set(response, look);
  return look;
}

function beginLook(response: Response): Look {
  let resolve: (lacksProvider: boolean) => void;
  const lacksProvider = new Promise<boolean>((given) => (resolve = given));
  let isSeen = false;
  const markup = readBody(response.clone(), 10 * MEGABYTE, undefined, (part) => {
    isSeen ||= !!providerIn(new TextDecoder().decode(part));
    if (isSeen) resolve(false);
  })
    .then((body) => body.text())
    .then(
      (text) => ({ text, provider: providerIn(text) }),
      () => undefined,
    );
  void markup.then((whole) => resolve(!!whole && !whole.provider));
  return { markup, lacksProvider };
}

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
