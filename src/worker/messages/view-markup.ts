import type { Visit } from '../../core/protocol.js';
import { MINUTE } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import * as copies from '../copies/copies.js';
import { pageId } from '../copies/schema.js';
import { isHarmless } from '../copies/witnesses.js';
import { fillIn } from '../documents/channel.js';
import { redirectOf, seenIn, type Shown } from '../documents/document-state.js';
import { OWN_MARKUP, type OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import { isSignInStep } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { fetchPage, isDocument, type Capture } from '../platform/capture.js';
import { isPrivate } from '../platform/responses.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';

// Where the markup of a view comes from: what the worker saw go by, a second request, or a framework's data.

interface Subject {
  client: Client;
  document: OpenDocument;
  shown: Shown;
  /** Only for one that has left the provider as it was. */
  visit: Visit | undefined;
}

interface Asked {
  captured: Capture;
  /** It is the page on screen, and not another that has the same layout. */
  isOwn: boolean;
}

/** A script's heartbeats must not cost a request at every visit. */
const SCRIPTS_PAUSE = MINUTE;
let askedAt = -Infinity;

/** `isShown` says that the page on screen was made from this very markup. */
export async function markupOf(
  subject: Subject,
): Promise<{ captured: Capture; isShown?: boolean } | undefined> {
  const { document, shown, visit } = subject;
  const swapped = shown.unsaved === 'swap' || shown.unsaved === 'part';
  const held = document.take(swapped ? site.keyOf(shown.url) : OWN_MARKUP);
  const captured = await (visit?.from === 'data'
    ? drawn(subject, await held)
    : (held ?? fetchedAgain(subject)));
  // To a link, a server may answer with only a part of the page.
  if (!captured || (swapped && !(await isDocument(captured)))) return undefined;
  return { captured, isShown: !swapped && !!held };
}

/** A page that the worker did not see go by, if that is safe to ask for once more. */
async function fetchedAgain(subject: Subject): Promise<Capture | undefined> {
  const { document, shown, visit } = subject;
  const { state } = document;
  const url = new URL(shown.url);
  // A query may make it a one-time link.
  if (url.search || incidents.isDown()) return undefined;
  // The address of a part may be a write's, or no page at all.
  if (shown.unsaved === 'part')
    return visit?.afterForm ? (await askWhose(subject, [shown.url]))?.captured : undefined;
  // Fetching a sign-in page again could replace its token.
  if (state.redirectedFrom && (!shown.user || isSignInStep(url))) return undefined;
  const isMissed =
    shown.unsaved === 'swap'
      ? // The page that a swapped form redirects to is not seen, and its copy is now out of date.
        !state.swap || !(await copies.store.record(pageId(site.keyOf(shown.url))))
      : !state.answer && !state.byWrite;
  return isMissed ? fetchPage(shown.url, site.settings) : undefined;
}

/**
 * Fetches the first of these pages that answers, because a write or a redirect may have changed the user.
 * Nobody has asked for that request, so it is never one with a query, or one that may write.
 */
async function askWhose({ document, shown }: Subject, hrefs: string[]): Promise<Asked | undefined> {
  const at = tick();
  if (isSignInStep(new URL(shown.url))) {
    if (shown.user) owner.hear({ is: 'ending', at, place: 'sign-in' });
    return undefined;
  }
  askedAt = performance.now();
  const safe = hrefs
    .map((href) => new URL(href))
    .filter((url) => !url.search && isHarmless(url, site.settings));
  for (const href of new Set(safe.map((url) => withoutFragment(url.href)))) {
    const captured = await fetchPage(href, site.settings).catch(() => undefined);
    if (!captured) continue;
    document.note({ is: 'fetched markup', at, seen: seenIn({ ...captured, status: 200, url: href }, href) });
    document.note({ is: 'named' });
    return { captured, isOwn: href === withoutFragment(shown.url) };
  }
  return undefined;
}

/** Has the page write its data into the last markup that the server sent, which costs the server nothing. */
async function drawn(subject: Subject, data: Capture | undefined): Promise<Capture | undefined> {
  const { client, document, shown, visit } = subject;
  const { url: href, user, shell: key, hasWritten } = shown;
  if ((!data && !visit?.afterForm) || incidents.isDown()) return undefined;
  const isInDoubt =
    hasWritten === true ||
    (!!hasWritten && performance.now() - askedAt > SCRIPTS_PAUSE) ||
    !!redirectOf(document.state, href);
  const saved = !isInDoubt && key && (await copies.of(user)?.cached('page', key));
  // A visitor's pages may all be private, and then asking would double every visit for nothing.
  if (!saved && !isInDoubt && !user) return undefined;
  const [path = href] = href.split('?');
  const asked = saved ? undefined : await askWhose(subject, [href, ...(key ? [key] : []), path]);
  const shell = saved ? { headers: saved.headers, body: await saved.blob() } : asked?.captured;
  if (!shell || asked?.isOwn) return shell;
  const markup = await fillIn(client, href, shell);
  const headers = new Headers(shell.headers);
  headers.set('content-type', 'text/html; charset=utf-8');
  if (data && isPrivate(data.headers)) headers.append('cache-control', 'private');
  return markup ? { headers, body: new Blob([markup]) } : undefined;
}
