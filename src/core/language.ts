import type { Messages } from './status/parse-status.js';

/** The files of `languages`, beside English. Only the worker carries them. */
export const TRANSLATED = 'ar de es fr it ja pl pt ru tr uk zh zh-hant'.split(' ');

/** Named as the DOM names them. */
export interface Spoken {
  lang: string;
  dir: 'ltr' | 'rtl';
}

/** Servers write `pt_BR` too. */
export function parseLocale(tag: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(tag.trim().replaceAll('_', '-'));
  } catch {
    return undefined;
  }
}

/** What can be made of a `lang` value, even of `de_DE.UTF-8`. */
const localeOf = (tag: string): Intl.Locale =>
  parseLocale(tag) ?? parseLocale(tag.split(/[^a-z]/i)[0] ?? '') ?? new Intl.Locale('en');

export function spokenAs(tag: string): Spoken {
  const locale = localeOf(tag);
  // Firefox cannot tell a locale's direction.
  const isMirrored = /Arab|Hebr|Thaa|Syrc|Nkoo|Adlm|Rohg/.test(locale.maximize().script ?? '');
  return { lang: String(locale), dir: isMirrored ? 'rtl' : 'ltr' };
}

/** The languages that suit a `lang` value, best first and in lower case: `zh-tw`, `zh-hant`, `zh`, `en`. */
export function languagesFor(tag: string): string[] {
  const locale = localeOf(tag);
  const { language, region, script } = locale.maximize();
  const narrower = [region, script].flatMap((part) => (part ? `${language}-${part}` : []));
  return [...new Set([locale.baseName, ...narrower, language, 'en'].map((name) => name.toLowerCase()))];
}

/** The kit's own translation for a `lang` value, if it has one. */
export const translatedFor = (tag: string): string | undefined =>
  languagesFor(tag).find((language) => TRANSLATED.includes(language));

/** The operator's message that suits a `lang` value best: its region, its language, English, or the first. */
export function bestMessage(
  messages: Messages | undefined,
  tag: string,
): [language: string, text: string] | undefined {
  // Every view comes here, and a healthy one should not have to start `Intl`.
  if (!messages) return undefined;
  const entries = Object.entries(messages);
  const primary = (name: string): string | undefined => name.split('-')[0];
  return [
    ...languagesFor(tag).flatMap((wanted) => [
      entries.find(([name]) => name === wanted),
      entries.find(([name]) => primary(name) === wanted),
    ]),
    entries[0],
  ].find(Boolean);
}

export const messageFor = (messages: Messages | undefined, tag: string): string | undefined =>
  bestMessage(messages, tag)?.[1];

/** For a language that it does not know, `Intl` would take the browser's. */
const localesOf = (tag: string): (Intl.Locale | string)[] => [localeOf(tag), 'en'];

/** In the digits that times have. */
export const formatNumber = (number: number, tag: string, minimumIntegerDigits = 1): string =>
  number.toLocaleString(localesOf(tag), { minimumIntegerDigits, useGrouping: false });

/** Minutes and seconds. */
export function formatCountdown(ms: number, tag: string): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${formatNumber(Math.floor(seconds / 60), tag)}:${formatNumber(seconds % 60, tag, 2)}`;
}

/** A time of day, with its date unless that is today. */
export function formatMoment(time: number, tag: string): string {
  const today = new Date(time).toDateString() === new Date().toDateString();
  const locales = localesOf(tag);
  return new Date(time).toLocaleString(locales, {
    ...(!today && { day: 'numeric', month: 'long' }),
    hour: '2-digit',
    minute: '2-digit',
    // A bare "en" names no region, and 09:12 reads the same in all of them.
    ...(String(locales[0]) === 'en' && { hourCycle: 'h23' }),
  });
}
