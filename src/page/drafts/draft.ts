import type { Outcome } from '../../core/outcome.js';
import type { Kind, Value } from '../controls/control.js';

/** What a person changed in one control. */
export interface Entry {
  address: string;
  label: string;
  kind: Exclude<Kind, 'private'>;
  /** Empty for a file or a secret. */
  value: Value;
  /** A choice, in the words that the person saw. */
  words?: string | undefined;
  /** What the server had there when the person began. Any of them means that it has not changed since. */
  bases: Value[];
  /** It was read-only then too, so a widget had filled it. */
  locked?: boolean | undefined;
}

/**
 * - `held`: typed where all seemed well. It lasts until the next healthy page.
 * - `handed over`: the same, but a script has sent it, and its answer could not be seen.
 * - `sending`: it has left, and has no outcome yet.
 * - `unsent`: it has met trouble, and has certainly not arrived.
 * - `unconfirmed`: it may have arrived.
 */
export type Status = 'held' | 'handed over' | 'sending' | 'unsent' | 'unconfirmed';

/** What a person changed in one form. */
export interface Draft {
  id: string;
  user: string | undefined;
  tenant?: string | undefined;
  /** The keys of the addresses that its page has had. The first can be opened. */
  urls: string[];
  title: string;
  form: string;
  status: Status;
  /** It has met trouble, so it outlives its tab if it has a user. */
  lasting?: boolean;
  /** Its form has led to another site, so it outlives its tab until the person is back. */
  away?: boolean;
  /** It is a search or a filter, which no outage makes worth keeping. */
  query?: boolean;
  /** Its latest sending, and whether the person has changed it since. */
  submission?: string | undefined;
  amended?: boolean;
  /** An earlier submission may have arrived, whatever comes of this one. */
  doubted?: boolean;
  /** The person has yet to hear its outcome. */
  untold?: boolean;
  editedAt: number;
  /** As the worker had them when it was written. */
  signedOutAt?: number | undefined;
  setbacks?: number | undefined;
  entries: Entry[];
  /** What is not in the form, and so was no part of any submission. */
  aside: Entry[];
  /** The addresses of the fields that a script had filled. */
  prefilled: string[];
}

/** A script's write may also end with an answer that is `unseen`, or that the script shows as `declined`. */
export type Verdict = Outcome | 'unseen' | 'declined';

/** What a draft's name starts with in the tab's storage. */
export const IN_TAB = 'form:';

/** The `form` of a draft that was written without the later part. It is offered to a form that has its fields. */
export const JOTTED = 'jotted';

export const isText = ({ value }: Entry): boolean => typeof value === 'string' && !!value;

/** A password alone is nothing to keep. */
export const isEmpty = ({ entries, aside }: Draft): boolean =>
  [...entries, ...aside].every(({ kind }) => kind === 'secret');

export const mayHaveArrived = ({ status }: Draft): boolean => status !== 'held' && status !== 'unsent';

const MOST_URLS = 10;

/** Its page has this address now. */
export function withUrl(draft: Draft, url: string): Draft {
  if (draft.urls.includes(url)) return draft;
  const [first = url, ...later] = draft.urls;
  // A search has made the new address, and typing it again at the old one would undo Back.
  return { ...draft, urls: draft.query ? [url] : [first, ...later.slice(2 - MOST_URLS), url] };
}

export function afterTrouble(draft: Draft): Draft {
  if (draft.query || draft.status === 'unsent' || draft.status === 'unconfirmed') return draft;
  const status = mayHaveArrived(draft) ? 'unconfirmed' : 'unsent';
  return { ...draft, status, lasting: true, untold: draft.status === 'sending' };
}

export function afterSending(draft: Draft, submission: string): Draft {
  return {
    ...draft,
    status: 'sending',
    query: false,
    submission,
    amended: false,
    doubted: mayHaveArrived(draft),
  };
}

/** Hearing the same verdict again changes nothing. */
export function afterVerdict(draft: Draft, verdict: Verdict): Draft {
  const unsent = draft.doubted ? 'unconfirmed' : 'unsent';
  const untold = !!draft.untold || draft.status === 'sending';
  switch (verdict) {
    case 'arrived': {
      // What arrived is not all of this.
      if (draft.amended) return { ...afterVerdict(draft, 'unseen'), untold: false };
      const aside = draft.aside.filter(isText);
      return {
        ...draft,
        status: 'unsent',
        submission: undefined,
        doubted: false,
        untold: false,
        entries: [],
        aside,
      };
    }
    case 'not sent':
      return { ...draft, status: unsent, lasting: true, untold };
    case 'unconfirmed':
      return { ...draft, status: verdict, lasting: true, untold };
    case 'unseen':
      return { ...draft, status: draft.lasting ? 'unconfirmed' : 'handed over' };
    case 'declined':
      return { ...draft, status: draft.lasting ? unsent : draft.doubted ? 'handed over' : 'held' };
  }
}
