import type { Outcome } from '../../core/outcome.js';
import { causeOf } from '../../core/problem.js';
import { HOUR, SECOND, within } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import { savePage } from '../copies/save-page.js';
import { channel, describeIn } from '../documents/channel.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import { fetchPage } from '../platform/capture.js';
import * as site from '../site/site.js';
import { translationsFor } from '../site/texts.js';
import { builtInFallback } from './built-in.js';

// The page for when nothing else can be shown: the site's own, or the built-in one.

let failedUrl: string | undefined;

/** It answers 503, so that nothing takes it for the real page. `outcome` is of the form that has led here. */
export async function fallbackPage(
  document: OpenDocument,
  url: string,
  outcome?: Outcome,
): Promise<Response> {
  const { fallbackUrl, scope } = site.settings;
  const isNotice = url === site.signedOutUrl();
  const signedOut = owner.state.leftOpen !== undefined && (isNotice || owner.state.user === undefined);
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
    translations: translationsFor(site.language),
    incident: incidents.monitor.incident,
    isNotice,
    address: isNotice ? scope : document.state.redirectedFrom,
    signedOut,
    outcome,
  });
}

/** Keeps the site's own page saved. It is fetched without credentials, so anyone may see it. */
export async function renewFallback(client: Client): Promise<void> {
  const { shared: store } = copies;
  const { fallbackUrl: url } = site.settings;
  if (!url || url === failedUrl || incidents.isDown()) return;
  const pages = await store.pages();
  if (pages.some((page) => page.href === url && Math.abs(Date.now() - page.savedAt) < 24 * HOUR)) return;
  try {
    const captured = await fetchPage(url, site.settings, 'omit');
    const description = await describeIn(client, url, captured);
    const failure = await savePage(url, captured, description, {
      store,
      user: 'anyone',
      credentials: 'omit',
    });
    if (failure) throw new Error(failure);
    await store.remove(pages.filter(({ href }) => href !== url).map(({ id }) => id));
  } catch (error) {
    failedUrl = url;
    const message = `fallback-url ${url} could not be saved without credentials: ${causeOf(error)}.`;
    channel.tell(client, 'problem', { attribute: 'fallback-url', url, message });
  }
}
