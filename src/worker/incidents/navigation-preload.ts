import { isFirefox } from '../../core/engine.js';
import { discard } from '../../core/read-body.js';
import { attempt } from '../platform/capture.js';
import { worker } from '../platform/scope.js';
import { needsPrompt } from '../quirks/password-prompt-is-hidden.js';
import * as site from '../site/site.js';
import { isDown } from './incidents.js';

// With navigation preload the browser asks for each page itself, with the headers that it would send
// anyway, and the worker gets the answer. That also makes every view reach the server, so an incident turns it off.

/** Settles when the browser has taken the last change. */
export let switched: Promise<unknown> = Promise.resolve();
let wanted: boolean | undefined;
let isKnownOff = false;
let isSuspended = false;

export function followIncident(): void {
  const { navigationPreload: preload, installing, waiting } = worker.registration;
  // The setting outlasts this worker, and an earlier release that is rolled back to would ask for each page twice.
  const on = !site.isDormant() && !isDown() && !isSuspended && !installing && !waiting;
  if (on === wanted) return;
  [wanted, isKnownOff] = [on, false];
  switched = switched
    .then(async () => {
      if ((await preload.getState()).enabled !== on) await (on ? preload.enable() : preload.disable());
      isKnownOff = !on && !wanted;
    })
    // It is refused while this worker is not yet active.
    .catch(() => (wanted = undefined));
}

export function suspendPreload(suspended: boolean): Promise<unknown> {
  isSuspended = suspended;
  followIncident();
  return switched;
}

/** Whether the browser may have sent a request already. Leaving that one alone would send it twice. */
export const mayBeSent = ({ mode, method }: Request): boolean =>
  mode === 'navigate' && method === 'GET' && !isKnownOff;

/** The answer to the browser's own request, if it has made one that can be used. It never rejects. */
export async function preloaded(event: FetchEvent): Promise<Response | undefined> {
  const response = await (event.preloadResponse as Promise<Response | undefined>).catch(() =>
    Response.error(),
  );
  return response && needsPrompt(response) && !isFirefox() ? void discard(response) : response;
}

/** The server's answer, by one request. */
export const send = async (event: FetchEvent, options?: RequestInit): Promise<Response> =>
  (event.request.mode === 'navigate' && (await preloaded(event))) || attempt(event.request, options);
