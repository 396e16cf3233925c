import { outcomeOf } from '../core/outcome.js';
import { SECOND, within } from '../core/time.js';
import { builtInFallback } from './built-in-fallback.js';
import { listPages } from './find-copy.js';
import type { Kit } from './kit.js';
import type { Trail } from './submissions/trails.js';
import type { Tab } from './tab.js';

/** The page for when nothing else can be shown. It answers 503, so that nothing takes it for the real one. */
export async function fallbackPage(kit: Kit, tab: Tab, url: string, trail?: Trail): Promise<Response> {
  const { fallbackUrl } = kit.settings;
  const { user, signedOut = false } = kit.owner.record;
  tab.serve({ url, user: undefined, tenant: '', fallback: true });

  const outcome = trail && outcomeOf(trail.submission, { url, redirected: true, status: 0 });
  // Only the built-in page can warn of a session left open, say what came of a form, or vouch for the session cookie.
  const needsBuiltIn = signedOut || !!outcome || !(await kit.owner.sessionLasts());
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
    outcome,
  });
}
