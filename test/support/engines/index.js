import { chromium } from './chromium.js';
import { firefox } from './firefox.js';
import { webkit } from './webkit.js';

const ENGINES = { chromium, firefox, webkit };

export const engine = ENGINES[process.env.ENGINE ?? 'chromium'];
if (!engine) throw new Error(`ENGINE must be one of ${Object.keys(ENGINES).join(', ')}.`);

/** The cheapest browser that the engine has. */
export const launchLight = (options = {}) => engine.launchLight?.(options) ?? engine.launch();

/** Skips the test that meets it. */
export class Limit extends Error {}

/** Throws if the engine or its driver has a limit of this name. */
export function needs(ability) {
  if (engine.limits[ability]) throw new Limit(`${ability}: ${engine.limits[ability]}`);
}
