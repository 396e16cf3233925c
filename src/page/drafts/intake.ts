import { SECOND, within } from '../../core/time.js';
import type { Claims } from './claims.js';
import type { Draft } from './draft.js';
import { fateOf, updated, type Arrival, type Fate } from './fate.js';
import type { DraftStore } from './store.js';

/** Takes the draft, and with it the claim. */
type Adopt = (draft: Draft, fate: 'mention' | 'offer' | 'put back') => void;

/** The page before this one has let go of its drafts by then. One that another tab has comes when that closes. */
const CLAIM_PATIENCE = SECOND / 4;

/** Gives each stored draft its fate on a page that has arrived. */
export async function takeIn(
  drafts: Draft[],
  arrival: () => Arrival,
  { store, claims, adopt }: { store: DraftStore; claims: Claims; adopt: Adopt },
): Promise<void> {
  const review = (draft: Draft): [Draft, Fate] => {
    const now = arrival();
    const next = updated(draft, now);
    return [next, fateOf(next, now)];
  };
  async function claim(id: string): Promise<void> {
    if (!(await claims.take(id))) return;
    const found = await store.get(id);
    if (!claims.has(id)) return;
    const [draft, fate] = found ? review(found) : [];
    if (draft && fate && fate !== 'end' && fate !== 'wait') return adopt(draft, fate);
    await (draft && fate === 'wait' ? store.save(draft) : store.remove(id));
    claims.release(id);
  }
  // One at a time, so that the newest draft of a form is the one that goes into it.
  for (const stored of drafts) {
    const [draft, fate] = review(stored);
    if (fate !== 'end' && draft.away !== stored.away) await store.save(draft);
    if (fate === 'end') await store.remove(draft.id);
    else if (
      fate !== 'wait' ||
      draft.status !== stored.status ||
      draft.entries.length !== stored.entries.length
    )
      await ((await claims.isFree(draft.id)) ? claim(draft.id) : within(CLAIM_PATIENCE, claim(draft.id)));
  }
}
