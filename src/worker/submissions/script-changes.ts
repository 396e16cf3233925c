import { MINUTE, SECOND, sleep, within } from '../../core/time.js';
import { askForStatus, channel } from '../documents/channel.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import { changed } from '../platform/changes.js';
import { PATIENCE, worker } from '../platform/scope.js';
import * as site from '../site/site.js';
import { noteChange, withdrawChange } from './last-change.js';

// Which of a script's writes are changes. The worker sees none of their answers.

/** Firefox dates a failure by the request's start, which a sleeping worker hears of much later. */
const LOOK_BACK = SECOND;

/** The latest to each URL, while its answer could be taken for another's. */
const recent = new Map<string, { isAlone: boolean }>();

/** Tells a page that its write has left. Resolves to whether that is the person's. */
export async function tellOfWrite({ id, shown }: OpenDocument, url: string): Promise<boolean> {
  const client = await worker.clients.get(id);
  const said = client && channel.ask(client, 'passed', url, MINUTE).then(Boolean, () => false);
  if (!shown || shown.silent) return false;
  do {
    const answer = said && (await within(PATIENCE, said));
    if (answer !== undefined) return answer;
  } while (said && (await worker.clients.get(id)));
  // The page has gone before it could say, and a heartbeat does not make it do that.
  return true;
}

/** It counts from the start, because its answer often goes unseen and a wrong guess only warns. */
export async function followChange(
  event: FetchEvent,
  { fetches }: OpenDocument,
  sentAt: number,
): Promise<void> {
  const { url } = event.request;
  const earlier = recent.get(url);
  const followsRead = fetches.wasRead(url, sentAt - LOOK_BACK - site.settings.timeout, sentAt);
  const write = { isAlone: !earlier && !followsRead };
  if (earlier) earlier.isAlone = false;
  recent.set(url, write);
  noteChange(sentAt);
  changed('outcomes');

  const status = await askForStatus(event, sentAt - LOOK_BACK);
  setTimeout(() => recent.get(url) === write && recent.delete(url), LOOK_BACK);
  if (!write.isAlone || !(await showsFailure(status))) return;
  withdrawChange(sentAt);
  changed('outcomes');
}

async function showsFailure(status: number | undefined): Promise<boolean> {
  if (status !== 0) return (status ?? 0) >= 400;
  // With no outage to explain it, the page has only stopped waiting.
  await incidents.untilIncident(sleep(site.settings.timeout));
  return incidents.isFailing();
}
