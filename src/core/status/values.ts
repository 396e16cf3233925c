import { quote } from '../problem.js';

export type Fields = Record<string, unknown>;

/** An operator's message, by language tag. A plain string is stored under `''`. */
export type Messages = Record<string, string>;

/** A name or keyword in lower case, without spaces, `_` or `-`. */
export const word = (value: unknown): string =>
  typeof value === 'string' ? value.toLowerCase().replace(/[\s_-]/g, '') : '';

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && !!value && !Array.isArray(value);

export function fieldsOf(value: unknown, name: string): Fields {
  if (!isObject(value)) throw new Error(`${name} must be an object, not ${quote(value)}`);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [word(key), field]));
}

export function flag(value: unknown, name: string): boolean {
  const text = typeof value === 'string' ? value.trim() : quote(value);
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw new Error(
    value === undefined ? `"${name}" is missing` : `"${name}" must be true or false, not ${quote(value)}`,
  );
}

export function messages(value: unknown): Messages {
  const entries = Object.entries(isObject(value) ? value : { '': value });
  return Object.fromEntries(
    entries.flatMap(([tag, text]) => {
      // A translation that nobody has written yet gives way to another language.
      if (text === null || (typeof text === 'string' && !text.trim())) return [];
      if (typeof text !== 'string') throw new Error('"message" must be a text, or texts by language');
      if (text.includes('\ufffd')) throw new Error('"message" is garbled; save the file as UTF-8');
      return [[tag.trim().toLowerCase().replace('_', '-'), text.trim()]];
    }),
  );
}

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const TIME_AND_ZONE =
  /(?:T|,? )(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)? ?([AP]M)? ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?)$/i;

/** Year, month and day, from the spellings that cannot be read two ways. */
function dateParts(text: string): (string | number | undefined)[] | undefined {
  const month = (name = ''): number => MONTHS.indexOf(name.toLowerCase()) / 3 + 1;
  let found;
  if ((found = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text))) return found.slice(1);
  if ((found = /^(\d\d?)\.(\d\d?)\.(\d{4})$/.exec(text))) return found.slice(1).reverse();
  if ((found = /^(?:\w+,? )?(\d\d?)[ -]([a-z]{3})[a-z]*,?[ -](\d{4})$/i.exec(text)))
    return [found[3], month(found[2]), found[1]];
  if ((found = /^(?:\w+,? )?([a-z]{3})[a-z]* (\d\d?),? (\d{4})$/i.exec(text)))
    return [found[3], month(found[1]), found[2]];
  return undefined;
}

/** Browsers disagree on all but one date format, so `Date.parse` is not asked. */
export function moment(value: unknown): number {
  const text = (typeof value === 'string' ? value.slice(0, 100) : quote(value)).trim().replace(/\s+/g, ' ');
  if (/^\d{10}(\d{3})?$/.test(text)) return Number(text.padEnd(13, '0'));
  const time = TIME_AND_ZONE.exec(text);
  const [year = NaN, month = NaN, day = NaN] =
    (time && dateParts(text.slice(0, time.index)))?.map(Number) ?? [];
  const [, hour, minute, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = time ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const local = new Date(Date.UTC(year, month - 1, day, hours, Number(minute), Number(second)));
  // An impossible date, such as 30 February, rolls over.
  if (local.getUTCMonth() + 1 !== month || local.getUTCDate() !== day || local.getUTCHours() !== hours) {
    throw new Error(
      `"eta" needs an unambiguous date, a time and a time zone, such as 2027-01-01T10:00:00Z, not ${quote(value)}`,
    );
  }
  if (Number(zoneHours) > 14 || Number(zoneMinutes) > 59)
    throw new Error(`"eta" has no such time zone: ${quote(value)}`);
  return local.getTime() - (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000;
}
