import { dueAt, type PreloadTiming, type Schedule } from '../../core/preload-schedule.js';
import type { Announcement } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { lasting } from '../platform/state.js';

// The owner's preload lists, one a tenant, and how far each has got.

/** What one tenant's pages ask to have preloaded. */
export interface Plan
  extends PreloadTiming, Pick<Settings, 'preload' | 'preloadLinks' | 'templates' | 'translations'> {
  tenant: string;
  /** False once the tenant's pages have stopped asking. A run that is already due still happens. */
  repeats: boolean;
  /** Its latest page asks only for links, so the list is an earlier page's, and is not renewed. */
  onlyLinks?: boolean | undefined;
  /** The kill switch, for this tenant alone. */
  disabled: boolean;
}

export interface Progress {
  /** Absent through an incident, so that a fresh draw follows it. */
  schedule?: Schedule | undefined;
  /** Copies saved since then are not fetched again, which is how a run resumes. */
  roundAt?: number | undefined;
  /** Some of the list has to wait for one of the tenant's pages. */
  waiting?: boolean | undefined;
  /** The list has grown since a run last went through it. */
  listIsNew?: boolean | undefined;
  preloadedAt?: number | undefined;
}

export interface Item {
  url: string;
  role: 'listed' | 'link' | 'template' | 'translations';
  /** Of a link. */
  priority?: number;
}

const MOST_TENANTS = 50;

export const itemsOf = ({ preload, templates, translations }: Plan): Item[] => [
  ...(translations ? [{ url: translations, role: 'translations' } as const] : []),
  ...[...new Set(templates.map(({ url }) => url))].map((url) => ({ url, role: 'template' }) as const),
  ...preload.map((url) => ({ url, role: 'listed' }) as const),
];

export const asksForAny = (plan: Plan): boolean => !!plan.preloadLinks || itemsOf(plan).length > 0;

export function namesTenant({ url, headers }: Pick<Request, 'url' | 'headers'>, tenant: string): boolean {
  const { pathname, searchParams } = new URL(url);
  const parts = [...pathname.split('/'), ...searchParams.values(), ...headers.values()];
  return !!tenant && parts.some((part) => part === tenant || part === encodeURIComponent(tenant));
}

/** The tenant of the latest live page comes first. */
export let all: readonly Plan[] = [];
let progress = new Map<string, Progress>();

// Apart, because progress is written often and a list may be long.
const storePlans = lasting<readonly Plan[]>('plans', (stored = []) => (all = stored));
const storeProgress = lasting<[string, Progress][]>('progress', (stored) => (progress = new Map(stored)));

export const of = (tenant: string): Plan | undefined => all.find((plan) => plan.tenant === tenant);

export const progressOf = (tenant: string): Progress => progress.get(tenant) ?? {};

/** Of the last live page that named a tenant. */
const latest = (): Plan | undefined => all.find(({ tenant }) => tenant);

/** Whether the kit looks after a tenant's pages, which it does not once they are `disabled`. */
export const looksAfter = ({ tenant }: { tenant: string }): boolean => !of(tenant)?.disabled;

export const isCurrent = (tenant: string): boolean => !tenant || tenant === latest()?.tenant;

/** If the session holds the branch, an old tab gets the latest tenant's data, unless its request names its own. */
export function isTenantsOwn(request: Pick<Request, 'url' | 'headers'>, tenant: string): boolean {
  if (isCurrent(tenant) || namesTenant(request, tenant)) return true;
  return !!of(tenant)?.preload.includes(request.url) && answersFor(tenant, request.url);
}

/**
 * Whether a URL, fetched now, answers for this tenant. The session may hold the branch, so a URL
 * that the latest page's tenant lists too, or might, would give that tenant's data.
 */
export function answersFor(tenant: string, url: string): boolean {
  const { tenant: current, preload = [] } = latest() ?? {};
  return !tenant || current === tenant || (preload.length > 0 && !preload.includes(url));
}

/** Whether a run has been drawn or begun, as opposed to a repeat that lies ahead. */
export function isUnfinished({ tenant, preloadInterval }: Plan): boolean {
  const { schedule, roundAt = Infinity } = progressOf(tenant);
  return !!schedule && schedule.dueAt < roundAt + preloadInterval;
}

export function advance(tenant: string, changes: Progress): void {
  progress.set(tenant, { ...progressOf(tenant), ...changes });
  storeProgress([...progress].filter(([name]) => of(name)));
}

/** Takes a tenant's kill switch back. */
export function enable(tenant: string): void {
  if (of(tenant)?.disabled) storePlans((all = all.filter((plan) => plan.tenant !== tenant)));
}

/** Takes in a live page's list. */
export function follow({ tenant, settings, disabled }: Announcement): void {
  const { preload, preloadLinks, templates, translations, preloadDelay, preloadInterval } = settings;
  const lists = disabled
    ? { preload: [], templates: [] }
    : { preload, preloadLinks, templates, translations };
  const asked: Plan = { tenant, ...lists, preloadDelay, preloadInterval, repeats: true, disabled };
  const previous = of(tenant);
  // A page that names no list leaves the last one in place.
  const kept = { ...((!disabled && previous) || asked), repeats: asksForAny(asked), disabled };
  const plan = itemsOf(asked).length
    ? asked
    : { ...kept, ...(kept.repeats && { preloadLinks, preloadDelay, preloadInterval, onlyLinks: true }) };
  if (disabled) progress.delete(tenant);
  const before = JSON.stringify(all);
  all = [plan, ...all.filter((other) => other !== previous)].slice(0, MOST_TENANTS);
  if (JSON.stringify(all) !== before) storePlans(all);
  if (!plan.repeats) return;

  const known = new Set(previous && itemsOf(previous).map(({ url }) => url));
  const grown = itemsOf(plan).some(({ url }) => !known.has(url));
  if (grown) advance(tenant, { listIsNew: true });
  if (grown || progressOf(tenant).waiting) makeDue(tenant, grown);
}

/** There is more to fetch. A wait that has begun is neither restarted nor skipped. */
export function makeDue(tenant: string, grown: boolean): void {
  const plan = of(tenant);
  const { schedule, preloadedAt } = progressOf(tenant);
  const now = Date.now();
  advance(tenant, {
    schedule: plan && schedule && schedule.dueAt > now ? dueAt(now, plan, Math.random()) : schedule,
    waiting: false,
    preloadedAt: grown ? undefined : preloadedAt,
  });
}

/** The copies are gone. With their owner, so are the lists. */
export function reset(keepLists: boolean): void {
  if (!keepLists) storePlans((all = []));
  progress.clear();
  storeProgress([]);
}
