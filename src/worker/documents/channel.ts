import { Channel } from '../../core/channel.js';
import type { Markup, PageCalls } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import type { Capture } from '../platform/capture.js';
import { charsetOf } from '../platform/responses.js';
import { worker } from '../platform/scope.js';
import { present } from './documents.js';

/** The line to the pages, which can see and do some things that a worker cannot. */
export const channel = new Channel<PageCalls, Client>();

const awaited = new Map<Promise<unknown>, string>();

/** The status of a script's request that the worker has left alone, if its page sees it end after `since`. */
export async function askForStatus(
  { clientId, request: { url } }: FetchEvent,
  since: number,
): Promise<number | undefined> {
  const client = await worker.clients.get(clientId);
  return client && channel.ask(client, 'untilAnswered', { url, since }, 30 * SECOND).catch(() => undefined);
}

/** The same for one that may change the session, which `allAnswered` waits for. */
export function untilAnswered(event: FetchEvent): Promise<number | undefined> {
  // The request left a moment before the worker heard of it.
  const status = askForStatus(event, Date.now() - SECOND / 20).finally(() => awaited.delete(status));
  awaited.set(status, event.clientId);
  return status;
}

/** Settles when a page has told of every such request. */
export const allAnswered = ({ id }: Client): Promise<unknown> =>
  Promise.all([...awaited].flatMap(([status, clientId]) => (clientId === id ? [status] : [])));

const READING_TIME = 5 * SECOND;

async function markupFor(url: string, { body, headers }: Capture): Promise<Markup> {
  const bytes = await body.arrayBuffer();
  return { bytes, charset: charsetOf(headers, bytes), url };
}

type Described = ReturnType<PageCalls['describe']>;

/** Has a page read some markup, and with a `selector`, its links too. */
export const describeIn = async (
  client: Client,
  url: string,
  captured: Capture,
  selector?: string,
): Promise<Described> =>
  channel.ask(client, 'describe', { ...(await markupFor(url, captured)), selector }, READING_TIME);

export const fillIn = async (client: Client, url: string, shell: Capture): Promise<string | undefined> =>
  channel.ask(client, 'fill', await markupFor(url, shell), READING_TIME);

/** The open pages that can read markup. */
export const readers = async (): Promise<Client[]> =>
  (await present()).flatMap(([client, { shown }]) => (shown?.kind === 'fallback' ? [] : client));

/** Gives `undefined` if no open page answers. */
async function askAny<T>(ask: (client: Client) => Promise<T>): Promise<T | undefined> {
  for (const client of await readers()) {
    const answer = await ask(client).catch(() => undefined);
    if (answer) return answer;
  }
  return undefined;
}

export const describe = (url: string, captured: Capture, selector?: string): Promise<Described | undefined> =>
  askAny((client) => describeIn(client, url, captured, selector));

export const linksIn = (url: string, captured: Capture, selector: string): Promise<string[] | undefined> =>
  askAny(async (client) =>
    channel.ask(client, 'linksIn', { ...(await markupFor(url, captured)), selector }, READING_TIME),
  );
