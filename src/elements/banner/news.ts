import type { TextName } from '../../core/languages/en.js';
import type { Draft } from '../../page/drafts/draft.js';
import type { Item, SheetView } from '../../page/drafts/view.js';
import type { OfflineModeState } from '../../page/session/state.js';
import type { Attendant } from '../../page/session/attendant.js';

/** What the banner has to say. A change in any of it ends a dismissal. */
export interface News {
  headline: TextName | undefined;
  message: string | undefined;
  eta: number | undefined;
  /** What became of the person's changes, each thing once. */
  remarks: TextName[];
  /** Rises with each refusal or failure. */
  turn: number;
  drafts: SheetView[];
  elsewhere: Draft[];
  stopped: boolean;
}

function headlineOf(
  { phase, cause, readonly, savedAt }: OfflineModeState,
  back: Attendant['back'],
): TextName | undefined {
  if (phase !== 'normal' && !readonly) return 'insisting';
  if (phase === 'incident') return cause === 'offline' ? 'offline' : 'down';
  if (phase === 'recovering') return phase;
  if (back) return back === 'stale' ? 'back' : back;
  return savedAt === undefined ? undefined : 'unreachable';
}

const has = ({ items, offered }: SheetView, state: Item['state']): boolean =>
  !offered && items.some((item) => item.state === state);

/** Whether a remark holds for a draft. */
const OF_DRAFT = {
  unconfirmed: (view) => view.unconfirmed,
  unsent: ({ unconfirmed, sheet }) => !unconfirmed && sheet.returned && sheet.draft.lasting,
  restored: ({ restored }) => restored === 'seen',
  unseen: ({ restored }) => restored === 'unseen',
  offered: (view) => (view.offered && view.hasForm) || has(view, 'free'),
  conflict: (view) => has(view, 'conflict'),
  leftovers: (view) => has(view, 'no place') || (view.offered && !view.hasForm),
  unkept: ({ unkept }) => unkept,
} satisfies Partial<Record<TextName, (view: SheetView) => unknown>>;

/** Tells a draft from the others on its page. */
export const nameOf = ({ sheet: { draft } }: SheetView): string =>
  [...draft.entries, ...draft.aside].find(({ label }) => label)?.label ?? '';

/** The names of the drafts that a remark is about, unless that is all of them. */
export function subjectsOf(remark: TextName, drafts: SheetView[]): string {
  const about = remark in OF_DRAFT ? drafts.filter(OF_DRAFT[remark as keyof typeof OF_DRAFT]) : [];
  return about.length < drafts.length ? about.map(nameOf).filter(Boolean).join(', ') : '';
}

function remarksOf({ writing, snapshot }: Attendant): TextName[] {
  const {
    submissions: { notices },
    returns,
    interrupted,
  } = writing;
  const { views, elsewhere } = returns;
  const any = (remark: keyof typeof OF_DRAFT): boolean => views.some(OF_DRAFT[remark]);
  const blocked = notices.has('not sent');
  const remarks: Partial<Record<TextName, boolean>> = {
    signedIn: snapshot.stillSignedIn,
    blocked,
    unconfirmed:
      notices.has('unconfirmed') ||
      any('unconfirmed') ||
      elsewhere.some(({ status }) => status === 'unconfirmed'),
    arrived: notices.has('arrived'),
    confirmed: returns.wentThrough,
    interrupted,
    unsent: !blocked && (any('unsent') || elsewhere.some(({ status }) => status === 'unsent')),
    restored: any('restored'),
    unseen: any('unseen'),
    offered: any('offered'),
    conflict: any('conflict'),
    leftovers: any('leftovers'),
    unkept: any('unkept'),
  };
  return (Object.keys(remarks) as TextName[]).filter((name) => remarks[name]);
}

export const newsOf = (state: OfflineModeState, session: Attendant | undefined): News => ({
  headline: headlineOf(state, session?.back),
  message: state.message,
  eta: state.eta,
  remarks: session ? remarksOf(session) : [],
  turn: session?.writing.submissions.notices.count ?? 0,
  drafts: session?.writing.returns.views ?? [],
  elsewhere: session?.writing.returns.elsewhere ?? [],
  stopped: !!session?.stoppedSockets.size && state.phase === 'normal',
});

/** The news in short, and empty if there is none. */
export function digestOf({ drafts, elsewhere, turn, ...rest }: News): string {
  const any = rest.headline ?? (rest.stopped || rest.remarks.length + drafts.length + elsewhere.length);
  return any ? JSON.stringify([rest, turn, drafts.map(({ items }) => items.length), elsewhere.length]) : '';
}

/** It tells of something that is over, and asks for no choice. */
export const isRemark = ({ headline, remarks, drafts, stopped }: News): boolean =>
  (!headline || headline === 'writable') &&
  !remarks.includes('signedIn') &&
  !stopped &&
  drafts.every(({ items }) => items.every(({ state }) => state === 'again'));

export const isGood = ({ headline, remarks }: News): boolean =>
  (headline ? /back|recovering|writable/.test(headline) : remarks.includes('confirmed')) &&
  !remarks.some((remark) => /unconfirmed|conflict|unkept|signedIn/.test(remark));
