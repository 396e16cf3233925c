import { WHOLE_PAGE_HEADER } from '../core/protocol.js';
import { MINUTE, SECOND, sleep, within } from '../core/time.js';
import { capture, watchReader } from './capture.js';
import { findData, findPage, type Copy } from './find-copy.js';
import { fullLoadByHtmx } from './full-load.js';
import { heedAnswer } from './heed-answer.js';
import type { Kit } from './kit.js';
import { hasFailed, isHtml } from './response-kinds.js';
import { saveData } from './save-data.js';
import { worker } from './scope.js';
import { send } from './send.js';
import type { Tab } from './tab.js';
import { tick } from './tick.js';
import { acceptOf, isExpectedType, isHtmxVisit, takesWholePage } from './variants.js';

function markedAsWhole({ record, response }: Copy): Copy {
  const headers = new Headers([...response.headers, [WHOLE_PAGE_HEADER, '1']]);
  return { record, response: new Response(response.body, { headers }) };
}

/** Answers a GET by `fetch` or XHR. */
export async function answerData(kit: Kit, event: FetchEvent, tab: Tab): Promise<Response> {
  const { request } = event;
  const { incidents } = kit;
  const askedAt = tick();
  const boosted = request.headers.has('hx-boosted');
  const factsWhenAsked = tab.facts;
  const askedAsOwner = kit.owner.is(factsWhenAsked?.user);
  const { generation } = kit.copies;
  const gaveUp = new AbortController();

  async function find(): Promise<Copy | undefined> {
    if (!tab.facts) return undefined;
    const { user, tenant } = tab.facts;
    const data = await findData(kit, request, user, tenant);
    // A full load or a preload renews the page, but not what htmx once got at its address.
    if (!(data ? isHtmxVisit : takesWholePage)(request.headers)) return data;
    const page = await findPage(kit, request.url, user);
    if (!page || (data && data.record.savedAt > page.record.savedAt)) return data;
    if (boosted) return markedAsWhole(page);
    return !tenant || page.record.tenant === tenant ? page : data;
  }

  async function giveCopy({ record, response }: Copy): Promise<Response> {
    const { facts } = tab;
    if (facts && incidents.down && record.savedAt < (facts.dataSavedAt ?? Infinity)) {
      facts.dataSavedAt = record.savedAt;
      kit.tabs.save();
      const client = await worker.clients.get(event.clientId);
      if (client) kit.inform(client);
    }
    if (tab.isSpinningOn(record.id)) await sleep(SECOND);
    else event.waitUntil(kit.copies.touch(record));
    return response;
  }

  async function keep(response: Response): Promise<void> {
    if (response.redirected || !isExpectedType(acceptOf(request.headers), response.headers)) return;
    const captured = await capture(response, kit.settings, gaveUp.signal);
    if (!captured) return;
    await within(MINUTE / 2, tab.announced);
    const facts = factsWhenAsked ?? tab.facts;
    // A page that was still loading may itself have caused the last wipe.
    if (facts)
      await saveData(kit, request, captured, facts, factsWhenAsked ? generation : kit.copies.generation);
  }

  function giveLive(response: Response): Response {
    // The markup may replace the provider, which then speaks for this request.
    if (isHtml(response.headers)) Object.assign(tab, { askedAt, swapStatus: response.status });
    if (isHtml(response.headers) && boosted)
      tab.hold(kit.keyOf(response.url), capture(response, kit.settings, gaveUp.signal));
    if (askedAsOwner || !factsWhenAsked) event.waitUntil(within(5 * SECOND, keep(response)));
    event.waitUntil(heedAnswer(kit, request.url, response, askedAt));
    return watchReader(response, gaveUp);
  }

  const down = await incidents.stillDown();
  const first = down && (await find());
  if (first) return giveCopy(first);

  const attempt = send(request, down, request.keepalive ? undefined : tab.closed.signal);
  let response = await incidents.watch(attempt.response);
  const isCopy = tab.source === 'copy';
  if (!response && !isCopy) response = await incidents.untilIncident(attempt.response);
  if (response && (!hasFailed(response) || request.signal.aborted || tab.closed.signal.aborted))
    return giveLive(response);

  const outage = incidents.investigate();
  event.waitUntil(outage);
  if (!tab.facts && (await outage)) await within(SECOND, tab.announced);
  const copy = await find();
  // A page says that it is a copy, so it may stand in for one that fails alone. Data would pass for live.
  const asPage = boosted && copy?.record.kind === 'page';
  if (copy && (isCopy || asPage || (await outage))) {
    if (asPage) tab.expectsCopy = !incidents.down;
    attempt.abandon();
    return giveCopy(copy);
  }
  if (!boosted || !(await outage)) return giveLive(response ?? (await attempt.response));

  // htmx shows nothing for an error. A full load has the template and the fallback page behind it.
  response ??= await within(kit.settings.timeout, attempt.response);
  if (response && !hasFailed(response)) return giveLive(response);
  attempt.abandon();
  return fullLoadByHtmx(request.url);
}
