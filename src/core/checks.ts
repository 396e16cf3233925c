import { causeOf } from './problem.js';
import { readBody } from './read-body.js';
import type { Settings } from './settings.js';
import { parseStatus, type StatusReading } from './status/parse-status.js';
import { SECOND } from './time.js';

export interface StatusCheck extends StatusReading {
  /** False when there was no document to read, as opposed to a malformed one. */
  reachable: boolean;
}

const LARGEST_STATUS_DOCUMENT = 1024 * 1024;

/** Reads a status document from any answer, since a health check fails with a 4xx or 5xx. */
export async function readStatus(response: Response, component: string | undefined): Promise<StatusCheck> {
  const { ok, status, headers } = response;
  let reading: StatusReading;
  try {
    reading = parseStatus(await (await readBody(response, LARGEST_STATUS_DOCUMENT)).text(), component);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reading = { problems: ['it is larger than 1 MB'] };
  }
  // A gateway's own `{"status": "error"}` says that the document is missing, not that the site is down.
  const gateway =
    reading.format === 'health+json' &&
    [401, 403, 404, 405, 429].includes(status) &&
    !headers.get('content-type')?.includes('health');
  return ok || (reading.verdict && !gateway)
    ? { ...reading, reachable: true }
    : { reachable: false, problems: [`it answered ${status}`] };
}

/** Without credentials, so that a check never keeps a session alive. */
export async function fetchStatus(url: string, { timeout, statusComponent }: Settings): Promise<StatusCheck> {
  try {
    const signal = AbortSignal.timeout(Math.max(timeout, 3 * SECOND));
    return await readStatus(
      await fetch(url, { cache: 'no-store', credentials: 'omit', signal }),
      statusComponent,
    );
  } catch (error) {
    return { reachable: false, problems: [`it could not be read: ${causeOf(error)}`] };
  }
}
