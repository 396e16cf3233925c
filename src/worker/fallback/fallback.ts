import type { Outcome } from '../../core/outcome.js';
import { causeOf } from '../../core/problem.js';
import { HOUR, SECOND, within } from '../../core/time.js';
import type { Copies } from '../copies/copies.js';
import { savePage } from '../copies/save-page.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import { fetchPage } from '../platform/capture.js';
import type { Site } from '../site/site.js';
import { builtInFallback } from './built-in.js';

/** Where a sign-out that found no server leads. The worker answers it, and at once. */
export const signedOutUrl = ({ settings }: Site): string => `${settings.scope}?offline-mode-signed-out`;

/** The page for when nothing else can be shown: the site's own, or the built-in one. */
export class Fallback {
  #failedUrl: string | undefined;

  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** It answers 503, so that nothing takes it for the real page. `outcome` is of the form that has led here. */
  async answer(document: OpenDocument, url: string, outcome?: Outcome): Promise<Response> {
    const { site, owner, copies } = this;
    const { fallbackUrl, scope } = site.settings;
    const isNotice = url === signedOutUrl(site);
    const signedOut = owner.state.leftOpen !== undefined && (isNotice || owner.user === undefined);
    document.note({ is: 'served', shown: { kind: 'fallback', url, user: undefined, tenant: '' } });
    // Only the built-in page can warn of a session left open, say what came of a form, or show the session cookie.
    const needsBuiltIn = signedOut || !!outcome || !(await owner.sessionLasts());
    const own =
      fallbackUrl &&
      !needsBuiltIn &&
      (await within(SECOND, copies.shared.cached('page', site.keyOf(fallbackUrl))));
    if (own) return new Response(own.body, { status: 503, headers: own.headers });
    return builtInFallback({
      language: site.language,
      incident: this.incidents.monitor.incident,
      pages: await copies.listPages(owner.user),
      home: isNotice ? scope : undefined,
      signedOut,
      outcome,
    });
  }

  /** Keeps the site's own page saved. It is fetched without credentials, so anyone may see it. */
  async renew(client: Client): Promise<void> {
    const { site, documents } = this;
    const { shared: store, notes } = this.copies;
    const { fallbackUrl: url } = site.settings;
    if (!url || url === this.#failedUrl || this.incidents.down) return;
    const pages = await store.pages();
    if (pages.some((page) => page.href === url && Math.abs(Date.now() - page.savedAt) < 24 * HOUR)) return;
    try {
      const captured = await fetchPage(url, site.settings, 'omit');
      const description = await documents.describeIn(client, url, captured);
      const source = { site, notes, store, user: 'anyone', credentials: 'omit', bare: true } as const;
      const failure = await savePage(url, captured, description, { ...source, isWanted: () => true });
      if (failure) throw new Error(failure);
      await store.remove(pages.filter(({ href }) => href !== url).map(({ id }) => id));
    } catch (error) {
      this.#failedUrl = url;
      const message = `fallback-url ${url} could not be saved without credentials: ${causeOf(error)}.`;
      documents.channel.tell(client, 'problem', { attribute: 'fallback-url', url, message });
    }
  }
}
