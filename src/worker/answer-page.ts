import { isDetected } from '../core/incident.js';
import { SECOND, within } from '../core/time.js';
import { capture } from './capture.js';
import { fallbackPage } from './fallback-page.js';
import { findPage, listPages, type Copy } from './find-copy.js';
import { findTemplate } from './find-template.js';
import { fullLoadByTurbo } from './full-load.js';
import { heedAnswer } from './heed-answer.js';
import { STORAGE_PATIENCE, type Kit } from './kit.js';
import { hasFailed, isHtml } from './response-kinds.js';
import { send } from './send.js';
import { linkMaySignIn } from './sign-in.js';
import { OWN_DOCUMENT, type Tab } from './tab.js';
import { tick } from './tick.js';

/** Answers a navigation or a Turbo Drive visit. */
export async function answerPage(kit: Kit, event: FetchEvent, tab: Tab): Promise<Response> {
  const { request } = event;
  const { incidents } = kit;
  const navigation = request.mode === 'navigate';
  const prefetch = request.headers.has('x-sec-purpose');
  const askedAt = (tab.askedAt = tick());
  const find = (finder = findPage): Promise<Copy | undefined> =>
    finder(kit, request.url, navigation ? kit.owner.record.user : tab.facts?.user);

  /** A site's root often only redirects, and it is what people have bookmarked. */
  async function findHome(): Promise<Response | undefined> {
    if (!navigation || kit.keyOf(request.url) !== kit.settings.scope) return undefined;
    const home = (await listPages(kit, kit.owner.record.user)).find(
      (page) => page.home && page.url !== kit.settings.scope,
    );
    return home && Response.redirect(home.href);
  }

  function giveCopy({ record, response }: Copy): Response {
    if (navigation) tab.serve({ url: request.url, user: kit.owner.record.user, tenant: record.tenant });
    // Turbo may never show what it prefetches, and in an incident copies come first anyway.
    else tab.expectsCopy = !incidents.down && !prefetch;
    event.waitUntil(kit.copies.touch(record));
    return response;
  }

  async function giveLive(response: Response): Promise<Response> {
    const { status, headers, type } = response;
    if (navigation) tab.response = { url: request.url, status, headers, type };
    else tab.swapStatus = status;
    if (hasFailed(response) && !prefetch) kit.noteSetback();
    if (navigation && !hasFailed(response) && linkMaySignIn(request.url, response)) kit.owner.doubt(askedAt);
    if (isHtml(response.headers)) {
      tab.hold(
        navigation ? OWN_DOCUMENT : kit.keyOf(response.url),
        capture(response, kit.settings, request.signal),
      );
    }
    // What is held lives in this worker's memory, so a new release has to wait until it is saved.
    if (response.ok && isHtml(response.headers)) event.waitUntil(within(3 * SECOND, tab.saved));
    if (response.ok && isDetected(incidents.monitor.incident)) event.waitUntil(incidents.monitor.hint());
    const heeded = heedAnswer(kit, request.url, response, askedAt);
    event.waitUntil(heeded);
    if (!response.ok) await within(STORAGE_PATIENCE, heeded);
    return response;
  }

  const down = await incidents.stillDown();
  // The worker follows the status document with no page's help.
  if (kit.isLoaded) event.waitUntil(incidents.monitor.wake().then(() => kit.retirement));
  if (down) {
    const copy = await find();
    if (copy) return giveCopy(copy);
    const home = await findHome();
    if (home) return home;
  }

  const patienceEnds = performance.now() + kit.settings.timeout;
  const attempt = send(request, down);
  if (!down) event.waitUntil(kit.httpCached.recall());
  let response = await incidents.watch(attempt.response);
  if (response && !hasFailed(response)) return giveLive(response);

  await within(kit.settings.timeout, kit.loaded);
  const outage = response && incidents.investigate();
  if (outage) event.waitUntil(outage);
  // A working backend has just redirected here, and may have signed someone else in on the way.
  const copy = navigation && tab.redirectedFrom && outage && !(await outage) ? undefined : await find();
  if (copy) {
    attempt.abandon();
    return giveCopy(copy);
  }

  // With nothing to show in its place, the server gets every chance.
  if (!incidents.down) response ??= await incidents.untilIncident(attempt.response);
  response ??= await within(patienceEnds - performance.now(), attempt.response);
  if (response) {
    if (hasFailed(response)) await (outage ?? incidents.investigate());
    if (!hasFailed(response) || !incidents.down) return giveLive(response);
  }
  attempt.abandon();
  const home = !down && (await findHome());
  if (home) return home;
  const assembled = await find(findTemplate).catch(() => undefined);
  if (assembled) return giveCopy(assembled);
  if (!prefetch) kit.noteSetback();
  if (navigation) return fallbackPage(kit, tab, request.url, kit.trails.to(event.resultingClientId));
  // Turbo would keep a prefetched answer until after the outage.
  return prefetch ? Response.error() : fullLoadByTurbo();
}
