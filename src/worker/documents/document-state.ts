import type { Announcement } from '../../core/protocol.js';
import { withoutFragment } from '../../core/url-key.js';
import { forbidsHttpCache, isShared } from '../platform/responses.js';

/** A document with a provider. It is stored, so that a restarted worker routes its requests as before. */
export interface Shown {
  /** `fallback` is the site's own fallback page, whose assets belong to nobody. */
  kind: 'live' | 'copy' | 'fallback';
  url: string;
  user: string | undefined;
  tenant: string;
  /** The age of the oldest saved data that it was given. */
  dataSavedAt?: number | undefined;
  /** The key of its copy, which later assets are added to. */
  savedAs?: string | undefined;
  /** The key of its latest copy, by choice one with no query. A page that is drawn from data is written into that. */
  shell?: string | undefined;
  /** Since the server last named its user, it has sent something that may have changed them, or only might. */
  hasWritten?: true | 'by script' | undefined;
  /** How its markup arrived, if that is new and so may be saved. A `part` came without a provider. */
  unsaved?: Announcement['arrival'] | 'part' | undefined;
  /** It names the user whose sign-out found no server. */
  stillSignedIn?: boolean | undefined;
  /** It is a frame without the provider, known only through the page that shows it. */
  silent?: boolean | undefined;
}

/** Stand in storage for an address and a name that must not be there. No attribute can hold this name. */
export const UNTOLD = { url: 'about:blank', user: '\0' };

/** Only the owner's pages are stored by name, since a tab may close with no worker there to forget it. */
export const storable = (shown: Shown, owner: string | undefined): Shown =>
  !shown.user || shown.user === owner
    ? shown
    : { ...shown, ...UNTOLD, tenant: '', savedAs: undefined, shell: undefined };

/** What the worker saw of a response that brings markup. */
export interface Seen {
  url: string;
  /** Where the redirects of a script's request have led. */
  landedAt?: string;
  /** 0 for a redirect. */
  status: number;
  /** The HTTP cache may not keep it, so even Back gets it from the server. */
  noStore: boolean;
  /** A CDN or a proxy gave it from its cache. */
  shared: boolean;
  /** It is for a frame. */
  framed?: boolean;
}

export const seenIn = (response: Pick<Response, 'status' | 'headers' | 'url'>, url: string): Seen => ({
  url,
  landedAt: response.url,
  status: response.status,
  noStore: forbidsHttpCache(response.headers),
  shared: isShared(response.headers),
});

export interface DocumentState {
  /** `loading` has yet to speak, and `foreign` is known to have no provider. */
  content: { kind: 'loading' | 'foreign' } | Shown;
  /** When it last asked for markup or wrote. Absent if this worker saw neither. */
  askedAt?: number | undefined;
  /** The answer to its navigation, if that came through the worker. */
  answer?: Seen | undefined;
  /** The answer to a write is no page to ask for again. */
  byWrite?: boolean | undefined;
  /** Its navigation has been redirected. */
  redirected?: boolean | undefined;
  /** What it first asked for, if that was a page whose redirect the worker saw. */
  redirectedFrom?: string | undefined;
  /** The person has chosen to wait for it, however long that takes. */
  insisted?: boolean | undefined;
  /** The last markup that it fetched, unless it has written since. */
  swap?: Seen | undefined;
  /** A framework was handed a copy, whose assets load before it can announce itself. */
  expectsCopy?: boolean | undefined;
}

export type DocumentEvent =
  | { is: 'answered'; seen: Seen }
  | { is: 'served'; shown: Shown }
  | { is: 'fetched markup'; at: number; seen: Seen }
  | { is: 'fetched copy' }
  | { is: 'wrote'; at: number; byFramework?: boolean }
  | { is: 'named' }
  | { is: 'announced'; page: Announcement; current: boolean; stillSignedIn: boolean }
  | { is: 'insisted' }
  | { is: 'foreign' }
  | { is: 'given data'; savedAt: number }
  | { is: 'outage over' }
  | { is: 'saving' }
  | { is: 'saved'; href: string; key: string };

export const shownBy = ({ content }: DocumentState): Shown | undefined =>
  'url' in content ? content : undefined;

/** A navigation keeps its id through a redirect within the origin, so `earlier` may be its last hop. */
export function navigating(
  earlier: DocumentState | undefined,
  askedAt?: number,
  byWrite?: boolean,
): DocumentState {
  const redirectedFrom =
    earlier?.answer?.status === 0 ? (earlier.redirectedFrom ?? earlier.answer.url) : undefined;
  return {
    content: { kind: 'loading' },
    askedAt,
    byWrite,
    redirected: !!earlier,
    redirectedFrom,
    insisted: earlier?.insisted,
  };
}

/** The address that has redirected to this one. The last markup that a document fetched may be for any other. */
export const redirectOf = ({ redirectedFrom, swap }: DocumentState, href: string): string | undefined =>
  swap?.landedAt === withoutFragment(href) && swap.landedAt !== withoutFragment(swap.url)
    ? swap.url
    : redirectedFrom;

/** The response that brought what a page has just announced. */
export const seenFor = (state: DocumentState, { arrival }: Announcement): Seen | undefined =>
  arrival === 'swap' ? state.swap : arrival === 'change' ? undefined : state.answer;

/**
 * Whether the server has just rendered a page, and so it shows who is signed in now. `undefined` if it
 * may be a proxy's error page with the tag put in, and this browser does not say.
 */
export function isCurrent(
  state: DocumentState,
  page: Announcement,
  formStatus?: number,
): boolean | undefined {
  const { copy, arrival, savable } = page;
  if (copy || arrival === 'repeat') return false;
  if (arrival === 'change') return true;
  const seen = seenFor(state, page);
  if (arrival === 'history' && !seen?.noStore) return false;
  const status = seen?.status ?? (arrival === 'swap' ? undefined : (formStatus ?? page.status));
  return status ? status < 400 : savable || undefined;
}

function unsavedAfter(earlier: Shown | undefined, page: Announcement, current: boolean): Shown['unsaved'] {
  const { arrival, savable, user, moved } = page;
  if (arrival !== 'change' && arrival !== 'repeat') return current && savable ? arrival : undefined;
  if (moved) return 'part';
  return user === earlier?.user ? earlier?.unsaved : undefined;
}

function announced(earlier: Shown | undefined, page: Announcement, current: boolean): Shown {
  const { url, user, tenant, copy, arrival, moved } = page;
  // The worker knows better than the markup whose copy it served, but not whose Back took from a framework's memory.
  const served = copy && !(user && arrival === 'repeat' && url !== earlier?.url) ? earlier : undefined;
  return {
    ...(arrival !== 'swap' && earlier?.url === url && earlier),
    ...(moved && {
      dataSavedAt: earlier?.dataSavedAt,
      shell: earlier?.shell,
      hasWritten: earlier?.hasWritten,
    }),
    kind: !copy ? 'live' : earlier?.kind === 'fallback' ? 'fallback' : 'copy',
    url,
    user: served ? served.user : user,
    // A template names none, and is for the tenant that it was served to.
    tenant: tenant || (served?.tenant ?? ''),
    unsaved: unsavedAfter(earlier, page, current),
    silent: undefined,
  };
}

export function documentAfter(state: DocumentState, event: DocumentEvent): DocumentState {
  const shown = shownBy(state);
  const showing = (changes: Partial<Shown>): DocumentState =>
    shown ? { ...state, content: { ...shown, ...changes } } : state;
  switch (event.is) {
    case 'answered':
      return { ...state, answer: event.seen };
    case 'served':
      return { ...state, content: event.shown };
    case 'fetched markup':
      return { ...state, askedAt: event.at, swap: event.seen };
    case 'fetched copy':
      return { ...state, expectsCopy: true };
    case 'wrote': {
      // Any script may sign a visitor in, but a user's are mostly heartbeats.
      const hasWritten = !!event.byFramework || shown?.user === '' || (shown?.hasWritten ?? 'by script');
      const marked = hasWritten === shown?.hasWritten ? state : showing({ hasWritten });
      return { ...marked, askedAt: event.at, swap: undefined };
    }
    case 'named':
      return shown?.hasWritten ? showing({ hasWritten: undefined }) : state;
    case 'announced': {
      const { page, current, stillSignedIn } = event;
      const earlier = shown?.url === UNTOLD.url ? { ...shown, url: page.url } : shown;
      const content = { ...announced(earlier, page, current), ...(stillSignedIn && { stillSignedIn }) };
      const way = (page.arrival === 'swap' || page.moved) && {
        redirected: false,
        redirectedFrom: undefined,
        byWrite: false,
      };
      return { ...state, ...way, content, expectsCopy: false };
    }
    case 'insisted':
      return { ...state, insisted: true };
    case 'foreign':
      return { ...state, content: { kind: 'foreign' } };
    case 'given data':
      return event.savedAt < (shown?.dataSavedAt ?? Infinity)
        ? showing({ dataSavedAt: event.savedAt })
        : state;
    case 'outage over':
      return shown?.kind === 'live' && shown.dataSavedAt ? showing({ dataSavedAt: undefined }) : state;
    case 'saving':
      return showing({ unsaved: undefined });
    case 'saved': {
      const shell = (event.key.includes('?') ? shown?.shell : undefined) ?? event.key;
      return shown?.url === event.href ? showing({ savedAs: event.key, shell }) : state;
    }
  }
}
