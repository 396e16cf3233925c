import { causeOf, quote, type Problem } from '../../core/problem.js';
import { defaultSettings, MEGABYTE, type Settings } from '../../core/settings.js';
import { HOUR, SECOND } from '../../core/time.js';
import { resolveUrl } from '../../core/url-key.js';

/** The provider's attributes that may change while it is on the page. */
export const LIVE_ATTRIBUTES = (
  'user user-selector max-age max-size disabled status-url status-component poll-interval probe-url timeout tenant ' +
  'preload preload-links preload-delay preload-interval templates translations fallback-url texts-url bypass logout ignore-params'
).split(' ');

/** Marks a provider that has spoken. A framework's snapshots keep it, which tells them from new markup. */
export const ANNOUNCED_ATTRIBUTE = 'data-announced';

const MOST_PRELOAD_URLS = 1000;
/** Timers overflow beyond 24 days, and no wait here is useful beyond one. */
const LONGEST_WAIT_SECONDS = (24 * HOUR) / SECOND;

const amount =
  (unit: number, least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = /^(\d*\.)?\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value * unit;
    throw new Error(`expected a number ${value > most ? `up to ${most}` : `of at least ${least}`}`);
  };

/** People put commas into lists too. */
const SPACES = /,?\s+/;
const list = (text: string): string[] => text.split(SPACES);

function delayWindow(text: string): [number, number] {
  const [earliest = 0, latest = earliest, ...more] = text
    .split(/[\s,–]+|(?<=\d)-/)
    .map(amount(SECOND, 0, LONGEST_WAIT_SECONDS));
  if (more.length || latest < earliest)
    throw new Error('expected the earliest and the latest second, such as "30 300"');
  return [earliest, latest];
}

/** Reads the attributes. An empty one counts as absent; an invalid one gets its default and is reported. */
export function readSettings(
  attributeOf: (name: string) => string | null,
  baseUrl: string,
  origin: string,
  selector: (text: string) => string = String,
): { settings: Settings; problems: Problem[] } {
  const problems: Problem[] = [];

  function attempt<T>(attribute: string, text: string, parse: (text: string) => T): T | undefined {
    try {
      return text ? parse(text) : undefined;
    } catch (error) {
      problems.push({ attribute, message: `${attribute}: ${quote(text)} is ignored: ${causeOf(error)}.` });
      return undefined;
    }
  }

  const textOf = (attribute: string): string => attributeOf(attribute)?.trim() ?? '';
  const read = <T>(attribute: string, parse: (text: string) => T): T | undefined =>
    attempt(attribute, textOf(attribute), parse);
  /** One bad item costs only itself. */
  const readList = <T>(
    attribute: string,
    parse: (text: string) => T,
    separator: string | RegExp = SPACES,
  ): T[] =>
    [...new Set(textOf(attribute).split(separator))].flatMap(
      (item) => attempt(attribute, item.trim(), parse) ?? [],
    );

  function anyUrl(text: string): string {
    const url = resolveUrl(text, baseUrl);
    if (!url?.protocol.startsWith('http')) throw new Error('expected an http or https URL');
    url.hash = '';
    return url.href;
  }

  function ownUrl(text: string): string {
    const href = anyUrl(text);
    if (!href.startsWith(`${origin}/`)) throw new Error("expected a URL on the site's own origin");
    return href;
  }

  /** Spelled as the browser spells the URLs that it will be compared with. */
  function pattern(text: string): string {
    if (text.startsWith('*')) return pattern(`/_${text}`).slice(2);
    return ownUrl(/^(\/|https?:)/.test(text) ? text : `/${text}`).slice(origin.length);
  }

  function preloadList(text: string): string[] {
    const { length } = list(text);
    if (length > MOST_PRELOAD_URLS) throw new Error(`it lists ${length} URLs, and the limit is 1,000`);
    return [...new Set(readList('preload', ownUrl))];
  }

  function template(text: string): Settings['templates'][number] {
    const [matched = '', url, ...more] = text.split(/\s+/);
    if (!url || more.length)
      throw new Error("expected a pattern and a template's URL, with commas between pairs");
    return { pattern: pattern(matched), url: ownUrl(url) };
  }

  const workerUrl = read('worker-url', ownUrl) ?? `${origin}/offline-mode-worker.js`;
  const scope = read('scope', ownUrl) ?? new URL('./', workerUrl).href;
  const defaults = defaultSettings(workerUrl, scope);

  const settings: Settings = {
    workerUrl,
    scope,
    maxAge: read('max-age', amount(SECOND, 0)),
    maxSize: read('max-size', amount(MEGABYTE, 0.001)) ?? defaults.maxSize,
    statusUrl: read('status-url', anyUrl),
    statusComponent: read('status-component', String),
    pollInterval: read('poll-interval', amount(SECOND, 1, LONGEST_WAIT_SECONDS)) ?? defaults.pollInterval,
    probeUrl: read('probe-url', anyUrl) ?? defaults.probeUrl,
    timeout: read('timeout', amount(SECOND, 0.01, LONGEST_WAIT_SECONDS)) ?? defaults.timeout,
    preload: read('preload', preloadList) ?? [],
    preloadLinks: read('preload-links', selector),
    preloadDelay: read('preload-delay', delayWindow) ?? defaults.preloadDelay,
    preloadInterval:
      read('preload-interval', amount(SECOND, 1, LONGEST_WAIT_SECONDS)) ?? defaults.preloadInterval,
    templates: readList('templates', template, ','),
    translations: read('translations', ownUrl),
    fallbackUrl: read('fallback-url', ownUrl),
    textsUrl: read('texts-url', ownUrl),
    bypass: readList('bypass', pattern),
    logout: readList('logout', pattern),
    // Empty is a choice here: every parameter counts.
    ignoreParams: list((attributeOf('ignore-params') ?? defaults.ignoreParams.join(' ')).trim()).filter(
      Boolean,
    ),
  };
  return { settings, problems };
}
