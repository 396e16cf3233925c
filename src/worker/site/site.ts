import { defaultSettings, type Settings } from '../../core/settings.js';
import { HOUR, within } from '../../core/time.js';
import { urlKey } from '../../core/url-key.js';
import { PATIENCE, worker } from '../platform/scope.js';
import { lasting, restoreState } from '../platform/state.js';

// What the site's pages have asked for, and whether the kit is at work for it.

interface Configuration {
  settings: Settings;
  language: string;
}

export let settings: Settings;
export let language: string;
export let isConfigured = false;
export let isLoaded = false;
/** Settles once the stored state has been read, or has proved unreadable. */
export let loaded: Promise<unknown>;
/** The same, but it does not outwait hung storage. */
export let loadedOrLate: Promise<unknown>;
export let retirement: Promise<void> | undefined;

const store = lasting('configuration', adopt);

function adopt(given?: Configuration): void {
  // A page of another release may lack some settings.
  settings = { ...defaultSettings(location.href, worker.registration.scope), ...given?.settings };
  language = given?.language ?? '';
  isConfigured = !!given;
}

export function load(): void {
  adopt();
  retirement = undefined;
  isLoaded = false;
  loaded = restoreState().then(() => (isLoaded = true));
  loadedOrLate = within(PATIENCE, loaded);
}

export function configure(given: Configuration): void {
  const before = isConfigured && JSON.stringify({ settings, language });
  adopt(given);
  if (before !== JSON.stringify({ settings, language })) store({ settings, language });
}

/** Switches the kit off by `how`, once. */
export const retire = (how: () => Promise<void>): Promise<void> =>
  (retirement ??= Promise.resolve().then(how));

/** Switched off, or not yet told of any site: either way the worker leaves every request alone. */
export const isDormant = (): boolean => !!retirement || (isLoaded && !isConfigured);

/** How long a copy lives. */
export const maxAge = (): number => settings.maxAge ?? 24 * HOUR;

/** Also false far in the future, so that setting the clock back cannot keep a copy alive. */
export const isFresh = ({ savedAt }: { savedAt: number }): boolean =>
  Math.abs(Date.now() - savedAt) < maxAge();

export const keyOf = (href: string): string => urlKey(href, settings.ignoreParams);

/** Where a sign-out that found no server leads. The worker answers it, and at once. */
export const signedOutUrl = (): string => `${settings.scope}?offline-mode-signed-out`;
