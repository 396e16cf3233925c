import { MINUTE, SECOND, within } from '../core/time.js';
import type { Kit } from './kit.js';
import { lands } from './landing.js';
import type { Tab } from './tab.js';

/** Tells a form from others that post to its URL. One that shows no fields, or may sign someone in, has no name. */
export function nameForm({ url }: Request, fields: URLSearchParams): string | undefined {
  const names = [...fields.keys()].join();
  return names && !/passw|pwd/i.test(names) ? `${url} ${names}` : undefined;
}

/** Waits for what comes of a form that met an outage: a stalled server may yet apply it, or it was sent again. */
export async function followFailedForm(
  kit: Kit,
  event: FetchEvent,
  tab: Tab,
  landed = lands(event),
): Promise<void> {
  kit.failedWriteClient = event.resultingClientId;
  await within(MINUTE, landed);
  if (isAnswered(kit, event, tab)) kit.noteFailedWrite(undefined);
}

/** The worker does not see the answer to a form. If that is neither a redirect nor a good page, it looks for an outage. */
export async function followForm(
  kit: Kit,
  event: FetchEvent,
  tab: Tab,
  name: string | undefined,
): Promise<void> {
  const sentAt = Date.now();
  const landed = lands(event);
  if (await within(kit.settings.timeout, landed)) await within(SECOND / 4, tab.announced);
  if (isAnswered(kit, event, tab) || !(await kit.incidents.investigate())) return;
  kit.noteFailedWrite(sentAt);
  kit.owner.noteFailedForm(name);
  await followFailedForm(kit, event, tab, landed);
}

const isAnswered = ({ tabs }: Kit, { resultingClientId }: FetchEvent, tab: Tab): boolean =>
  tabs.get(resultingClientId) !== tab || !!tab.unsaved;
