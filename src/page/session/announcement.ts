import { credentialIn, type Credential } from '../../core/outcome.js';
import { causeOf, type Problem } from '../../core/problem.js';
import { SAVED_AT_ATTRIBUTE, type Announcement, type Identity } from '../../core/protocol.js';
import { navigationTiming } from '../platform/readiness.js';
import { isSelector } from '../platform/selectors.js';
import { identify } from '../saving/describe.js';
import { languageOf } from './language.js';
import { readSettings } from './read-settings.js';

export const savedAtOf = (provider: Element): number | undefined =>
  Number(provider.getAttribute(SAVED_AT_ATTRIBUTE)) || undefined;

/** Only a page that names nobody is worth a closer look. */
function credentialOn(page: Document, user: string | undefined): Credential | undefined {
  const inputs = page.querySelectorAll(user ? 'input[type=password i]' : 'input');
  return credentialIn([...inputs].map(({ outerHTML }) => outerHTML).join(''));
}

function selector(text: string): string {
  if (isSelector(text)) return text;
  throw new Error('expected a CSS selector');
}

/** All that a provider has to say of its page, and what is wrong with its attributes. */
export function readPage(
  provider: Element,
  arrival: Announcement['arrival'],
  earlier?: Announcement,
): { page: Announcement; problems: Problem[] } {
  const { settings, problems } = readSettings(
    (name) => provider.getAttribute(name),
    document.baseURI,
    location.origin,
    selector,
  );
  let identity: Identity = { user: undefined, savable: false, tenant: '' };
  try {
    identity = identify(provider);
  } catch (error) {
    problems.push({ attribute: 'user-selector', message: `user-selector is ignored: ${causeOf(error)}` });
  }
  const copy = savedAtOf(provider) !== undefined;
  const disabled = !copy && provider.hasAttribute('disabled');
  const loaded = navigationTiming();
  const page: Announcement = {
    ...identity,
    // A script may already have rewritten the address, but the copy answers for the one that was requested.
    url:
      arrival === 'swap'
        ? location.href
        : (earlier?.url ?? (arrival === 'repeat' ? undefined : loaded?.name) ?? location.href),
    settings,
    language: languageOf(provider),
    copy,
    disabled,
    arrival,
    status: loaded?.responseStatus,
    asks: arrival === 'load' ? credentialOn(document, identity.user) : undefined,
    prefetched: Reflect.get(loaded ?? {}, 'deliveryType') === 'navigational-prefetch',
    window: top === window ? (opener ? 'popup' : 'tab') : 'frame',
    controlled: !!(navigator as Partial<Navigator>).serviceWorker?.controller,
  };
  return { page, problems };
}
