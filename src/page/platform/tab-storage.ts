import { KIT } from '../../core/channel.js';

// Session storage belongs to one tab and ends with it, survives a trip to a sign-in page on another
// origin, and can be written while a page unloads. It throws where storage is denied or full.

function namesInTab(prefix = ''): string[] {
  const start = `${KIT}:${prefix}`;
  try {
    return Object.keys(sessionStorage).flatMap((key) =>
      key.startsWith(start) ? key.slice(start.length) : [],
    );
  } catch {
    return [];
  }
}

export const hasInTab = (names: RegExp): boolean => namesInTab().some((name) => names.test(name));

/** The values whose names start with `prefix`, by the rest of the name. */
export function readTab<T>(prefix: string): Map<string, T> {
  const values = new Map<string, T>();
  try {
    for (const name of namesInTab(prefix))
      values.set(name, JSON.parse(sessionStorage.getItem(`${KIT}:${prefix}${name}`) || 'null') as T);
  } catch {
    // What could be read is given.
  }
  return values;
}

/** Returns whether it worked. `undefined` removes the value. */
export function writeTab(name: string, value: unknown): boolean {
  try {
    if (value === undefined) sessionStorage.removeItem(`${KIT}:${name}`);
    else sessionStorage.setItem(`${KIT}:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
