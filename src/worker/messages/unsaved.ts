import { isExempt, carriesWriteKey } from '../../core/write-links.js';
import { catalogueOf, entrancesTo } from '../copies/catalogue.js';
import { isFile, partUrl } from '../copies/schema.js';
import { isHtml } from '../platform/responses.js';
import { plansFor, templateFor } from '../preload/choose-plan.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';

/** For each URL, whether a link to it from this user's page would end on the fallback page. */
export async function areUnsaved(
  urls: string[],
  user: string | undefined,
  tenant: string,
): Promise<boolean[]> {
  const { pages, data } = await catalogueOf(user);
  const saved = new Set([...pages, ...data].map(({ url }) => url));
  // Markup that a script has fetched is most likely what the same link will fetch again.
  const shown = data.filter((record) => isFile(record) || isHtml(new Headers(record.headers)));
  const opens = new Set([...[...pages, ...shown].map(({ url }) => url), ...entrancesTo(pages).keys()]);
  const hasPart = (url: string | undefined): boolean => !url || saved.has(site.keyOf(partUrl(url)));
  const hasTemplate = (url: string): boolean =>
    plansFor(plans.all, { url, from: tenant, open: [] }).some(
      (plan) => hasPart(templateFor(plan, url)) && hasPart(plan.translations),
    );

  return urls.map((href) => {
    if (!href.startsWith(site.settings.scope) || opens.has(site.keyOf(href))) return false;
    const url = new URL(href);
    return !isExempt(url, site.settings) && !carriesWriteKey(url) && !hasTemplate(href);
  });
}
