import { MOST_LINKS } from '../../core/protocol.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { EDITORS, markedWrites, methodOf } from '../controls/links.js';
import { selectorOf } from '../frameworks/signs.js';

/** A link that asks first is about to change something. */
const WRITES = `[data-confirm], [onclick*="confirm("], ${selectorOf('confirm')}`;

/** Where the matching links lead, on this origin, unless their markup says that they write. The worker judges the URLs. */
export function findLinks(page: Document, base: string, selector: string): string[] {
  const writes = new Set(markedWrites(page));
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
  !!element && (hosts.has(element) || isWithin(element.parentElement, hosts));
