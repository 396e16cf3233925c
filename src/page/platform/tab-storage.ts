import { KIT } from '../../core/channel.js';

// Session storage belongs to one tab and ends with it, survives a trip to a sign-in page on another
// origin, and can be written while a page unloads. It throws where storage is denied or full.

/** The values whose names start with `prefix`, by the rest of the name. */
export function readTab<T>(prefix: string): Map<string, T> {
  const start = `${KIT}:${prefix}`;
  const values = new Map<string, T>();
  try {
    for (const key of Object.keys(sessionStorage).filter((name) => name.startsWith(start)))
      values.set(key.slice(start.length), JSON.parse(sessionStorage.getItem(key) || 'null') as T);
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
