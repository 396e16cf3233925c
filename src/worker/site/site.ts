import { defaultSettings, type Settings } from '../../core/settings.js';
import { HOUR, within } from '../../core/time.js';
import { urlKey } from '../../core/url-key.js';
import { PATIENCE } from '../platform/scope.js';

export interface Configuration {
  settings: Settings;
  language: string;
}

/** What the site's pages have asked for, and whether the kit is at work for it. */
export class Site {
  /** Settles once the stored state has been read, or has proved unreadable. */
  readonly loaded: Promise<unknown>;
  /** The same, but it does not outwait hung storage. */
  readonly loadedOrLate: Promise<unknown>;
  readonly #defaults: Settings;
  #configuration: Configuration | undefined;
  #isLoaded = false;
  #retirement: Promise<void> | undefined;

  constructor(
    scope: string,
    loading: Promise<Configuration | undefined>,
    private readonly store: (configuration: Configuration) => void,
  ) {
    this.#defaults = defaultSettings(location.href, scope);
    this.loaded = loading.then((stored) => {
      this.#configuration = stored && this.#completed(stored);
      this.#isLoaded = true;
    });
    this.loadedOrLate = within(PATIENCE, this.loaded);
  }

  get settings(): Settings {
    return this.#configuration?.settings ?? this.#defaults;
  }

  get language(): string {
    return this.#configuration?.language ?? '';
  }

  get isLoaded(): boolean {
    return this.#isLoaded;
  }

  get isConfigured(): boolean {
    return !!this.#configuration;
  }

  get retirement(): Promise<void> | undefined {
    return this.#retirement;
  }

  /** Switched off, or not yet told of any site: either way the worker leaves every request alone. */
  get dormant(): boolean {
    return !!this.#retirement || (this.#isLoaded && !this.#configuration);
  }

  /** How long a copy lives. */
  get maxAge(): number {
    return this.settings.maxAge ?? 24 * HOUR;
  }

  /** Also false far in the future, so that setting the clock back cannot keep a copy alive. */
  isFresh({ savedAt }: { savedAt: number }): boolean {
    return Math.abs(Date.now() - savedAt) < this.maxAge;
  }

  keyOf(href: string): string {
    return urlKey(href, this.settings.ignoreParams);
  }

  configure(given: Configuration): void {
    const configuration = this.#completed(given);
    if (JSON.stringify(configuration) !== JSON.stringify(this.#configuration))
      this.store((this.#configuration = configuration));
  }

  /** Switches the kit off by `how`, once. */
  retire(how: () => Promise<void>): Promise<void> {
    return (this.#retirement ??= how());
  }

  /** A page of another release may lack some settings. */
  #completed({ settings, language }: Configuration): Configuration {
    return { settings: { ...this.#defaults, ...settings }, language };
  }
}
