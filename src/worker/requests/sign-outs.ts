import { within } from '../../core/time.js';
import * as documents from '../documents/documents.js';
import { fallbackPage } from '../fallback/fallback.js';
import * as incidents from '../incidents/incidents.js';
import { send } from '../incidents/navigation-preload.js';
import { mayOnlyMention } from '../owner/evidence.js';
import { LONGEST_PAUSE } from '../owner/ownership.js';
import { hasFailed } from '../platform/responses.js';
import { isOwn, PATIENCE } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import { handBack } from '../quirks/no-late-decline.js';
import * as signOuts from '../session/sign-outs.js';
import * as site from '../site/site.js';

/** Sends a sign-out, once. The browser sends a form by itself wherever the server seems to work, as it would without the kit. */
export async function answerSignOut(event: FetchEvent): Promise<Response> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  const isForm = navigation && request.method !== 'GET';
  // Sending another site's form would give it this site's cookies.
  if (isForm && ((await incidents.seemsToAnswer()) || !isOwn(request.referrer)))
    return handBack(request, signOuts.watch);
  const coming = send(event);
  event.waitUntil(within(LONGEST_PAUSE, coming));
  let response = await within(PATIENCE, coming);
  const answers = (response && !hasFailed(response)) || (!isForm && (await incidents.seemsToAnswer()));
  if (answers) response ??= await (incidents.isDown() ? coming : incidents.untilIncident(coming));
  if (!response || (hasFailed(response) && !answers)) {
    signOuts.failed();
    if (!navigation) return Response.error();
    return mayOnlyMention(request, site.settings)
      ? fallbackPage(documents.openFor(event, tick()), request.url)
      : Response.redirect(site.signedOutUrl(), 303);
  }
  if (navigation) signOuts.watch(event);
  else signOuts.answered();
  return response;
}
