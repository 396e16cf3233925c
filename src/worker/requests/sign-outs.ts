import { within } from '../../core/time.js';
import * as incidents from '../incidents/incidents.js';
import { LONGEST_PAUSE } from '../owner/ownership.js';
import { attempt } from '../platform/capture.js';
import { hasFailed } from '../platform/responses.js';
import { isOwn, PATIENCE } from '../platform/scope.js';
import { handBack } from '../quirks/no-late-decline.js';
import * as signOuts from '../session/sign-outs.js';
import * as site from '../site/site.js';

/**
 * Sends a sign-out, once. Its answer may carry `Clear-Site-Data`, on which Chromium hangs if a worker has
 * fetched it, so the browser sends it by itself wherever the server seems to work.
 */
export async function answerSignOut(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const answers = await incidents.seemsToAnswer();
  // Sending another site's form would give it this site's cookies.
  if (navigation && (answers || (request.method !== 'GET' && !isOwn(request.referrer))))
    return handBack(request, signOuts.watch);
  const coming = attempt(request);
  event.waitUntil(within(LONGEST_PAUSE, coming));
  const response = await (answers ? coming : within(PATIENCE, coming));
  if (!response || (hasFailed(response) && !answers)) {
    signOuts.failed();
    return navigation ? Response.redirect(site.signedOutUrl(), 303) : Response.error();
  }
  if (navigation) signOuts.watch(event);
  else signOuts.answered();
  return response;
}
