import { matchesUrl } from './patterns.js';
import type { Settings } from './settings.js';

export type SignOutSettings = Pick<Settings, 'logout' | 'bypass'>;

/** Spelled without case, accents or separators. Not by `\p{M}`, whose tables would cost each start a millisecond. */
const fold = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|[_ +-]/g, '')
    .toLowerCase();

/** No `sign-off`, which is an approval. */
const WORDS = fold(
  'logout|logoff|signout|abmelden|abmeldung|ausloggen|déconnexion|(se)?déconnecter|cerrar-sesión|desconectar|salir|' +
    'sair|(terminar|encerrar)-sessão|esci|disconnetti|uitloggen|afmelden|logga?-ut|log-ud|kirjaudu-ulos|' +
    'wyloguj(-się)?|odhlásit|odhlášení|kijelentkezés|deconectare|çıkış|cikis|vyk?hod|выход|выйти|вийти|' +
    'завершение-сеанса|ログアウト|退出|登出|注销|로그아웃',
);
// Only the extensions of pages, for `logout.svg` is an icon. A wiki's special pages have a prefix.
const SIGN_OUT = new RegExp(
  `^([^:]+:)?(customer|user|do)?(${WORDS})(\\.(php|aspx?|ashx|jsp|cfm|cgi|do|action|html?|json))?$`,
);
const LONGEST_WORD = 200;
const ACTIONS = 'action|act|do|op|cmd|task|mode|route|r|page|handler|method|operationName';
export const ACTION_PARAMETER = new RegExp(`^_?(${ACTIONS})$`, 'i');
const ID = /^(\d+|current|(?=.*\d)[\w-]{8,})$/;
const PEOPLE = /^(users?|accounts?|members?|customers?|profiles?|u)$/i;

function isWord(text = ''): boolean {
  if (text.length > LONGEST_WORD) return false;
  const [decoded = ''] = new URLSearchParams(`_=${text}`).values();
  return SIGN_OUT.test(fold(decoded));
}

/** A path's last name, before any id, and whether that is done to a thing: `/equipment/12/sign-out`. */
function verbOf({ pathname }: URL): { verb: string; toThing: boolean } {
  const segments = pathname.split('/').filter(Boolean);
  const last = segments.at(-1) ?? '';
  if (ID.test(last) && !isWord(last)) segments.pop();
  const [verb = '', id = '', thing] = segments.reverse();
  // Nothing but a person is logged out, so `/clinics/7/logout` is a tenant's.
  return { verb, toThing: ID.test(id) && !!thing && !PEOPLE.test(thing) && !/^log[-_]?o/i.test(verb) };
}

/** Rails signs out by deleting the session. */
function deletesSession(method: unknown, url: URL): boolean {
  const { verb, toThing } = verbOf(url);
  return /^delete$/i.test(String(method)) && /^sessions?(\.json)?$/i.test(verb) && !toThing;
}

/** Whether a path has the word, though it may be about something else. */
export const hasSignOutWord = (url: URL): boolean => isWord(verbOf(url).verb);

/** What a JSON call asks to have done, at any depth, as a form's fields would say it. */
export const actionsInJson = (json: string): string[][] =>
  [
    ...json.matchAll(
      new RegExp(
        `"(?:${ACTIONS})"\\s*:\\s*"([^"]{1,80})"|\\bmutation\\b[^{"]{0,80}{(?:\\s|\\\\n){0,80}(\\w+)`,
        'g',
      ),
    ),
  ].map(([, action, mutation]) => ['action', action ?? mutation ?? '']);

/** Whether a query's or a form's fields ask to sign out. What someone types into a search box never does. */
export function fieldsSignOut(
  fields: Iterable<[string, unknown]>,
  url: URL,
  { bypass }: SignOutSettings,
): boolean {
  const asks = ([name, given]: [string, unknown]): boolean => {
    const value = String(given);
    if (name === '_method' && deletesSession(value, url)) return true;
    // A field that holds a time is a visitors' book.
    if (isWord(name)) return !/\d[:/.-]\d/.test(value);
    // Routers put a path there: `route=account/logout`, `task=user.logout`, `title=Special:UserLogout`.
    const routes =
      ACTION_PARAMETER.test(name) || (name === 'title' && /^\S+:\S+$/.test(value.slice(0, LONGEST_WORD)));
    return routes && isWord(value.split(/[./]/).pop());
  };
  return [...fields].some(asks) && !matchesUrl(bypass, url);
}

/** Whether a request to the site's own origin looks like signing out. */
export function isSignOut(url: URL, settings: SignOutSettings, method?: string): boolean {
  const { verb, toThing } = verbOf(url);
  const byPath =
    (isWord(verb) && !toThing) || deletesSession(method, url) || matchesUrl(settings.logout, url);
  return byPath ? !matchesUrl(settings.bypass, url) : fieldsSignOut(url.searchParams, url, settings);
}
