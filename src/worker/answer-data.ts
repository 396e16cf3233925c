import { MINUTE, SECOND, within } from '../core/time.js';
import { capture, isHtml } from './capture.js';
import { findData, type Copy } from './find-copy.js';
import { hasFailed } from './incident-manager.js';
import type { Kit } from './kit.js';
import { saveData } from './save-data.js';
import { worker } from './scope.js';
import { send } from './send.js';
import { heedAnswer } from './session-signs.js';
import { tick, type Tab } from './tabs.js';
import { acceptOf, isExpectedType } from './variants.js';

/** Answers a GET by `fetch` or XHR. */
export async function answerData(kit: Kit, event: FetchEvent, tab: Tab): Promise<Response> {
  const { request } = event;
  const { incidents } = kit;
  const askedAt = tick();
  const factsWhenAsked = tab.facts;
  const askedAsOwner = kit.owner.is(factsWhenAsked?.user);
  const { generation } = kit.copies;
  const find = async (): Promise<Copy | undefined> =>
    tab.facts && findData(kit, request, tab.facts.user, tab.facts.tenant);

  async function giveCopy({ record, response }: Copy): Promise<Response> {
    const { facts } = tab;
    if (facts && incidents.down && record.savedAt < (facts.dataSavedAt ?? Infinity)) {
      facts.dataSavedAt = record.savedAt;
      kit.tabs.save();
      const client = await worker.clients.get(event.clientId);
      if (client) kit.inform(client);
    }
    event.waitUntil(kit.copies.touch(record));
    return response;
  }

  async function keep(response: Response): Promise<void> {
    if (response.redirected || !isExpectedType(acceptOf(request.headers), response.headers)) return;
    const captured = await capture(response, kit.settings, request.signal);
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
    if (askedAsOwner || !factsWhenAsked) event.waitUntil(keep(response));
    event.waitUntil(heedAnswer(kit, request.url, response, askedAt));
    return response;
  }

  const down = await incidents.stillDown();
  const first = down && (await find());
  if (first) return giveCopy(first);

  const attempt = send(request, down);
  let response = await incidents.watch(attempt.response);
  const isCopy = tab.source === 'copy';
  if (!response && !isCopy) response = await incidents.untilIncident(attempt.response);
  if (response && (!hasFailed(response) || request.signal.aborted)) return giveLive(response);

  const outage = incidents.investigate();
  event.waitUntil(outage);
  if (!tab.facts && (await outage)) await within(SECOND, tab.announced);
  const copy = await find();
  if (!copy || !(isCopy || (await outage))) return giveLive(response ?? (await attempt.response));
  attempt.abandon();
  return giveCopy(copy);
}
