import { Channel } from '../../core/channel.js';
import type { Description, PageCalls } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import type { Capture } from '../platform/capture.js';
import { charsetOf } from '../platform/responses.js';
import { worker } from '../platform/scope.js';
import { present } from './documents.js';

/** The line to the pages, which can see and do some things that a worker cannot. */
export const channel = new Channel<PageCalls, Client>();

/** The status of a script's request that the worker has left alone, if its page sees it end. */
export async function untilAnswered({ clientId, request: { url } }: FetchEvent): Promise<number | undefined> {
  // The request left a moment before the worker heard of it.
  const since = Date.now() - SECOND / 20;
  const client = await worker.clients.get(clientId);
  return client && channel.ask(client, 'untilAnswered', { url, since }, 30 * SECOND).catch(() => undefined);
}

/** Has a page read some markup. */
export async function describeIn(client: Client, url: string, captured: Capture): Promise<Description> {
  const bytes = await captured.body.arrayBuffer();
  return channel.ask(
    client,
    'describe',
    { bytes, charset: charsetOf(captured.headers, bytes), url },
    5 * SECOND,
  );
}

/** The same by any open page. Gives `undefined` if there is none. */
export async function describe(url: string, captured: Capture): Promise<Description | undefined> {
  for (const [client, { shown }] of await present()) {
    const description =
      shown?.kind !== 'fallback' && (await describeIn(client, url, captured).catch(() => undefined));
    if (description) return description;
  }
  return undefined;
}
