import { readFileSync } from 'node:fs';
import { laterFileIn } from '../../build/core/later-file.js';

/** The name that this build has given to the script's later part. */
export const LATER_FILE = laterFileIn(
  readFileSync(new URL('../../dist/offline-mode.js', import.meta.url), 'utf8'),
);
