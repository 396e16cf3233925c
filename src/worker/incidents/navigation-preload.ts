import { isFirefox } from '../../core/engine.js';
import { discard } from '../../core/read-body.js';
import { SECOND, within } from '../../core/time.js';
import { attempt } from '../platform/capture.js';
import { PATIENCE, worker } from '../platform/scope.js';
import { needsPrompt } from '../quirks/password-prompt-is-hidden.js';
import { hasSoundPreload } from '../quirks/webkit-preloads-twice.js';
import { setPreload } from '../site/preload-setting.js';
import * as site from '../site/site.js';
import { isDown } from './incidents.js';

// With navigation preload the browser asks for each page itself, with the headers that it would send
// anyway, and the worker gets the answer. That also makes every view reach the server, so an incident turns it off.

type Wish = 'on' | 'off' | 'as without the kit';

/** Settles when the browser has taken the last change. */
export let switched: Promise<unknown> = Promise.resolve();
let wanted: Wish | undefined;
let isKnownOff = false;
/** Runs while the next navigation must not be preloaded. */
let suspension: number | undefined;

function wish(): Wish {
  const { installing, waiting } = worker.registration;
  if (site.isDormant()) return 'as without the kit';
  if (isDown() || suspension) return 'off';
  // The setting outlasts this worker, and a successor that does not use it would ask for each page twice.
  return hasSoundPreload() && !installing && !waiting ? 'on' : 'as without the kit';
}

export function followIncident(): void {
  const now = wish();
  if (now === wanted) return;
  [wanted, isKnownOff] = [now, false];
  switched = switched
    .then(async () => {
      const isOn = await setPreload(now === 'as without the kit' ? undefined : now === 'on');
      isKnownOff = !isOn && wanted === now;
    })
    // It is refused while this worker is not yet active.
    .catch(() => (wanted = undefined));
}

/** Turns it off for the navigation that is about to come. */
export function skipNextPreload(): Promise<unknown> {
  clearTimeout(suspension);
  suspension = setTimeout(resumePreload, 2 * SECOND);
  followIncident();
  return within(PATIENCE, switched);
}

export function resumePreload(): void {
  if (!suspension) return;
  clearTimeout(suspension);
  suspension = undefined;
  followIncident();
}

/** Whether the browser may have sent a request already. Leaving that one alone would send it twice. */
export const mayBeSent = ({ mode, method }: Request): boolean =>
  mode === 'navigate' && method === 'GET' && hasSoundPreload() && !isKnownOff;

/** The answer to the browser's own request, if it has made one that can be used. It never rejects. */
export async function preloaded(event: FetchEvent): Promise<Response | undefined> {
  const response = await (event.preloadResponse as Promise<Response | undefined>).catch(() =>
    Response.error(),
  );
  if (!response || !needsPrompt(response) || isFirefox()) return response;
  discard(response);
  return undefined;
}

/** The server's answer, by one request. */
export const send = async (event: FetchEvent, options?: RequestInit): Promise<Response> =>
  (event.request.mode === 'navigate' && (await preloaded(event))) || attempt(event.request, options);
