import { dueAt, type PreloadTiming, type Schedule } from '../../core/preload-schedule.js';
import type { Announcement } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';

/** What one tenant's pages ask to have preloaded. */
export interface Plan extends PreloadTiming, Pick<Settings, 'preload' | 'templates' | 'translations'> {
  tenant: string;
  /** False once the tenant's pages have stopped asking. A run that is already due still happens. */
  repeats: boolean;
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
  preloadedAt?: number | undefined;
}

export interface Item {
  url: string;
  role: 'listed' | 'template' | 'translations';
}

/** Apart, because progress is written often and a list may be long. */
export interface StoredPlans {
  plans: Plan[];
  progress: [tenant: string, Progress][];
}

const MOST_TENANTS = 50;

export const itemsOf = ({ preload, templates, translations }: Plan): Item[] => [
  ...(translations ? [{ url: translations, role: 'translations' } as const] : []),
  ...[...new Set(templates.map(({ url }) => url))].map((url) => ({ url, role: 'template' }) as const),
  ...preload.map((url) => ({ url, role: 'listed' }) as const),
];

export function namesTenant({ url, headers }: Pick<Request, 'url' | 'headers'>, tenant: string): boolean {
  const { pathname, searchParams } = new URL(url);
  const parts = [...pathname.split('/'), ...searchParams.values(), ...headers.values()];
  return !!tenant && parts.some((part) => part === tenant || part === encodeURIComponent(tenant));
}

/** The owner's preload lists, one a tenant, and how far each has got. */
export class Plans {
  /** The tenant of the latest live page comes first. */
  #all: Plan[] = [];
  #progress = new Map<string, Progress>();
  readonly #store: <Name extends keyof StoredPlans>(name: Name, value: StoredPlans[Name]) => void;

  constructor(store: <Name extends keyof StoredPlans>(name: Name, value: StoredPlans[Name]) => void) {
    this.#store = store;
  }

  restore({ plans = [], progress = [] }: Partial<StoredPlans>): void {
    this.#all = plans;
    this.#progress = new Map(progress);
  }

  get all(): readonly Plan[] {
    return this.#all;
  }

  /** Whether the kit looks after a tenant's pages, which it does not once they are `disabled`. */
  looksAfter({ tenant }: { tenant: string }): boolean {
    return !this.of(tenant)?.disabled;
  }

  /** If the session holds the branch, an old tab gets the latest tenant's data, unless its request names its own. */
  isTenantsOwn(request: Pick<Request, 'url' | 'headers'>, tenant: string): boolean {
    if (!tenant || tenant === this.latest?.tenant || namesTenant(request, tenant)) return true;
    return !!this.of(tenant)?.preload.includes(request.url) && this.answersFor(tenant, request.url);
  }

  of(tenant: string): Plan | undefined {
    return this.#all.find((plan) => plan.tenant === tenant);
  }

  progressOf(tenant: string): Progress {
    return this.#progress.get(tenant) ?? {};
  }

  /** Whether a run has been drawn or begun, as opposed to a repeat that lies ahead. */
  isUnfinished({ tenant, preloadInterval }: Plan): boolean {
    const { schedule, roundAt = Infinity } = this.progressOf(tenant);
    return !!schedule && schedule.dueAt < roundAt + preloadInterval;
  }

  /** The last live page that named a tenant. */
  get latest(): Plan | undefined {
    return this.#all.find(({ tenant }) => tenant);
  }

  advance(tenant: string, changes: Progress): void {
    this.#progress.set(tenant, { ...this.progressOf(tenant), ...changes });
    this.#store(
      'progress',
      [...this.#progress].filter(([name]) => this.of(name)),
    );
  }

  /** Takes a tenant's kill switch back. */
  enable(tenant: string): void {
    if (this.of(tenant)?.disabled)
      this.#store('plans', (this.#all = this.#all.filter((plan) => plan.tenant !== tenant)));
  }

  /** Takes in a live page's list. A wait that has begun is neither restarted nor skipped. */
  follow({ tenant, settings, disabled }: Announcement): void {
    const { preloadDelay, preloadInterval } = settings;
    const { preload, templates, translations } = disabled
      ? { preload: [], templates: [], translations: undefined }
      : settings;
    const previous = this.of(tenant);
    const asked = {
      tenant,
      preload,
      templates,
      translations,
      preloadDelay,
      preloadInterval,
      repeats: true,
      disabled,
    };
    const plan = itemsOf(asked).length
      ? asked
      : { ...((!disabled && previous) || asked), repeats: false, disabled };
    if (disabled) this.#progress.delete(tenant);
    const all = [plan, ...this.#all.filter((other) => other !== previous)].slice(0, MOST_TENANTS);
    if (JSON.stringify(all) !== JSON.stringify(this.#all)) this.#store('plans', all);
    this.#all = all;
    if (!plan.repeats) return;

    const known = new Set(previous && itemsOf(previous).map(({ url }) => url));
    const grown = itemsOf(plan).some(({ url }) => !known.has(url));
    const { schedule, waiting, preloadedAt } = this.progressOf(tenant);
    if (!grown && !waiting) return;
    const now = Date.now();
    this.advance(tenant, {
      schedule: schedule && schedule.dueAt > now ? dueAt(now, plan, Math.random()) : schedule,
      waiting: false,
      preloadedAt: grown ? undefined : preloadedAt,
    });
  }

  /**
   * Whether a URL, fetched now, answers for this tenant. The session may hold the branch, so a URL
   * that the latest page's tenant lists too, or might, would give that tenant's data.
   */
  answersFor(tenant: string, url: string): boolean {
    const { latest } = this;
    return (
      !tenant || latest?.tenant === tenant || (!!latest?.preload.length && !latest.preload.includes(url))
    );
  }

  /** The copies are gone. With their owner, so are the lists. */
  reset(keepLists: boolean): void {
    if (!keepLists) this.#all = [];
    this.#progress.clear();
    this.#store('plans', this.#all);
    this.#store('progress', []);
  }
}
