import type { StatusCheck } from './checks.js';
import type { Incident } from './incident.js';
import type { Credential, Outcome, Submission } from './outcome.js';
import type { Problem } from './problem.js';
import type { Settings } from './settings.js';
import type { Translation } from './texts/translations.js';
import { MINUTE } from './time.js';

// Pages and workers of different releases meet, so each side must do without any optional field.

export const PROVIDER_TAG = 'offline-mode-provider';
/** The worker writes this into a copy's provider tag, so a copy knows that it is one without asking. */
export const SAVED_AT_ATTRIBUTE = 'data-saved-at';
/** Marks the copy of a whole page that answers a link. Only the page knows where its framework will put it. */
export const WHOLE_PAGE_HEADER = 'x-offline-mode-page';
/** Marks the worker's own answer to a link that has no copy, where only the page can load it in full. */
export const LOAD_HEADER = 'x-offline-mode-load';
/** Marks the worker's own answer to a write that it did not send. */
export const REFUSED_HEADER = 'x-offline-mode-refused';
export const SESSION_COOKIE = 'offline-mode-session';
/** For how long the person may go past an incident once they have insisted. */
export const INSISTENCE = MINUTE;

/** For `preload-links`: from one page, for one tenant, and as many again one level further. */
export const MOST_LINKS = 500;

/** Whose a document is, by its own markup. */
export interface Identity {
  /** Empty for a signed-out visitor; absent when the page has neither `user` nor `user-selector`. */
  user: string | undefined;
  /** False when `user-selector` matched nothing. */
  savable: boolean;
  tenant: string;
}

export interface Asset {
  url: string;
  /** What the page uses it as, where that is known. */
  as?: 'style' | 'script' | 'module' | 'image' | 'frame' | undefined;
  /** A lazy image that the live page has not asked for, so the HTTP cache may hold someone else's. */
  unloaded?: boolean;
  /** Its `initiatorType`, if the page's timeline is all that tells of it. */
  by?: string;
}

/** How a framework has brought what an address stands for, while the provider has stayed. */
export interface Visit {
  from: 'markup' | 'data';
  /** A write has been redirected there, so the worker has not seen it. */
  afterForm: boolean;
  /** Whom that write's answer names, where it is markup. */
  named?: string | undefined;
  /** It has brought only some of the data, and the rest is as old as the provider. */
  merged?: boolean | undefined;
}

/** The provider as the server wrote it. */
export interface Renewal extends Identity {
  attributes?: Record<string, string> | undefined;
}

export interface Description extends Renewal {
  title: string;
  assets: Asset[];
  /** The URLs of each image that comes in several sizes. */
  sizes?: string[][] | undefined;
}

/** A page as it is on screen. */
export interface View extends Description {
  /** The address that it was announced under. */
  url?: string;
  visit?: Visit | undefined;
}

/** A page's bytes, for a page to read. */
export interface Markup {
  bytes: ArrayBuffer;
  charset: string | undefined;
  url: string;
}

export interface FoundLinks {
  urls: string[];
  selector: string;
}

/** What a page says when it starts, and whenever its provider is replaced or changed. */
export interface Announcement extends Identity {
  url: string;
  settings: Settings;
  language: string;
  copy: boolean;
  disabled: boolean;
  /** This page has just registered the worker, or found it dormant and the kill switch lifted. */
  registered?: boolean | undefined;
  /** The status check that the page made before it registered the worker. */
  statusCheck?: StatusCheck | undefined;
  /**
   * `load` and `swap` (by a framework) bring new markup. `history` is a load by Back, which may be old.
   * `change` is an edited attribute, and `repeat` says nothing new.
   */
  arrival: 'load' | 'swap' | 'history' | 'change' | 'repeat';
  /** With `repeat`: a swap has brought another address, and left the provider as it was. */
  moved?: boolean | undefined;
  /** The document's HTTP status, in browsers that tell. */
  status: number | undefined;
  /** For telling whether it is a sign-in page that answers a form. */
  asks?: Credential | undefined;
  /** The browser had fetched it ahead, by speculation rules. */
  prefetched?: boolean | undefined;
  window: 'tab' | 'popup' | 'frame';
  controlled: boolean;
  session?: string | undefined;
}

/** All that a page needs to know of the worker's state. */
export interface Snapshot {
  incident: Incident;
  /** When the worker next wants a wake-up from a visible page. */
  wakeAt: number;
  /** The same for a hidden page, which asks for no status. */
  hiddenWakeAt?: number | undefined;
  /** Whose the page is. A template does not say so itself. */
  user?: string | undefined;
  preloadedAt?: number | undefined;
  problem?: Problem | undefined;
  /** The kit is switched off, altogether or for this page's tenant. */
  disabled?: boolean | undefined;
  /** False when the worker has no record of this page, which then announces itself again. */
  known?: boolean;
  /** The age of the oldest saved data that this page was given. */
  dataSavedAt?: number | undefined;
  /** The page names a user whose copies have been wiped. */
  orphaned?: boolean;
  /** The session may have changed. */
  withheld?: boolean | undefined;
  /** What became of the latest submissions, by id. */
  outcomes?: Record<string, Outcome | undefined> | undefined;
  /** The submission to which this document is the answer. */
  answers?: string | undefined;
  /** Counts what no provider may be there to see: views that ended on an error or the fallback page, and sign-ins. */
  setbacks?: number | undefined;
  /** Its user has gone, so it must take itself off the screen and load this. */
  leaveFor?: string | undefined;
  /** It names a user whose sign-out found no server. */
  stillSignedIn?: boolean | undefined;
  /** For the built-in fallback page, which has no texts of its own. */
  wording?: Wording | undefined;
  /** When the site's own texts were last read; 0 if it has none. */
  textsReadAt?: number | undefined;
  /** When the person last made a change, as far as the kit could see; 0 if never. */
  changedAt?: number | undefined;
  /** Changes whenever the copies that can be opened may have. */
  revision?: string | undefined;
  /** Pages drop the drafts that are older. */
  signedOutAt?: number | undefined;
}

export interface Wording {
  /** By the id of their element. */
  lines: Record<'heading' | 'message' | 'eta' | 'wait' | 'open', string>;
  /** The rest of the sentence that `wait` begins. */
  afterClock?: string;
  /** The language of each element, by its id. */
  spoken?: Record<'heading' | 'message' | 'eta' | 'timer' | 'open', { lang: string; dir: string }>;
  /** What `wait` counts down to. */
  deadline: number | undefined;
}

export interface Greeting {
  /** The kit is a guest in the site's worker. */
  imported?: boolean;
  /** It is switched off, or has not yet been told of the site. */
  dormant?: boolean | undefined;
}

export interface Retirement {
  scope: string;
  /** Pages then watch the status document, and come back when it allows. */
  byStatus: boolean;
}

export interface SavedPage {
  url: string;
  title: string;
  savedAt: number;
}

export interface SearchResult extends SavedPage {
  /** Plain text from around the words. It may be empty. */
  excerpt: string;
}

export interface Presence {
  visible: boolean;
  online: boolean;
}

/** A script's request that has ended with no status. The page itself may have aborted it. */
export interface Unanswered {
  url: string;
  startedAt: number;
  /** Firefox gives 0. */
  duration: number;
}

export interface ExpectedForm extends Submission {
  /** Its fields, spelled out. They prove whose a request is that has no referrer. */
  fields: string;
  /** Whether the worker may send it, as opposed to only watching it go. */
  passOn: boolean;
}

export interface SubmissionNews {
  id: string;
  /** Absent while it is on its way. */
  outcome?: Outcome | undefined;
  /** Where a redirect has led. */
  url?: string;
  /** A redirect has led out of the worker's sight, so no page of the site may follow in this tab. */
  away?: boolean;
  /** The worker has answered 204, so the form is still on screen. */
  stays?: boolean;
}

/** What pages ask of the worker. */
export interface WorkerCalls {
  /** Tells the kit's worker from another. Only an `active` one may read its state. */
  ping: (asked: { active: boolean }) => Greeting | undefined;
  announce: (announcement: Announcement) => void;
  leave: () => void;
  /** Resolves once the announced page is saved, or known not to be. Gives the server's provider, if that on screen is outdated. */
  save: (view: View) => Renewal | undefined;
  addAssets: (assets: Asset[]) => void;
  addLinks: (found: FoundLinks) => void;
  wake: (presence: Presence) => void;
  connectivity: (presence: Presence) => void;
  /** Prompts a status check. */
  suspect: () => void;
  /** Prompts a probe as well, unless it is about a request with no answer that the page has only aborted. */
  trouble: (request: Unanswered | undefined) => void;
  /** The person has clicked something in a detected incident. */
  act: () => void;
  /** The person will go past a detected incident, with this page's writes and the next page. */
  insist: () => void;
  check: () => void;
  refresh: () => void;
  /** The page has gathered a form's fields, as it does just before sending them. */
  expectForm: (form: ExpectedForm) => void;
  /** The person is signing out at a URL outside the scope. */
  signOut: () => void;
  /** Keeps the script's later part for an outage, from one of these URLs. */
  keepLater: (places: string[]) => void;
  /** Whether the browser holds a lasting draft. A page would need its later part to look. */
  hasDrafts: () => boolean;
  clear: () => void;
  retire: () => void;
  saved: () => SavedPage[];
  search: (words: string) => SearchResult[];
  /** For each URL, whether a link to it would end on the fallback page. */
  areUnsaved: (urls: string[]) => boolean[];
  /** What suits this `lang` value, best first. The page has English itself. */
  texts: (tag: string) => Translation[];
  /** The fallback page shows the session cookie to a worker that cannot read it. True if a copy now opens. */
  vouch: (proof: { cookies: string; url: string }) => boolean;
}

/** What the worker asks of pages, or tells them. */
export interface PageCalls {
  snapshot: (snapshot: Snapshot) => void;
  retired: (retirement: Retirement) => void;
  blocked: (write: { byScript: boolean; url?: string } | undefined) => void;
  /** The worker waits for the reply, so that the page can store its text before it is replaced. */
  submission: (news: SubmissionNews) => void;
  /** A script of this page has sent a write to this URL. Gives whether the person has just done something. */
  passed: (url: string) => boolean;
  /** What the person has just used, if that was a control marked `data-write`, or one that signs out. */
  intent: () => 'write' | 'sign-out' | undefined;
  /** Resolves to the status of a script's request that was under way at `since`. */
  untilAnswered: (request: { url: string; since: number }) => number | undefined;
  progress: (progress: { done: number; total: number }) => void;
  problem: (problem: Problem) => void;
  /** For the console. */
  advice: (message: string) => void;
  /** Workers have no HTML parser. */
  describe: (
    markup: Markup & { selector?: string | undefined },
  ) => Description & { links?: string[] | undefined };
  /** Writes what a framework has drawn at this URL into the markup of another page. */
  fill: (shell: Markup) => string | undefined;
  linksIn: (markup: Markup & { selector: string }) => string[];
}
