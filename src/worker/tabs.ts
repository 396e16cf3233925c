import { MINUTE, SECOND, sleep } from '../core/time.js';
import { withoutFragment } from '../core/url-key.js';
import { worker } from './scope.js';
import { Tab, type TabFacts } from './tab.js';

/** Pages without the provider never speak, so only the latest are remembered. */
const MOST_SILENT_TABS = 30;

export class Tabs {
  readonly #byId = new Map<string, Tab>();
  readonly #store: (facts: Record<string, TabFacts>) => void;

  constructor(store: (facts: Record<string, TabFacts>) => void) {
    this.#store = store;
  }

  restore(stored: Record<string, TabFacts>): void {
    for (const [id, facts] of Object.entries(stored)) {
      const tab = this.open(id);
      tab.introduce(facts);
      // Older than anything that this worker will see.
      tab.askedAt = -1;
    }
  }

  get(id: string): Tab | undefined {
    return this.#byId.get(id);
  }

  get all(): Tab[] {
    return [...this.#byId.values()];
  }

  open(id: string): Tab {
    const tab = new Tab();
    tab.redirectedFrom = this.redirectedFrom(id);
    this.#byId.set(id, tab);
    const silent = [...this.#byId].filter(([, { facts }]) => !facts);
    for (const [oldest] of silent.slice(0, -MOST_SILENT_TABS)) this.#byId.delete(oldest);
    return tab;
  }

  /** A navigation keeps its id through a redirect within the origin. */
  redirectedFrom(id: string): string | undefined {
    const { response, redirectedFrom } = this.get(id) ?? {};
    const redirects = typeof response === 'object' && response.type === 'opaqueredirect';
    return redirects ? (redirectedFrom ?? response.url) : undefined;
  }

  /** The page that made a request. Only Chromium names it for a navigation. */
  sourceOf({ clientId, request }: FetchEvent): Tab | undefined {
    if (clientId) return this.get(clientId);
    const candidates = this.all.filter(
      ({ facts }) => facts && withoutFragment(facts.url) === request.referrer,
    );
    return candidates.find(({ source }) => source === 'live') ?? candidates[0];
  }

  /** The open pages that have announced themselves. Closed ones are forgotten on the way. */
  async present(): Promise<[Client, Tab][]> {
    const introduced = [...this.#byId].filter(([, { facts }]) => facts);
    const clients = await worker.clients.matchAll({ includeUncontrolled: true });
    const { size } = this.#byId;
    const present = introduced.flatMap<[Client, Tab]>(([id, tab]) => {
      const client = clients.find((candidate) => candidate.id === id);
      if (client) return [[client, tab]];
      if (performance.now() - tab.servedAt > MINUTE) {
        this.#byId.delete(id);
        tab.closed.abort();
      }
      return [];
    });
    if (this.#byId.size < size) this.save();
    return present;
  }

  /** Waits, briefly, for the documents that are on their way to say whose they are. */
  async settled(): Promise<void> {
    while (this.all.some(({ facts, openedAt }) => !facts && performance.now() - openedAt < 2 * SECOND))
      await sleep(25);
  }

  save(): void {
    this.#store(
      Object.fromEntries([...this.#byId].flatMap(([id, { facts }]) => (facts ? [[id, facts]] : []))),
    );
  }
}
