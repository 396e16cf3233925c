import { outcomeOf } from '../../core/outcome.js';
import { discard } from '../../core/read-body.js';
import { SECOND, within } from '../../core/time.js';
import { catalogueOf, entrancesTo } from '../copies/catalogue.js';
import * as copies from '../copies/copies.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { fallbackPage } from '../fallback/fallback.js';
import { frameworkOf, isPrefetch } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { skipNextPreload } from '../incidents/navigation-preload.js';
import { publish } from '../messages/snapshots.js';
import * as owner from '../owner/owner.js';
import { templateFor } from '../preload/choose-plan.js';
import { findTemplate } from '../preload/templates.js';
import * as endings from '../session/endings.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { noteSetback } from '../submissions/outcomes.js';
import { trailTo } from '../submissions/trails.js';

// What can be shown in the place of a page, best first.

let preferred: string | undefined;

/** The next request for this URL gets its copy, and does not reach the server. */
export function preferCopy(url: string): Promise<unknown> {
  const key = (preferred = site.keyOf(url));
  setTimeout(() => takePreference(key), 5 * SECOND);
  return skipNextPreload();
}

export function takePreference(url: string): boolean {
  if (!preferred || preferred !== site.keyOf(url)) return false;
  preferred = undefined;
  return true;
}

const userOf = ({ request }: FetchEvent, { shown }: OpenDocument): string | undefined =>
  request.mode === 'navigate' ? owner.state.user : shown?.user;

function give(event: FetchEvent, document: OpenDocument, { record, response }: copies.Copy): Response {
  const { url, mode, headers } = event.request;
  if (mode === 'navigate')
    document.note({
      is: 'served',
      shown: { kind: 'copy', url, user: owner.state.user, tenant: record.tenant },
    });
  // A prefetch may never be shown, and in an incident copies come first anyway.
  else if (!incidents.isDown() && !isPrefetch(headers)) document.note({ is: 'fetched copy' });
  // The write would compete with the page's assets.
  const { store } = copies;
  event.waitUntil(within(SECOND / 4, document.announced).then(() => store.touch(record)));
  return response;
}

export async function copyFor(event: FetchEvent, document: OpenDocument): Promise<Response | undefined> {
  await endings.settled();
  const copy = await copies.findPage(event.request.url, userOf(event, document));
  return copy && give(event, document, copy);
}

/** A page may have been redirected to a maintenance page. Its copy is shown at its own address. */
export async function wayBack(from: string | undefined): Promise<Response | undefined> {
  if (!from || !incidents.isDown()) return undefined;
  const copy = await copies.findPage(from, owner.state.user);
  discard(copy?.response);
  // The person may have insisted, and would be sent round again.
  if (copy) await preferCopy(from);
  return copy && Response.redirect(from);
}

/** What cannot say that it is a copy, and so is only for an outage: a file, a frame, or the way to a saved page. */
export async function otherFor(event: FetchEvent, document: OpenDocument): Promise<Response | undefined> {
  const { url, mode, destination } = event.request;
  if (mode !== 'navigate') return undefined;
  const { user } = owner.state;
  const file = await copies.findFile(url, user);
  if (file) {
    document.note({ is: 'foreign' });
    event.waitUntil(copies.store.touch(file.record));
    return file.response;
  }
  const frame = destination !== 'document' && (await copies.findFrame(url, user));
  if (frame) {
    const tenant = plans.all[0]?.tenant ?? '';
    document.note({ is: 'served', shown: { kind: 'copy', url, user, tenant, silent: true } });
    // The frame cannot say that it is a copy, so a live page that shows it does.
    const savedAt = Date.parse(frame.headers.get('date') ?? '') || Date.now();
    for (const host of documents.showing(event.request.referrer))
      if (!host.isCopy) host.note({ is: 'given data', savedAt });
    event.waitUntil(publish());
    return frame;
  }
  // An address like `/today` leads elsewhere each day, and its template knows where. The root is a bookmark.
  const key = site.keyOf(url);
  if (key !== site.settings.scope && plans.all.some((plan) => templateFor(plan, url))) return undefined;
  const page = entrancesTo((await catalogueOf(user)).pages).get(key);
  return page && page.url !== key ? Response.redirect(page.href) : undefined;
}

/** A template, or else the fallback page. */
export async function lastResort(event: FetchEvent, document: OpenDocument): Promise<Response> {
  const { url, mode, headers } = event.request;
  const open = (await documents.present()).map(([, { shown }]) => shown?.tenant ?? '');
  const [from, ...rivals] = new Set(documents.sourcesOf(event).map(({ shown }) => shown?.tenant));
  const asking = { url, from: rivals.length ? undefined : from, open };
  const assembled = await findTemplate(asking, userOf(event, document)).catch(() => undefined);
  if (assembled) return give(event, document, assembled);
  // A framework would keep a prefetched answer until after the outage.
  if (isPrefetch(headers)) return Response.error();
  noteSetback();
  if (mode !== 'navigate') return frameworkOf(headers)?.loadInFull(url) ?? Response.error();
  const form = trailTo(event.resultingClientId)?.submission;
  return fallbackPage(document, url, form && outcomeOf(form, { url, redirected: true, status: 0 }));
}

/** For the address to which a sign-out leads that has found no server. */
export const signedOutNotice = (document: OpenDocument): Promise<Response> | Response =>
  owner.state.leftOpen === undefined
    ? Response.redirect(site.settings.scope)
    : fallbackPage(document, site.signedOutUrl());
