import type { Later } from '../page/later.js';
import * as part from './later-part.js';

/** In a site's own bundle it is always at hand. The build gives the script `later-on-demand.ts` in this file's place. */
export const later: Later<typeof part> = {
  part,
  places: () => [],
  need: () => Promise.resolve(part),
  whenHere: (use) => use(part),
};
