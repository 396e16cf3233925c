import { checksum } from '../../core/checksum.js';
import { NORMAL } from '../../core/incident.js';
import type { Snapshot } from '../../core/protocol.js';
import * as copies from '../copies/copies.js';
import { channel } from '../documents/channel.js';
import { UNTOLD, type Shown } from '../documents/document-state.js';
import * as documents from '../documents/documents.js';
import { wordingOf } from '../fallback/wording.js';
import { isDown, monitor } from '../incidents/incidents.js';
import * as owner from '../owner/owner.js';
import { NO_OWNER, type Ownership } from '../owner/ownership.js';
import * as preloader from '../preload/preloader.js';
import * as inquiry from '../session/inquiry.js';
import * as plans from '../site/plans.js';
import * as site from '../site/site.js';
import { textsProblem, textsReadAt, translationsFor } from '../site/texts.js';
import { changedAt } from '../submissions/last-change.js';
import * as outcomes from '../submissions/outcomes.js';
import { trailTo } from '../submissions/trails.js';

/**
 * What becomes of an open page whose user has gone. What the kit put on screen goes, and after a sign-out
 * that found no server, so does the rest. State that was only lost takes nothing away.
 */
export function evictionOf(
  shown: Shown,
  now: Ownership,
  down: boolean,
): 'to the notice' | 'anew' | undefined {
  if (!shown.user || shown.user === now.user || now.epoch === NO_OWNER.epoch) return undefined;
  if (now.leftOpen !== undefined && down) return 'to the notice';
  return shown.kind === 'copy' || shown.dataSavedAt ? 'anew' : undefined;
}

/** The state, as it concerns one page. */
function snapshotFor(id: string): Snapshot {
  const { user, epoch, withheld, signedOutAt } = owner.state;
  const document = documents.get(id);
  if (!isDown()) document?.note({ is: 'outage over' });
  const shown = document?.shown;
  if (shown && !plans.looksAfter(shown))
    return { incident: NORMAL, wakeAt: Infinity, disabled: true, signedOutAt };
  const eviction = shown && evictionOf(shown, owner.state, isDown());
  const url = shown?.url === UNTOLD.url ? undefined : shown?.url;
  return {
    incident: monitor.incident,
    wakeAt: Math.min(monitor.wakeAt, preloader.wakeAt(true), inquiry.wakeAt()),
    hiddenWakeAt: Math.min(monitor.hiddenWakeAt, preloader.wakeAt(false), inquiry.wakeAt()),
    user: shown?.user === UNTOLD.user ? undefined : shown?.user,
    preloadedAt: shown && owner.is(shown.user) ? plans.progressOf(shown.tenant).preloadedAt : undefined,
    problem: monitor.record.problem ?? textsProblem(),
    textsReadAt: textsReadAt(),
    known: !!url,
    dataSavedAt: shown?.dataSavedAt,
    orphaned: !!shown?.user && shown.user !== user,
    leaveFor: eviction && (eviction === 'anew' ? url : site.signedOutUrl()),
    stillSignedIn: shown?.stillSignedIn && shown.user === user,
    withheld,
    signedOutAt,
    outcomes: outcomes.byId(),
    answers: trailTo(id)?.submission.id,
    setbacks: outcomes.setbacks,
    changedAt: changedAt(),
    revision: [checksum(epoch), withheld, copies.store.revision].join(),
    wording:
      shown?.kind === 'fallback'
        ? wordingOf(monitor.incident, site.language, translationsFor(site.language))
        : undefined,
  };
}

export function inform(client: Client): void {
  if (!site.retirement) channel.tell(client, 'snapshot', snapshotFor(client.id));
}

export async function publish(): Promise<void> {
  for (const [client] of await documents.present()) inform(client);
}
