import { DEFAULT_EXPONENTIAL, DEFAULT_JITTER, type Strategy } from '../delays.js';
import { quote } from '../problem.js';
import { fieldsOf, word } from './values.js';

const LONGEST_DELAY_SECONDS = 3600;

export function readStrategy(value: unknown, problems: string[]): Strategy {
  const fields = typeof value === 'string' ? { type: value } : fieldsOf(value, '"strategy"');
  const type = word(fields.type ?? ('baseseconds' in fields ? 'exponential' : 'jitter'));
  const defaults = [DEFAULT_JITTER, DEFAULT_EXPONENTIAL].find((strategy) => strategy.type === type);
  if (!defaults)
    throw new Error(`the strategy's "type" must be jitter or exponential, not ${quote(fields.type)}`);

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

  const names = Object.keys(defaults);
  const stray = Object.keys(fields).find((given) => !names.map(word).includes(given));
  if (stray)
    problems.push(`the strategy's ${quote(stray)} is ignored; ${type} takes ${names.slice(1).join(', ')}`);
  return Object.fromEntries(
    Object.entries(defaults).map(([name, fallback]) => [
      name,
      typeof fallback === 'number' ? seconds(name, fallback) : fallback,
    ]),
  ) as Strategy;
}
