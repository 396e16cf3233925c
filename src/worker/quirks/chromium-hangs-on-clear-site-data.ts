import { isChromium } from '../../core/engine.js';
import { SECOND, sleep, within } from '../../core/time.js';
import { changes } from '../platform/changes.js';
import { PATIENCE, worker } from '../platform/scope.js';
import { handBack } from './no-late-decline.js';

/** The answer may be quicker than the event that asks for it. */
const OVERTAKING = SECOND / 4;
/** A worker that outlives its storage by this long is not being ended. */
const DYING = 2 * SECOND;

let clearedAt = -Infinity;
changes.addEventListener('storage', () => void (clearedAt = performance.now()));

/** The browser's reply to any question comes after the news that it has ended this worker. */
const catchUp = (): Promise<unknown> =>
  within(PATIENCE, worker.registration.navigationPreload.getState().catch(String));

/**
 * On `Clear-Site-Data: "storage"`, Chromium ends the worker, and hides the header from it. The navigation then waits
 * for ever, or shows a blank page if its body was on the way through. The database goes a moment earlier, which is
 * mostly time enough to have the browser ask again by itself. Where it is not, and for a form, the page does.
 */
export function outlastingStorage(request: Request, answer: Promise<Response>): Promise<Response> {
  if (request.mode !== 'navigate' || !isChromium()) return answer;
  const since = performance.now() - OVERTAKING;
  const given = answer.then(async (response) => {
    if (response.type === 'basic') await catchUp();
    if (clearedAt > since) await sleep(DYING);
    return response;
  });
  if (request.method !== 'GET') return given;
  return new Promise((resolve, reject) => {
    const again = (): void => resolve(handBack(request));
    if (clearedAt > since) again();
    changes.addEventListener('storage', again);
    given.then(resolve, reject).finally(() => changes.removeEventListener('storage', again));
  });
}
