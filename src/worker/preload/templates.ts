import { findData, findPage, type Copy } from '../copies/copies.js';
import { partUrl } from '../copies/schema.js';
import { decode } from '../platform/responses.js';
import * as plans from '../site/plans.js';
import { plansFor, templateFor, type Asking } from './choose-plan.js';
import { fillTemplate } from './fill-template.js';

/** Assembles a page that has no copy from a template and the translations, if every part is there. */
export async function findTemplate(asking: Asking, user: string | undefined): Promise<Copy | undefined> {
  for (const plan of plansFor(plans.all, asking)) {
    const { tenant, translations } = plan;
    const [template, messages] = await Promise.all([
      findPage(partUrl(templateFor(plan, asking.url) ?? ''), user),
      translations ? findData(new Request(partUrl(translations)), user, '') : undefined,
    ]);
    if (!template || (translations && !messages) || ![tenant, ''].includes(template.record.tenant)) continue;
    const headers = new Headers(template.response.headers);
    const html = decode(await template.response.arrayBuffer(), headers);
    headers.set('content-type', 'text/html; charset=utf-8');
    const filled = fillTemplate(html, await messages?.response.json());
    return { record: { ...template.record, tenant }, response: new Response(filled, { headers }) };
  }
  return undefined;
}
