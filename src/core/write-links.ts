import { matchesUrl } from './patterns.js';
import { isSignOut, type SignOutSettings } from './sign-out.js';

/** The names under which WordPress, Moodle, Magento, SMF, Rails, Laravel and others guard a link that changes something. */
const KEY = /nonce|csrf|xsrf|^(sesskey|sesc|form_?(key|hash|token)|_token|authenticity_token)$/i;
/** Some applications put a `token` on every link, so it counts only beside a verb. */
const VERB = /^(delete|remove|trash|rollback|(un)?(watch|publish|block|lock)|approve|enable|disable)$/i;

/** Whether a GET of this URL changes something, going by the proof that it carries. */
export function carriesWriteKey(url: URL): boolean {
  const parameters = [...url.searchParams];
  // Joomla's key is the parameter's name.
  if (
    parameters.some(
      ([name, value]) => (value && KEY.test(name)) || (value === '1' && /^[\da-f]{32}$/.test(name)),
    )
  )
    return true;
  const words = [...url.pathname.split('/'), url.searchParams.get('action') ?? ''];
  return url.searchParams.has('token') && words.some((word) => VERB.test(word));
}

/** Signing out stays possible, and `bypass` is never refused. */
export const isExempt = (url: URL, settings: SignOutSettings, method?: string): boolean =>
  isSignOut(url, settings, method) || matchesUrl(settings.bypass, url);
