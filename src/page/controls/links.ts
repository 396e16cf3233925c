import type { SignOutSettings } from '../../core/sign-out.js';
import { resolveUrl } from '../../core/url-key.js';
import { carriesWriteKey, isExempt } from '../../core/write-links.js';
import { ATTRIBUTES } from '../frameworks/signs.js';
import { isSelector } from '../platform/selectors.js';

/** These name the method by which a link is sent. The first two are Rails' and jQuery's. */
export const METHOD_ATTRIBUTES = ['data-method', 'data-ajax-method', ...ATTRIBUTES.method];

/** A link in one of these is part of the person's text. */
export const EDITORS = '[contenteditable]';

const writeAttributeOf = (link: Element): string | undefined =>
  ATTRIBUTES.write.find((name) => link.hasAttribute(name));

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

/** What the site calls writes. A guard's `writes` that is no selector names nothing, and the guard has said so. */
export const markedWrites = (page: Document): Element[] =>
  [...page.querySelectorAll('readonly-guard[writes]')]
    .map((guard) => guard.getAttribute('writes') ?? '')
    .concat('[data-write]')
    .filter(isSelector)
    .flatMap((selector) => [...page.querySelectorAll(selector)]);
