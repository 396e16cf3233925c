import { matchesUrl } from './patterns.js';
import { isSignOut, type SignOutSettings } from './sign-out.js';

/** The names under which WordPress, Moodle, Magento, SMF, Rails, Laravel and others guard a link that changes something. */
const KEY = /(^|[^a-z]|wp)nonce|csrf|xsrf|^(sesskey|sesc|form_?(key|hash|token)|_token|authenticity_token)$/;
const VERB =
  /\b(delete|remove|trash|rollback|send|(un)?(watch|publish|block|lock)|approve|enable|disable)\b/i;

const isKey = (name: string): boolean => KEY.test(name.toLowerCase()) || name.includes('Nonce');

export const namesWrite = (text: string): boolean => VERB.test(text);

/** Whether a GET of this URL changes something, going by the proof that it carries. */
export function carriesWriteKey({ pathname, searchParams }: URL): boolean {
  // Joomla's key is the parameter's name.
  const isKeyed = ([name, value]: [string, string]): boolean =>
    (!!value && isKey(name)) || (value === '1' && /^[\da-f]{32}$/.test(name));
  // Some applications put a `token` on every link, so it counts only beside a verb.
  return (
    [...searchParams].some(isKeyed) ||
    (searchParams.has('token') && namesWrite(`${pathname} ${searchParams.get('action') ?? ''}`))
  );
}

/** Signing out stays possible, and `bypass` is never refused. */
export const isExempt = (url: URL, settings: SignOutSettings, method?: string): boolean =>
  isSignOut(url, settings, method) || matchesUrl(settings.bypass, url);
