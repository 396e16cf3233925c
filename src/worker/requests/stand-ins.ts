import { outcomeOf } from '../../core/outcome.js';
import type { Copies, Copy } from '../copies/copies.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { signedOutUrl, type Fallback } from '../fallback/fallback.js';
import { frameworkOf, isPrefetch } from '../frameworks/index.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import type { Plans } from '../preload/plans.js';
import { findTemplate } from '../preload/templates.js';
import type { Endings } from '../session/endings.js';
import type { Site } from '../site/site.js';
import type { Trails } from '../submissions/trails.js';

/** What can be shown in the place of one page, best first. */
export interface StandIn {
  /** For the address to which a sign-out leads that has found no server. */
  notice(): Promise<Response> | Response | undefined;
  copy(): Promise<Response | undefined>;
  /** A site's root often only redirects, and it is what people have bookmarked. */
  home(): Promise<Response | undefined>;
  /** A template, or else the fallback page. */
  lastResort(): Promise<Response>;
}

export class StandIns {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly copies: Copies,
    private readonly plans: Plans,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly endings: Endings,
    private readonly trails: Trails,
    private readonly fallback: Fallback,
  ) {}

  for(event: FetchEvent, document: OpenDocument): StandIn {
    const { site, copies, documents, trails } = this;
    const { url, mode, headers } = event.request;
    const navigation = mode === 'navigate';
    const prefetch = isPrefetch(headers);
    const userOf = (): string | undefined => (navigation ? this.owner.user : document.shown?.user);

    const give = ({ record, response }: Copy): Response => {
      if (navigation)
        document.note({ is: 'served', shown: { kind: 'copy', url, user: userOf(), tenant: record.tenant } });
      // A prefetch may never be shown, and in an incident copies come first anyway.
      else if (!this.incidents.down && !prefetch) document.note({ is: 'fetched copy' });
      event.waitUntil(copies.store.touch(record));
      return response;
    };

    return {
      notice: () => {
        if (url !== signedOutUrl(site)) return undefined;
        return this.owner.state.leftOpen === undefined
          ? Response.redirect(site.settings.scope)
          : this.fallback.answer(document, url);
      },
      copy: async () => {
        await this.endings.settled();
        const copy = await copies.findPage(url, userOf());
        return copy && give(copy);
      },
      home: async () => {
        const { scope } = site.settings;
        if (!navigation || site.keyOf(url) !== scope) return undefined;
        const home = (await copies.listPages(userOf())).find((page) => page.home && page.url !== scope);
        return home && Response.redirect(home.href);
      },
      lastResort: async () => {
        const open = (await documents.present()).map(([, { shown }]) => shown?.tenant ?? '');
        const [from, ...rivals] = new Set(documents.sourcesOf(event).map(({ shown }) => shown?.tenant));
        const asking = { url, from: rivals.length ? undefined : from, open };
        const assembled = await findTemplate(copies, this.plans, asking, userOf()).catch(() => undefined);
        if (assembled) return give(assembled);
        // A framework would keep a prefetched answer until after the outage.
        if (prefetch) return Response.error();
        trails.outcomes.noteSetback();
        if (!navigation) return frameworkOf(headers)?.loadInFull(url) ?? Response.error();
        const form = trails.to(event.resultingClientId)?.submission;
        return this.fallback.answer(
          document,
          url,
          form && outcomeOf(form, { url, redirected: true, status: 0 }),
        );
      },
    };
  }
}
