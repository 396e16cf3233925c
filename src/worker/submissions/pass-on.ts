import { isGatewayFailure, replyOf } from '../../core/replies.js';
import { discard } from '../../core/read-body.js';
import { MINUTE, within } from '../../core/time.js';
import * as incidents from '../incidents/incidents.js';
import { lacksPrompt } from '../quirks/password-prompt-is-hidden.js';
import { handBack } from '../quirks/no-late-decline.js';
import type { Trail } from './trails.js';

/** Chromium ends a worker whose event has lasted five minutes, and the form would be left with no answer. */
const LONGEST_WAIT = 4.5 * MINUTE;

/** A 204 leaves the form on screen with its text. */
export async function keepPage(
  trail: Trail | undefined,
  outcome: 'not sent' | 'unconfirmed',
): Promise<Response> {
  await trail?.report({ outcome, stays: true });
  return new Response(null, { status: 204 });
}

/** Sends a form once. The application's answer is shown, whatever it is, and a gateway's is not. */
export async function passOn(event: FetchEvent, trail: Trail): Promise<Response> {
  const { request } = event;
  // Any option would change the request's cookies and its `Sec-Fetch-Mode`.
  const attempt = fetch(request).catch(() => undefined);
  const response = await within(LONGEST_WAIT, attempt);
  if (!response || isGatewayFailure(replyOf(response))) {
    void attempt.then(discard);
    event.waitUntil(incidents.investigate());
    return keepPage(trail, 'unconfirmed');
  }
  if (lacksPrompt(request, response)) return handBack(request);
  await trail.read(event, response);
  return response;
}
