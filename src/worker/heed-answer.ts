import type { Kit } from './kit.js';
import { isDenied, redirectsByScript } from './response-kinds.js';

/** Learns from an answer: a denial drops that URL's copies, and a new redirect or 401 withholds them all. */
export async function heedAnswer(kit: Kit, url: string, response: Response, askedAt: number): Promise<void> {
  const { status, redirected, type, headers } = response;
  const denied = isDenied(response);
  const sentOn = redirected || type === 'opaqueredirect' || redirectsByScript(headers);
  const sessionChanged = status === 401 || sentOn;
  if (!denied && !sessionChanged) return;
  const records = await kit.copies.recordsOf(kit.keyOf(url));
  // Assets redirect to storage hosts in the ordinary course of things.
  if (sessionChanged && records.some(({ kind }) => kind !== 'asset' || denied)) kit.owner.doubt(askedAt);
  if (denied) await kit.copies.remove(records.map(({ id }) => id));
}
