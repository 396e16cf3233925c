import { checksum } from '../../core/checksum.js';
import type { Submission } from '../../core/outcome.js';
import { MINUTE, SECOND } from '../../core/time.js';

/** Whose copies the browser holds, and how far that can be trusted. Suspicion withholds, and only proof destroys. */
export interface Ownership {
  /** Empty for a signed-out visitor; absent when there are no copies. */
  user?: string | undefined;
  /** Names the owner's store. A wipe is a new epoch. Before 0.1.3 there was only the empty one. */
  epoch: string;
  /** The stores of earlier epochs may still be on disk. */
  wiping?: boolean | undefined;
  /** The cookie that the copies end with, and whether this browser's workers can always read it. */
  session?: string | undefined;
  sessionReadable?: boolean | undefined;
  /** The session may have changed, so nothing is served or saved until the server names the user again. */
  withheld?: boolean | undefined;
  /** What becomes a wipe, unless the server confirms the user. */
  suspicion?: 'sign-out' | 'nobody' | undefined;
  /** The sign-out may be none, so it takes the server's word to wipe. */
  doubtful?: boolean | undefined;
  /** The GET under suspicion, and those that the session has survived. These only look like signing out. */
  suspect?: string | undefined;
  harmless?: string[] | undefined;
  /** When to ask the server who is signed in, and when it was last asked. */
  askAt?: number | undefined;
  asked?: number[] | undefined;
  /** Someone may be signing in, and a question could change where that returns to. */
  signingInAt?: number | undefined;
  /** The same at another site, for as long as the person is away. */
  away?: boolean | undefined;
  signedOutAt?: number | undefined;
  /** A sign-out found no server. This is a checksum of the user's name, which must not outlast it. */
  leftOpen?: string | undefined;
  /** Who signed out last, and the tick of that. Their pages that were on the way then count for nothing. */
  left?: [checksum: string, at: number] | undefined;
  /** The URL and field names of the owner's form that ended on an error page. A live page ends it. */
  failedForm?: string | undefined;
  failedSubmission?: Submission | undefined;
  /** Ticks. What was requested before the one says nothing of the session, and before the other raises no doubt. */
  doubtedAt: number;
  confirmedAt: number;
}

/** Whom the server's reply names. `refused` is a redirect or a 401, and `silence` an outage. */
export type Finding = 'owner' | 'other' | 'nobody' | 'refused' | 'unclear' | 'silence';

export type Place = 'page' | 'sign-in' | 'elsewhere';

/** A freshly loaded page names its user, or with '', nobody. */
export interface Naming {
  is: 'page';
  at: number;
  user: string;
  session?: string | undefined;
  /** It is a sign-in page, and the server has sent the person there. */
  signIn?: boolean;
}

/** `at` is the tick of the request that it comes from. `pause` is how long to wait before asking. */
export type Evidence =
  | Naming
  | { is: 'sign'; at: number; pause?: number; signIn?: boolean }
  | {
      is: 'sign-out';
      at: number;
      pause: number;
      suspect?: string | undefined;
      doubtful?: boolean | undefined;
    }
  /** A redirect or a write has ended there, on a page that does not name the owner. */
  | { is: 'ending'; at: number; place: Place }
  | { is: 'reply'; at: number; found: Finding }
  | { is: 'cookie tried'; session: string; readable: boolean }
  | { is: 'form failed'; form: string | undefined; submission: Submission }
  | { is: 'asking' | 'back on the site' | 'owner gone' | 'cleared' | 'erased' };

export interface Moment {
  now: number;
  tick: number;
  /** A name that no store has had. */
  epoch: string;
}

/** Time for a script to move on to its next page, which settles a doubt for free and shows its flash message. */
export const USUAL_PAUSE = 500;
/**
 * For a request that has shown no end. A question beside it would be answered for the old user, and its
 * reply could bring the old session's cookie back.
 */
export const LONGEST_PAUSE = 10 * SECOND;
const MOST_HARMLESS = 50;
const QUESTIONS_A_MINUTE = 3;
const SIGN_IN_TIME = 10 * MINUTE;

export const NO_OWNER: Ownership = { epoch: 'none', doubtedAt: 0, confirmedAt: 0 };

/** What any release has stored. Its copies stay where they are, so this works in the middle of an outage. */
export function restored(given: Partial<Ownership> & { signedOut?: boolean }, { epoch }: Moment): Ownership {
  const { signedOut, ...stored } = given;
  const lacking = { epoch: stored.wiping ? epoch : '', ...(signedOut && { leftOpen: '' }) };
  return { ...lacking, ...stored, left: undefined, doubtedAt: 0, confirmedAt: 0 };
}

function wiped(state: Ownership, { epoch }: Moment): Ownership {
  const { signedOutAt, leftOpen, left, doubtedAt, confirmedAt } = state;
  return { epoch, wiping: true, signedOutAt, leftOpen, left, doubtedAt, confirmedAt };
}

const signedOut = (state: Ownership, moment: Moment): Ownership => ({
  ...wiped(state, moment),
  signedOutAt: moment.now,
  leftOpen: undefined,
  left: [checksum(state.user), moment.tick],
});

function confirmed(state: Ownership, at: number): Ownership {
  const settled = {
    suspicion: undefined,
    doubtful: undefined,
    suspect: undefined,
    askAt: undefined,
    signingInAt: undefined,
    away: undefined,
  };
  return { ...state, ...settled, withheld: false, confirmedAt: Math.max(state.confirmedAt, at) };
}

function withheld(state: Ownership, at: number): Ownership {
  const doubted = { ...state, doubtedAt: Math.max(state.doubtedAt, at) };
  return state.user !== undefined && state.confirmedAt < at ? { ...doubted, withheld: true } : doubted;
}

/** Plans a question, if there is one to ask. That about a sign-out has its own time. */
function asking(state: Ownership, { now }: Moment, pause: number): Ownership {
  const { user, suspicion, asked = [], signingInAt = -Infinity, away } = state;
  if (!user || !state.withheld || suspicion === 'sign-out') return state;
  if (away || Math.abs(now - signingInAt) < SIGN_IN_TIME) return { ...state, askAt: undefined };
  const allowedAt = Math.min(now, asked.at(-QUESTIONS_A_MINUTE) ?? -Infinity) + MINUTE;
  return { ...state, askAt: Math.max(now + pause, allowedAt) };
}

function afterPage(state: Ownership, page: Naming, moment: Moment): Ownership {
  const { at, user, session, signIn } = page;
  const claimed = (next: Ownership): Ownership => ({
    ...confirmed(next, at),
    ...{ user, session, failedForm: undefined, failedSubmission: undefined },
    sessionReadable: session === next.session && next.sessionReadable,
    // A page in a guest layout does not show that the session has ended.
    leftOpen: user || signIn ? undefined : next.leftOpen,
  });
  // A goodbye page may be rendered for the user who is leaving.
  if (state.suspicion === 'sign-out')
    return user && user === (state.user ?? user) ? state : claimed(signedOut(state, moment));
  const [leaver, leftAt = 0] = state.left ?? [];
  if (at < state.doubtedAt || (at < leftAt && leaver === checksum(user))) return state;
  if (user === state.user) return claimed(state);
  if (user || !state.user) return claimed({ ...wiped(state, moment), doubtedAt: at });
  if (at < state.confirmedAt) return state;
  const signingInAt = signIn ? moment.now : state.signingInAt;
  return asking({ ...withheld(state, at), suspicion: 'nobody', signingInAt, away: false }, moment, 0);
}

function afterEnding(state: Ownership, at: number, place: Place, moment: Moment): Ownership {
  if (!state.user) return place === 'sign-in' ? { ...state, leftOpen: undefined } : state;
  if (state.suspicion === 'sign-out' && place !== 'page') return signedOut(state, moment);
  if (at < state.confirmedAt) return state;
  const signingInAt = place === 'sign-in' ? moment.now : state.signingInAt;
  return asking({ ...withheld(state, at), signingInAt, away: place === 'elsewhere' }, moment, USUAL_PAUSE);
}

function afterReply(before: Ownership, at: number, found: Finding, moment: Moment): Ownership {
  const outdated = at < before.doubtedAt;
  const state = outdated ? before : { ...before, askAt: undefined };
  if (found === 'owner') {
    const harmless = state.suspect
      ? [...(state.harmless ?? []), state.suspect].slice(-MOST_HARMLESS)
      : state.harmless;
    return outdated ? state : { ...confirmed(state, at), harmless };
  }
  if (state.doubtful && (found === 'silence' || found === 'unclear'))
    return asking({ ...state, suspicion: undefined, doubtful: undefined }, moment, USUAL_PAUSE);
  if (state.suspicion === 'sign-out') {
    const leftOpen = state.leftOpen ?? checksum(state.user);
    return { ...signedOut(state, moment), leftOpen: found === 'silence' ? leftOpen : undefined };
  }
  if (at < state.confirmedAt || found === 'unclear') return state;
  if (found === 'silence') return asking(state, moment, MINUTE);
  if (found === 'other') return wiped(withheld(state, at), moment);
  // An expired session proves nothing about who comes next, and it is mostly the same person.
  return state.suspicion
    ? { ...wiped(state, moment), user: '' }
    : { ...withheld(state, at), signingInAt: moment.now };
}

export function ownership(state: Ownership, evidence: Evidence, moment: Moment): Ownership {
  switch (evidence.is) {
    case 'page':
      return afterPage(state, evidence, moment);
    case 'sign': {
      const leftOpen = evidence.signIn ? undefined : state.leftOpen;
      return asking({ ...withheld(state, evidence.at), leftOpen }, moment, evidence.pause ?? USUAL_PAUSE);
    }
    case 'sign-out': {
      const { at, pause, suspect, doubtful: isDoubtful = !!state.doubtful } = evidence;
      // A real one that is still open is not made doubtful by the next click.
      const doubtful = (isDoubtful && (state.doubtful ?? state.suspicion !== 'sign-out')) || undefined;
      return state.user === ''
        ? state
        : { ...withheld(state, at), suspicion: 'sign-out', doubtful, suspect, askAt: moment.now + pause };
    }
    case 'ending':
      return afterEnding(state, evidence.at, evidence.place, moment);
    case 'asking':
      return {
        ...state,
        // The reply settles this, unless the worker is stopped first.
        askAt: moment.now + (state.suspicion === 'sign-out' ? 0 : MINUTE),
        asked: [...(state.asked ?? []), moment.now].slice(-QUESTIONS_A_MINUTE),
      };
    case 'reply':
      return afterReply(state, evidence.at, evidence.found, moment);
    case 'back on the site':
      return state.away ? asking({ ...state, away: false }, moment, 0) : state;
    case 'cookie tried':
      return evidence.session === state.session ? { ...state, sessionReadable: evidence.readable } : state;
    case 'form failed':
      return state.withheld || state.user === undefined
        ? state
        : { ...state, failedForm: evidence.form, failedSubmission: evidence.submission };
    case 'owner gone':
      if (state.suspicion === 'sign-out') return signedOut(state, moment);
      return state.user === undefined ? state : wiped(state, moment);
    case 'cleared':
      return { ...state, epoch: moment.epoch, wiping: true };
    case 'erased':
      return { ...state, wiping: false };
  }
}
