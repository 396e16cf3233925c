import { matchesUrl } from '../core/patterns.js';
import { fillTemplate } from './fill-template.js';
import { findData, findPage, type Copy } from './find-copy.js';
import type { Kit } from './kit.js';
import { charsetOf } from './response-kinds.js';
import { apart } from './schema.js';

/** Assembles a page that has no copy from a template and the translations, if every part is there. */
export async function findTemplate(
  kit: Kit,
  href: string,
  user: string | undefined,
): Promise<Copy | undefined> {
  for (const { templates, translations } of kit.plans.all) {
    const url = templates.find(({ pattern }) => matchesUrl([pattern], new URL(href)))?.url;
    if (!url) continue;
    const [template, messages] = await Promise.all([
      findPage(kit, apart(url), user),
      translations ? findData(kit, new Request(apart(translations)), user, '') : undefined,
    ]);
    if (!template || (translations && !messages)) continue;
    const headers = new Headers(template.response.headers);
    const bytes = await template.response.arrayBuffer();
    const html = new TextDecoder(charsetOf(headers, bytes)).decode(bytes);
    headers.set('content-type', 'text/html; charset=utf-8');
    const filled = fillTemplate(html, await messages?.response.json());
    return { record: template.record, response: new Response(filled, { headers }) };
  }
  return undefined;
}
