import { within } from '../../core/time.js';
import type { Documents } from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { signedOutUrl } from '../fallback/fallback.js';
import type { Incidents } from '../incidents/incidents.js';
import { LONGEST_PAUSE } from '../owner/ownership.js';
import { hasFailed } from '../platform/responses.js';
import { isOwn, PATIENCE } from '../platform/scope.js';
import { handBack } from '../quirks/no-late-decline.js';
import type { SignOuts } from '../session/sign-outs.js';
import type { Site } from '../site/site.js';

/**
 * Sends a sign-out, once. Its answer may carry `Clear-Site-Data`, on which Chromium hangs if a worker has
 * fetched it, so the browser sends it by itself wherever the server seems to work.
 */
export class SignOutRequests {
  constructor(
    private readonly site: Site,
    private readonly signOuts: SignOuts,
    private readonly documents: Documents,
    private readonly incidents: Incidents,
  ) {}

  /** For one that the worker has taken. */
  async answer(event: FetchEvent): Promise<Response> {
    const { request } = event;
    const navigation = request.mode === 'navigate';
    const answers = await this.incidents.seemsToAnswer();
    // Sending another site's form would give it this site's cookies.
    if (navigation && (answers || (request.method !== 'GET' && !isOwn(request.referrer))))
      return handBack(request, (again) => this.watch(again));
    const attempt = fetch(request).catch(() => Response.error());
    event.waitUntil(within(LONGEST_PAUSE, attempt));
    const response = await (answers ? attempt : within(PATIENCE, attempt));
    if (!response || (hasFailed(response) && !answers)) {
      this.signOuts.failed();
      return navigation ? Response.redirect(signedOutUrl(this.site), 303) : Response.error();
    }
    if (navigation) this.watch(event);
    else this.signOuts.answered();
    return response;
  }

  /** For one that the browser sends. */
  watch(event: FetchEvent, result?: OpenDocument): void {
    const { request, resultingClientId } = event;
    // A goodbye page may name the user who is leaving, so it counts as older than the sign-out.
    if (request.mode === 'navigate')
      result ??= this.documents.open(resultingClientId, 0, request.method !== 'GET');
    if (result) return event.waitUntil(within(LONGEST_PAUSE, this.signOuts.follow(event, result)));
    void this.documents
      .untilAnswered(event)
      .then((status) => status !== undefined && this.signOuts.answered(undefined, status === 200 && request));
    event.waitUntil(this.incidents.monitor.hint());
  }
}
