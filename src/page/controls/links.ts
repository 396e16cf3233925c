import type { SignOutSettings } from '../../core/sign-out.js';
import { resolveUrl } from '../../core/url-key.js';
import { carriesWriteKey, isExempt } from '../../core/write-links.js';

/** These name the method by which Rails, Turbo, Unpoly or jQuery sends a link. */
const METHOD_ATTRIBUTES = ['data-method', 'data-turbo-method', 'up-method', 'data-ajax-method'];
/** These name a URL, and end in their method. */
const HTMX_ATTRIBUTES = ['post', 'put', 'patch', 'delete'].flatMap((verb) => [
  `hx-${verb}`,
  `data-hx-${verb}`,
]);

/** A link in one of these is part of the person's text. */
export const EDITORS = '[contenteditable]';

export const LINK_ATTRIBUTES = ['href', ...METHOD_ATTRIBUTES, ...HTMX_ATTRIBUTES];

/** The links that may write. */
export const LINKS = ['a[href*="="]', ...LINK_ATTRIBUTES.slice(1).map((name) => `a[${name}]`)].join();

const htmxAttributeOf = (link: Element): string | undefined =>
  HTMX_ATTRIBUTES.find((name) => link.hasAttribute(name));

/** In lower case. */
export const methodOf = (link: Element): string =>
  htmxAttributeOf(link)?.split('-').pop() ??
  METHOD_ATTRIBUTES.map((name) => link.getAttribute(name))
    .find(Boolean)
    ?.toLowerCase() ??
  'get';

/** Whether following a link changes something at this site. */
export function linkWrites(link: Element, settings: SignOutSettings): boolean {
  const method = methodOf(link);
  const written = link.getAttribute(htmxAttributeOf(link) ?? 'href') ?? '';
  const url = resolveUrl(written, document.baseURI);
  // An anchor in a page whose own address has a key goes nowhere.
  const writes = method !== 'get' || (!written.startsWith('#') && !!url && carriesWriteKey(url));
  return writes && url?.origin === location.origin && !isExempt(url, settings, method);
}
