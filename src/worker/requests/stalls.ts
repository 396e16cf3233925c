import { within } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import * as copies from '../copies/copies.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import type { Reading } from '../platform/capture.js';
import { shownSoFar } from '../platform/markup.js';
import { worker } from '../platform/scope.js';
import { preferCopy } from './stand-ins.js';

/** A working server may send a page's head early and then think, but not for this many times the usual patience. */
const LONGEST_THOUGHT = 4;

/** Loads the copy in the place of a page whose body has stopped coming. */
export async function watchForStall(url: string, document: OpenDocument, reading: Reading): Promise<void> {
  const { patience } = incidents.monitor;
  const over = Promise.race([reading.whole.catch(String), document.announced]).then(() => true);
  const silence = (): number => (performance.now() - reading.lastPartAt) / patience;
  let judged;
  while (!(await within(patience / 4, over))) {
    if (silence() < 1) continue;
    const shown = shownSoFar(await new Blob(reading.parts).text());
    // Someone may be typing there.
    if (shown === 'fields' || !(await copies.findPage(url, owner.state.user))) return;
    await (judged ??= incidents.lookInto(url, 'silence'));
    if (silence() < (incidents.isDown() ? 1 : shown === 'nothing' ? LONGEST_THOUGHT : Infinity)) continue;
    const client = (await worker.clients.get(document.id)) as WindowClient | undefined;
    if (!client || document.shown) return;
    await preferCopy(url);
    return void client.navigate(withoutFragment(url)).catch(() => undefined);
  }
}
