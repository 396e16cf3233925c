import { NORMAL } from '../../core/incident.js';
import type { Snapshot } from '../../core/protocol.js';
import type { Shown } from '../documents/document-state.js';
import type { Documents } from '../documents/documents.js';
import { signedOutUrl } from '../fallback/fallback.js';
import type { Incidents } from '../incidents/incidents.js';
import type { Owner } from '../owner/owner.js';
import { NO_OWNER, type Ownership } from '../owner/ownership.js';
import type { Plans } from '../preload/plans.js';
import type { Site } from '../site/site.js';
import type { Trails } from '../submissions/trails.js';

/**
 * What becomes of an open page whose user has gone. What the kit put on screen goes, and after a sign-out
 * that found no server, so does the rest. State that was only lost takes nothing away.
 */
export function evictionOf(
  { kind, user, dataSavedAt }: Shown,
  owner: Pick<Ownership, 'user' | 'epoch' | 'leftOpen'>,
  down: boolean,
): 'to the notice' | 'anew' | undefined {
  if (!user || user === owner.user || owner.epoch === NO_OWNER.epoch) return undefined;
  if (owner.leftOpen !== undefined && down) return 'to the notice';
  return kind === 'copy' || dataSavedAt ? 'anew' : undefined;
}

/** Tells pages the state, each as it concerns that page. */
export class Snapshots {
  constructor(
    private readonly site: Site,
    private readonly owner: Owner,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
    private readonly plans: Plans,
    private readonly trails: Trails,
    /** When anything besides the incident wants a wake-up. */
    private readonly wakeAt: (visible: boolean) => number,
  ) {}

  inform(client: Client): void {
    if (!this.site.retirement) this.documents.channel.tell(client, 'snapshot', this.#snapshotFor(client.id));
  }

  async publish(): Promise<void> {
    for (const [client] of await this.documents.present()) this.inform(client);
  }

  #snapshotFor(id: string): Snapshot {
    const { owner, plans, trails } = this;
    const { monitor, down } = this.incidents;
    const { withheld, signedOutAt } = owner.state;
    const document = this.documents.get(id);
    if (!down) document?.note({ is: 'outage over' });
    const shown = document?.shown;
    if (shown && !plans.looksAfter(shown))
      return { incident: NORMAL, wakeAt: Infinity, disabled: true, signedOutAt };
    const eviction = shown && evictionOf(shown, owner.state, down);
    return {
      incident: monitor.incident,
      wakeAt: Math.min(monitor.wakeAt, this.wakeAt(true)),
      hiddenWakeAt: Math.min(monitor.hiddenWakeAt, this.wakeAt(false)),
      user: shown?.user,
      preloadedAt: shown && owner.is(shown.user) ? plans.progressOf(shown.tenant).preloadedAt : undefined,
      problem: monitor.record.problem,
      known: !!shown,
      dataSavedAt: shown?.dataSavedAt,
      orphaned: !!shown?.user && shown.user !== owner.user,
      leaveFor: eviction && (eviction === 'anew' ? shown.url : signedOutUrl(this.site)),
      stillSignedIn: shown?.stillSignedIn && shown.user === owner.user,
      withheld,
      signedOutAt,
      outcomes: trails.outcomes.byId,
      answers: trails.to(id)?.submission.id,
      setbacks: trails.outcomes.setbacks,
    };
  }
}
