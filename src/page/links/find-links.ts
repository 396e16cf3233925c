import { MOST_LINKS, type PageCalls } from '../../core/protocol.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { EDITORS, methodOf } from '../controls/links.js';
import { selectorOf } from '../frameworks/index.js';
import { baseOf, parse } from '../saving/describe.js';

/** A link that asks first is about to change something. */
const WRITES = `[data-write], [data-confirm], [onclick*="confirm("], ${selectorOf('confirm')}`;

/** What the guards call writes. One that is no selector names nothing, and its guard has said so. */
const namedWrites = (page: Document): Element[] =>
  [...page.querySelectorAll('readonly-guard[writes]')].flatMap((guard) => {
    try {
      return [...page.querySelectorAll(guard.getAttribute('writes') ?? '')];
    } catch {
      return [];
    }
  });

/** Where the matching links lead, on this origin, unless their markup says that they write. The worker judges the URLs. */
export function findLinks(page: Document, base: string, selector: string): string[] {
  const writes = new Set(namedWrites(page));
  const urls = new Set<string>();
  for (const match of page.querySelectorAll(selector)) {
    const link = match.closest('a[href], area[href]');
    const written = link?.getAttribute('href')?.trim() ?? '#';
    const url = !written.startsWith('#') && resolveUrl(written, base);
    if (!link || !url || url.origin !== location.origin || !url.protocol.startsWith('http')) continue;
    if (methodOf(link) !== 'get' || link.closest(`${WRITES}, ${EDITORS}`) || isWithin(link, writes)) continue;
    if (urls.add(withoutFragment(url.href)).size === MOST_LINKS) break;
  }
  return [...urls];
}

const isWithin = (element: Element | null, hosts: Set<Element>): boolean =>
  !!element && hosts.size > 0 && (hosts.has(element) || isWithin(element.parentElement, hosts));

export const linksInMarkup: PageCalls['linksIn'] = (markup) => {
  const page = parse(markup);
  return findLinks(page, baseOf(page, markup.url), markup.selector);
};
