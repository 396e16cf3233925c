import { DEFAULT_EXPONENTIAL, DEFAULT_JITTER, type Strategy } from './delays.js';
import { causeOf, quote } from './problem.js';

/** An operator's message, by language tag. A plain string is stored under `''`. */
export type Messages = Record<string, string>;

/** What browsers make of a status document. */
export interface Verdict {
  available: boolean;
  message?: Messages | undefined;
  eta?: number | undefined;
  strategy?: Strategy | undefined;
}

export interface StatusReading {
  /** Absent when the document does not say, beyond doubt, whether the site is available. */
  verdict?: Verdict;
  problems: string[];
}

type Fields = Record<string, unknown>;

const LONGEST_DELAY_SECONDS = 3600;

/** An object's fields, with names in lower case and without `_` or `-`. */
function fieldsOf(value: unknown, name: string): Fields {
  if (typeof value !== 'object' || !value || Array.isArray(value)) {
    throw new Error(`${name} must be an object, not ${quote(value)}`);
  }
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [word(key), field]));
}

const word = (value: unknown): string =>
  typeof value === 'string' ? value.toLowerCase().replace(/[\s_-]/g, '') : '';

function flag(value: unknown, name: string): boolean {
  const text = typeof value === 'string' ? value.trim() : quote(value);
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw new Error(`"${name}" must be true or false, not ${quote(value)}`);
}

function messages(value: unknown): Messages {
  if (typeof value === 'string') return { '': value };
  const entries = Object.entries(value as object);
  if (Array.isArray(value) || !entries.length || entries.some(([, text]) => typeof text !== 'string')) {
    throw new Error('"message" must be a text, or texts by language');
  }
  return Object.fromEntries(
    entries.map(([tag, text]) => [tag.toLowerCase().replace('_', '-'), text as string]),
  );
}

function moment(value: unknown): number {
  const time = typeof value === 'string' && /T.*(Z|[+-]\d\d:\d\d)$/.test(value) ? Date.parse(value) : NaN;
  if (Number.isNaN(time)) throw new Error(`"eta" must look like 2027-01-01T10:00:00Z, not ${quote(value)}`);
  return time;
}

function strategy(value: unknown, problems: string[]): Strategy {
  const fields = typeof value === 'string' ? { type: value } : fieldsOf(value, '"strategy"');

  function seconds(name: string, fallback: number): number {
    const given = fields[word(name)] ?? fallback;
    const number = typeof given === 'string' && given.trim() ? Number(given) : given;
    if (typeof number !== 'number' || !(number >= 0) || (name === 'stepSeconds' && !number)) {
      problems.push(`"${name}" must be a number of seconds, not ${quote(given)}; using ${fallback}`);
      return fallback;
    }
    if (number <= LONGEST_DELAY_SECONDS || name === 'stepSeconds') return number;
    problems.push(`"${name}" is over an hour; using ${LONGEST_DELAY_SECONDS}`);
    return LONGEST_DELAY_SECONDS;
  }

  const type = word(fields.type ?? ('baseseconds' in fields ? 'exponential' : 'jitter'));
  if (type === 'jitter') return { type, maxSeconds: seconds('maxSeconds', DEFAULT_JITTER.maxSeconds) };
  if (type !== 'exponential') {
    throw new Error(`the strategy's "type" must be jitter or exponential, not ${quote(fields.type)}`);
  }
  return {
    type,
    baseSeconds: seconds('baseSeconds', DEFAULT_EXPONENTIAL.baseSeconds),
    stepSeconds: seconds('stepSeconds', DEFAULT_EXPONENTIAL.stepSeconds),
    capSeconds: seconds('capSeconds', DEFAULT_EXPONENTIAL.capSeconds),
  };
}

/** Never throws. A mistake in an optional field costs that field, not the verdict. */
export function parseStatus(text: string): StatusReading {
  const problems: string[] = [];

  function optional<T>(value: unknown, parse: (value: unknown, problems: string[]) => T): T | undefined {
    try {
      return value === undefined || value === null || value === '' ? undefined : parse(value, problems);
    } catch (error) {
      problems.push(causeOf(error));
      return undefined;
    }
  }

  try {
    const fields = fieldsOf(JSON.parse(text), 'the document');
    const verdict = {
      available: flag(fields.available, 'available'),
      message: optional(fields.message, messages),
      eta: optional(fields.eta, moment),
      strategy: optional(fields.strategy, strategy),
    };
    return { verdict, problems };
  } catch (error) {
    return { problems: [(error instanceof SyntaxError ? 'it is not JSON: ' : '') + causeOf(error)] };
  }
}
