import type { Strategy } from '../delays.js';
import { causeOf } from '../problem.js';
import { parseLenientJson } from './lenient-json.js';
import { fromHealth, fromStatuspage } from './other-formats.js';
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
  problems: string[];
}

/** Fields that would otherwise be ignored in silence, though they were plainly meant. */
const MISPLACED = /^(enable|disabled?|(max|base|step|cap)seconds)$/;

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
    let fields = fieldsOf(parseLenientJson(text), 'the document');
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
    for (const name of Object.keys(fields).filter((key) => MISPLACED.test(key))) {
      problems.push(
        `"${name}" is ignored; ${name.endsWith('seconds') ? 'it belongs inside "strategy"' : 'the switch is called "enabled"'}`,
      );
    }
    return { verdict, format, problems };
  } catch (error) {
    return { problems: [causeOf(error)] };
  }
}
