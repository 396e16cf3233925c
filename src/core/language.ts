import type { Messages } from './status/parse-status.js';

export type Language = 'en' | 'ru';

/** The built-in language for a `lang` value. */
export const builtInLanguage = (tag: string): Language => (/^ru\b/i.test(tag) ? 'ru' : 'en');

/** The operator's message that suits a `lang` value best: its region, its language, English, or the first. */
export function messageFor(messages: Messages | undefined, tag: string): string | undefined {
  const entries = Object.entries(messages ?? {});
  const wanted = tag.toLowerCase();
  const primary = (name: string): string | undefined => name.split('-')[0];
  const best =
    entries.find(([name]) => name === wanted) ??
    entries.find(([name]) => name === primary(wanted)) ??
    entries.find(([name]) => primary(name) === primary(wanted)) ??
    entries.find(([name]) => primary(name) === 'en') ??
    entries[0];
  return best?.[1];
}

/** Minutes and seconds. */
export function formatCountdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** A time of day, with its date unless that is today. */
export function formatMoment(time: number, tag: string): string {
  const today = new Date(time).toDateString() === new Date().toDateString();
  const language = builtInLanguage(tag);
  const locale = new RegExp(`^${language}-[a-z]{2}$`, 'i').test(tag) ? tag : language;
  return new Date(time).toLocaleString(locale, {
    ...(!today && { day: 'numeric', month: 'long' }),
    hour: '2-digit',
    minute: '2-digit',
    // A bare "en" names no region, and 09:12 reads the same in all of them.
    ...(locale === 'en' && { hourCycle: 'h23' }),
  });
}
