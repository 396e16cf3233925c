import { resolveUrl } from './url-key.js';

/** What became of a form. */
export type Outcome = 'not sent' | 'unconfirmed' | 'arrived';

/** One sending of one form. */
export interface Submission {
  id: string;
  /** Where it goes. */
  url: string;
  /** The address of its page. */
  from: string;
  user: string | undefined;
  /** It carries a password, so it may itself have ended the session. */
  password: boolean;
}

/** What came back, after any redirects. */
export interface Answer {
  url: string;
  redirected: boolean;
  /** 0 if nothing came. Absent where the browser does not tell. */
  status: number | undefined;
  /** Whom the page names: empty for nobody, and absent if it does not say. */
  user?: string | undefined;
  asks?: Credential | undefined;
}

/** What a page's forms ask for. An account alone may be the first step of signing in, or a newsletter. */
export type Credential = 'password' | 'account';

const SIGN_IN_PATH = /(^|[/_.-])(o?auth2?|omniauth|sso|saml2?|oidc|openid|(log|sign)[-_]?(in|on))($|[/_.-])/i;
const SIGN_IN_PAGE =
  /(\/(wp-)?(log|sign)[-_]?(in|on)(\.\w+)?|\/sessions?\/new|\/sudo|\/confirm[-_]password)\/?$/i;
const ERROR_PAGE = /^(\/\w+)?\/(error|access[-_]?denied)(\.\w+|\/)?$/i;
const OUTAGE_PAGE = /(maintenance|unavailable|^\/50[0-4x]|50[0-4x]\.\w+)(\.\w+|\/)?$/i;
const RETURN_PARAMETER = /next|return|redirect|back|continue|dest|came_from/i;

export const isSignInPath = ({ pathname }: URL): boolean => SIGN_IN_PATH.test(pathname);

/** By its address. A wiki's page about maintenance names its user, and this does not. */
export const isOutagePage = (url: string): boolean => OUTAGE_PAGE.test(new URL(url).pathname);

export function credentialIn(markup: string): Credential | undefined {
  const inputs = (markup.match(/<input\b[^<>]*/gi) ?? []).filter((tag) => !/type=["']?hidden/i.test(tag));
  if (inputs.some((tag) => /type=["']?password/i.test(tag))) return 'password';
  return inputs.some((tag) => /name=["']?[\w[\]-]{0,40}?(user|login|mail|account)/i.test(tag))
    ? 'account'
    : undefined;
}

/** Whether an address promises to come back to the form, as that of a sign-in page does. */
function leadsBack({ searchParams }: URL, { url, from }: Submission): boolean {
  const paths = [url, from].map((href) => new URL(href).pathname);
  return [...searchParams].some(
    ([name, value]) =>
      !!value && RETURN_PARAMETER.test(name) && paths.includes(resolveUrl(value, from)?.pathname ?? ''),
  );
}

/** Whether the answer is a sign-in page. An address can make it `likely`, and that is no proof either way. */
function signsOfSignIn(submission: Submission, answer: Answer): 'certain' | 'likely' | undefined {
  const { url, redirected, status = 200, user, asks } = answer;
  const address = new URL(url);
  const byName = redirected && SIGN_IN_PAGE.test(address.pathname);
  const byPath = byName || (redirected && isSignInPath(address));
  const byReturn = redirected && leadsBack(address, submission);
  // A visitor has no session to lose, and is sent to sign in after registering too.
  if (!submission.user) return !user && byReturn && (byPath || asks) ? 'certain' : undefined;
  if (user) return byName && asks === 'password' ? 'certain' : undefined;
  const hints = [byPath, byReturn, asks, user === '', user === '' && status >= 400].filter(Boolean);
  if (byName || asks === 'password' || hints.length > 1) return 'certain';
  return byPath || byReturn ? 'likely' : undefined;
}

/** Only an answer that shows it gives `arrived`, because that ends the text. One that shows nothing gives none. */
export function outcomeOf(submission: Submission, answer: Answer): Outcome | undefined {
  const { url, redirected, status, user, asks } = answer;
  const failed = status === 0 || (status ?? 0) >= 500;
  if (status === 401) return 'not sent';
  if (!redirected && failed) return 'unconfirmed';
  const signIn = signsOfSignIn(submission, answer);
  if (signIn) return signIn === 'certain' && !submission.password ? 'not sent' : 'unconfirmed';
  if (!redirected && status === undefined) return undefined;
  if (redirected && (ERROR_PAGE.test(new URL(url).pathname) || (!user && isOutagePage(url))))
    return 'unconfirmed';
  // The redirect was the answer. Only the page that it led to has failed.
  if (failed) return 'arrived';
  const stranger = !!submission.user && user !== submission.user && (user !== undefined || !!asks);
  return stranger || (status ?? 0) >= 400 ? 'unconfirmed' : 'arrived';
}

/** Whether a navigation is the last step of signing in, which carries a code or is a form, or comes straight after it. */
export const endsSignIn = ({
  url,
  method,
  referrer,
}: Pick<Request, 'url' | 'method' | 'referrer'>): boolean =>
  ((method !== 'GET' || url.includes('?')) && isSignInPath(new URL(url))) ||
  (!!referrer && isSignInPath(new URL(referrer)));

/** A form's fields as one text, the same in the page that gathers them and in the worker that reads the request. */
export const spell = (fields: FormData): string =>
  JSON.stringify([...fields].filter(([, value]) => typeof value === 'string')).replace(/(\\r)?\\n|\\r/g, ' ');
