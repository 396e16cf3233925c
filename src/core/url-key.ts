import { fits } from './patterns.js';

/** Escapes that RFC 3986 calls equivalent get one spelling. Nothing is decoded that could carry meaning. */
const normaliseEscapes = (text: string): string =>
  text.replace(/%([\da-f]{2})?/gi, (escape) => {
    // A stray percent sign is escaped, or it could join the decoded characters after it.
    if (escape === '%') return '%25';
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });

/** Forms write a space as `+` and escape punctuation that links leave as it is. */
const normaliseParameter = (parameter: string): string =>
  normaliseEscapes(parameter)
    .replaceAll('+', '%20')
    .replace(/[!$()*,/:?@[\]]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

const nameOf = (parameter: string): string => parameter.split('=', 1)[0] ?? '';

/**
 * The name under which a URL is saved: no fragment, no ignored parameters, and the others sorted by
 * name. Values of one name keep their order, because servers read it.
 */
export function urlKey(href: string, ignoreParams: readonly string[]): string {
  const { origin, pathname, search } = new URL(href);
  const ignored = ignoreParams.map(normaliseParameter).map((name) => name.replaceAll('%2A', '*'));
  const query = search
    .slice(1)
    .split('&')
    .map(normaliseParameter)
    .map((text) => ({ text, name: nameOf(text) }))
    .filter(({ text, name }) => text && !ignored.some((pattern) => fits(pattern, name)))
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ text }) => text)
    .join('&');
  return origin + normaliseEscapes(pathname) + (query && `?${query}`);
}

export const withoutFragment = (href: string): string => href.split('#', 1)[0] ?? href;

/** Escapes as the letters that they stand for. Bad ones do no harm. */
export const unescaped = (text: string): string =>
  new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get('_') ?? '';

/** A URL's path and query, as a person reads them. */
export function addressOf(href: string): string {
  const { pathname, search } = new URL(href);
  return unescaped(pathname + search.replaceAll('+', ' '));
}

export const lastSegment = (url: URL): string => url.pathname.split('/').findLast(Boolean) ?? '';

export const resolveUrl = (reference: string, base?: string): URL | undefined =>
  URL.canParse(reference, base) ? new URL(reference, base) : undefined;
