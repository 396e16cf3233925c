import type { Strategy } from '../delays.js';
import { causeOf, quote } from '../problem.js';
import { parseLenientJson } from './lenient-json.js';
import { BARE_HEALTH, ComponentMissing, fromHealth, fromStatuspage } from './other-formats.js';
import { readStrategy } from './strategy.js';
import { fieldsOf, flag, isObject, messages, moment, type Messages } from './values.js';

export type { Messages };

/** What browsers make of a status document. */
export interface Verdict {
  available: boolean;
  /** Absent when the document's value for it cannot be read, which leaves the switch as it is. */
  enabled?: boolean | undefined;
  message?: Messages | undefined;
  eta?: number | undefined;
  strategy?: Strategy | undefined;
}

export interface StatusReading {
  /** Absent when the document does not say, beyond doubt, whether the site is available. */
  verdict?: Verdict;
  format?: 'offline-mode-kit' | 'health+json' | 'Statuspage';
  /** It no longer has the site's component. */
  withdrawn?: boolean;
  problems: string[];
}

const NAMES = ['available', 'enabled', 'message', 'strategy', 'eta'];

/** Whether two words are the same once each has lost at most one letter, as after one slip of the fingers. */
function isSlipOf(given: string, name: string): boolean {
  const shortened = (text: string): string[] => [
    text,
    ...Array.from(text, (_, at) => text.slice(0, at) + text.slice(at + 1)),
  ];
  // Too many real words are one letter from "eta".
  return (
    name.length > 3 &&
    given.length <= name.length + 1 &&
    shortened(given).some((each) => shortened(name).includes(each))
  );
}

/** Why a field is ignored, if it was plainly meant. Any other is the site's own business. */
function hintFor(given: string): string | undefined {
  if (NAMES.includes(given)) return undefined;
  if (/^(max|base|step|cap)seconds$/.test(given)) return 'it belongs inside "strategy"';
  if (/^disabled?$/.test(given)) return 'the switch is called "enabled"';
  const meant = NAMES.find((name) => isSlipOf(given, name));
  return meant && `it should probably be "${meant}"`;
}

/** Never throws. A mistake in an optional field costs that field, not the verdict. */
export function parseStatus(text: string, component?: string): StatusReading {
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
    const document = BARE_HEALTH.test(text.trim()) ? { status: text } : parseLenientJson(text);
    let fields = fieldsOf(document, 'the document');
    let format: StatusReading['format'] = 'offline-mode-kit';
    const enabled = optional(fields.enabled ?? true, (value) => flag(value, 'enabled'));
    if (!('available' in fields)) {
      // In an emergency, `{"enabled": false}` is enough.
      if (enabled === false) fields = { available: true };
      else if (isObject(fields.page)) [format, fields] = ['Statuspage', fromStatuspage(fields, component)];
      else if ('status' in fields) [format, fields] = ['health+json', fromHealth(fields)];
    }
    const verdict = {
      available: flag(fields.available, 'available'),
      enabled,
      message: optional(fields.message, messages),
      eta: optional(fields.eta, moment),
      strategy: optional(fields.strategy, readStrategy),
    };
    for (const name of Object.keys(fields)) {
      const hint = hintFor(name);
      if (hint) problems.push(`${quote(name)} is ignored; ${hint}`);
    }
    return { verdict, format, problems };
  } catch (error) {
    return { problems: [causeOf(error)], ...(error instanceof ComponentMissing && { withdrawn: true }) };
  }
}
