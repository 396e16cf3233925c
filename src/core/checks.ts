import { causeOf } from './problem.js';
import { discard, readBody } from './read-body.js';
import type { Settings } from './settings.js';
import { parseStatus, type StatusReading } from './status-document.js';
import { SECOND } from './time.js';

export interface StatusCheck extends StatusReading {
  /** False when there was no document to read, as opposed to a malformed one. */
  reachable: boolean;
}

const LARGEST_STATUS_DOCUMENT = 1024 * 1024;

/** Without credentials, so that a check never keeps a session alive. */
const uncached = (timeout: number): RequestInit => ({
  cache: 'no-store',
  credentials: 'omit',
  signal: AbortSignal.timeout(timeout),
});

export async function fetchStatus(url: string, { timeout }: Settings): Promise<StatusCheck> {
  try {
    const response = await fetch(url, uncached(Math.max(timeout, 3 * SECOND)));
    const reading = parseStatus(await (await readBody(response, LARGEST_STATUS_DOCUMENT)).text());
    if (reading.verdict || response.ok) return { ...reading, reachable: true };
    return { reachable: false, problems: [`it answered ${response.status}`] };
  } catch (error) {
    return { reachable: error instanceof RangeError, problems: [`it could not be read: ${causeOf(error)}`] };
  }
}

/** The statuses by which a proxy or a CDN says that the backend did not answer. */
const isGatewayFailure = (status: number): boolean =>
  (status >= 502 && status <= 504) || (status >= 520 && status <= 529);

/** Whether the backend answers at all. A redirect, a 404 or its own 500 is an answer. */
export async function probe({ probeUrl, timeout }: Settings): Promise<boolean> {
  try {
    const response = await fetch(probeUrl, { ...uncached(timeout), method: 'HEAD', redirect: 'manual' });
    discard(response);
    return !isGatewayFailure(response.status);
  } catch {
    return false;
  }
}
