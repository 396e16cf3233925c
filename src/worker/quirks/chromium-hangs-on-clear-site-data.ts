import { isChromium } from '../../core/engine.js';
import { SECOND } from '../../core/time.js';
import { changes } from '../platform/changes.js';
import { handBack } from './no-late-decline.js';

/** The answer may be quicker than the event that asks for it. */
const OVERTAKING = SECOND / 4;

let clearedAt = -Infinity;
changes.addEventListener('storage', () => void (clearedAt = performance.now()));

/**
 * On `Clear-Site-Data: "storage"`, Chromium ends the worker before it gives it that answer, and the navigation
 * waits for ever. The database goes a moment earlier, which is mostly time enough to have the browser ask again
 * by itself. Where it is not, `page/link/rescue.ts` does.
 */
export function outlastingStorage(request: Request, answer: Promise<Response>): Promise<Response> {
  if (request.mode !== 'navigate' || !isChromium()) return answer;
  return new Promise((resolve, reject) => {
    const again = (): void => resolve(handBack(request));
    if (performance.now() - clearedAt < OVERTAKING) again();
    changes.addEventListener('storage', again);
    answer.then(resolve, reject).finally(() => changes.removeEventListener('storage', again));
  });
}
