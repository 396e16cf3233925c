import { causeOf } from '../core/problem.js';
import { HOUR, SECOND, within } from '../core/time.js';
import { builtInFallback } from './built-in-fallback.js';
import { listPages } from './find-copy.js';
import type { Kit } from './kit.js';
import { describe, fetchPage, storePage } from './store-page.js';
import type { Tab } from './tab.js';

/** The page for when nothing else can be shown. It answers 503, so that nothing takes it for the real one. */
export async function fallbackPage(kit: Kit, tab: Tab, url: string): Promise<Response> {
  const { fallbackUrl } = kit.settings;
  const { user, signedOut = false } = kit.owner.record;
  tab.serve({ url, user: undefined, tenant: '', fallback: true });

  // Only the built-in page can warn of a session left open, or vouch for the session cookie.
  const needsBuiltIn = signedOut || !(await kit.owner.sessionLasts());
  const own =
    fallbackUrl &&
    !needsBuiltIn &&
    (await within(SECOND, kit.commons.cached('page', kit.keyOf(fallbackUrl))));
  if (own) return new Response(own.body, { status: 503, headers: own.headers });
  return builtInFallback({
    language: kit.configuration?.language ?? '',
    incident: kit.incidents.monitor.incident,
    pages: await listPages(kit, user),
    signedOut,
  });
}

let failedUrl: string | undefined;

/** Keeps the site's own fallback page saved. It is fetched without credentials, so anyone may see it. */
export async function saveFallback(kit: Kit, client: Client): Promise<void> {
  const { fallbackUrl: url } = kit.settings;
  if (!url || url === failedUrl || kit.incidents.down) return;
  const { commons } = kit;
  const pages = await commons.pages();
  if (pages.some((page) => page.href === url && Math.abs(Date.now() - page.savedAt) < 24 * HOUR)) return;
  try {
    const captured = await fetchPage(kit, url, { credentials: 'omit' });
    const source = {
      store: commons,
      generation: commons.generation,
      user: 'anyone',
      credentials: 'omit',
    } as const;
    const failure = await storePage(kit, url, captured, await describe(kit, client, url, captured), source);
    if (failure) throw new Error(failure);
    await commons.remove(pages.filter(({ href }) => href !== url).map(({ id }) => id));
  } catch (error) {
    failedUrl = url;
    const message = `fallback-url ${url} could not be saved without credentials: ${causeOf(error)}.`;
    kit.channel.tell(client, 'problem', { attribute: 'fallback-url', url, message });
  }
}
