import { matchesUrl } from '../../core/patterns.js';
import { namesTenant, type Plan } from '../site/plans.js';

export type TemplatePlan = Pick<Plan, 'tenant' | 'templates' | 'translations'>;

export interface Asking {
  url: string;
  /** The tenant of the page that it was opened from, where that is known. */
  from: string | undefined;
  /** The tenants of the open pages. */
  open: string[];
}

export const templateFor = ({ templates }: TemplatePlan, href: string): string | undefined =>
  templates.find(({ pattern }) => matchesUrl([pattern], new URL(href)))?.url;

/**
 * The plans, latest first, whose template may stand in for a page, and for which tenant. Where two tenants
 * are open and nothing says which is asking there are none, for a guess would show the wrong one's data.
 */
export function plansFor(plans: readonly TemplatePlan[], { url, from, open }: Asking): TemplatePlan[] {
  const named = plans.find(({ tenant }) => namesTenant({ url, headers: new Headers() }, tenant));
  const fitting = plans.filter((plan) => templateFor(plan, url));
  const present = [...new Set(open)].filter(Boolean);
  const tenant = named?.tenant ?? (from || (present.length === 1 ? present[0] : undefined));
  if (tenant)
    return fitting.flatMap((plan) => (!plan.tenant || plan.tenant === tenant ? { ...plan, tenant } : []));
  return present.length && fitting.length > 1 ? [] : fitting.slice(0, 1);
}
