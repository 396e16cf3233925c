import { causeOf } from '../core/problem.js';
import { HOUR } from '../core/time.js';
import type { Kit } from './kit.js';
import { describe, fetchPage, storePage } from './store-page.js';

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
