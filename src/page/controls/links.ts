import type { SignOutSettings } from '../../core/sign-out.js';
import { resolveUrl } from '../../core/url-key.js';
import { carriesWriteKey, isExempt } from '../../core/write-links.js';
import { attributesThat } from '../frameworks/index.js';

/** These name the method by which a link is sent. The first two are Rails' and jQuery's. */
const METHOD_ATTRIBUTES = ['data-method', 'data-ajax-method', ...attributesThat('method')];
const WRITE_ATTRIBUTES = attributesThat('write');

/** A link in one of these is part of the person's text. */
export const EDITORS = '[contenteditable]';

export const LINK_ATTRIBUTES = ['href', ...METHOD_ATTRIBUTES, ...WRITE_ATTRIBUTES];

/** The links that may write. */
export const LINKS = ['a[href*="="]', ...LINK_ATTRIBUTES.slice(1).map((name) => `a[${name}]`)].join();

const writeAttributeOf = (link: Element): string | undefined =>
  WRITE_ATTRIBUTES.find((name) => link.hasAttribute(name));

/** In lower case. */
export const methodOf = (link: Element): string =>
  writeAttributeOf(link)?.split('-').pop() ??
  METHOD_ATTRIBUTES.map((name) => link.getAttribute(name))
    .find(Boolean)
    ?.toLowerCase() ??
  'get';

/** Whether following a link changes something at this site. */
export function linkWrites(link: Element, settings: SignOutSettings): boolean {
  const method = methodOf(link);
  const written = link.getAttribute(writeAttributeOf(link) ?? 'href') ?? '';
  const url = resolveUrl(written, document.baseURI);
  // An anchor in a page whose own address has a key goes nowhere.
  const writes = method !== 'get' || (!written.startsWith('#') && !!url && carriesWriteKey(url));
  return writes && url?.origin === location.origin && !isExempt(url, settings, method);
}
