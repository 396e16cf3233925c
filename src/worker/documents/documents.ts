import { sleep } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import { openClients } from '../platform/scope.js';
import { lasting } from '../platform/state.js';
import { navigating, storable, type DocumentState, type Shown } from './document-state.js';
import { OpenDocument, prefetchId } from './open-document.js';

// The site's documents, by the browser's ids.

type StoredDocuments = Record<string, Omit<Shown, 'kind'> & { copy: boolean; fallback?: boolean }>;

/** Pages without the provider never speak, so only the latest are remembered. */
const MOST_SILENT = 30;

const byId = new Map<string, OpenDocument>();
let lastStored = '';
let owner: string | undefined;

const store = lasting<StoredDocuments>('tabs', (stored = {}) => {
  lastStored = '{}';
  for (const [id, { copy, fallback, ...shown }] of Object.entries(stored)) {
    const kind = fallback ? 'fallback' : copy ? 'copy' : 'live';
    // Asked for before anything that this worker will see.
    add(id, { content: { ...shown, kind }, askedAt: -1 });
  }
});

function save(): void {
  const stored: StoredDocuments = {};
  for (const { id, shown, isCopy: copy } of all()) {
    if (!shown) continue;
    const { kind, ...rest } = storable(shown, owner);
    stored[id] = { ...rest, unsaved: undefined, copy, fallback: kind === 'fallback' };
  }
  if (lastStored !== (lastStored = JSON.stringify(stored))) store(stored);
}

function add(id: string, state: DocumentState): OpenDocument {
  const document = new OpenDocument(id, state, save);
  byId.set(id, document);
  return document;
}

/** Counts from the next time that they are stored, as they are whenever they are listed. */
export function followOwner(user: string | undefined): void {
  owner = user;
}

export const get = (id: string): OpenDocument | undefined => byId.get(id);
export const all = (): OpenDocument[] => [...byId.values()];
export const forgetAll = (): void => byId.clear();
export const anyArriving = (): boolean => all().some(({ isArriving }) => isArriving);

/** Begins a document, or the next hop of its navigation. */
export function open(id: string, askedAt?: number, byWrite?: boolean): OpenDocument {
  const opened = add(id, navigating(get(id)?.state, askedAt, byWrite));
  const silent = all().filter(({ shown }) => !shown);
  for (const oldest of silent.slice(0, -MOST_SILENT)) byId.delete(oldest.id);
  return opened;
}

/** The same for a request. Each prefetch is a new one, whatever was prefetched at its address before. */
export function openFor(
  { resultingClientId: id, request: { url } }: FetchEvent,
  askedAt: number,
): OpenDocument {
  // The long polls of closed pages would use up the connections that this one needs.
  if (all().some(({ fetches }) => fetches.anyOpen)) void present();
  if (!id) byId.delete(prefetchId(url));
  return open(id || prefetchId(url), askedAt);
}

/** What the worker saw of a prefetch belongs to the page that is made of it. */
export function adoptPrefetch(id: string, url: string): OpenDocument | undefined {
  const document = get(prefetchId(url));
  if (!document) return undefined;
  byId.delete(document.id);
  document.rename(id);
  byId.set(id, document);
  return document;
}

export const showing = (url: string): OpenDocument[] =>
  all().filter(({ shown }) => shown && withoutFragment(shown.url) === url);

/** The pages that may have made a request. Only Chromium names it for a navigation. */
export const sourcesOf = ({ clientId, request }: FetchEvent): OpenDocument[] =>
  clientId ? [get(clientId) ?? []].flat() : showing(request.referrer);

/** The likeliest of them. */
export function sourceOf(event: FetchEvent): OpenDocument | undefined {
  const candidates = sourcesOf(event);
  return candidates.findLast(({ isCopy, shown }) => !isCopy && !shown?.silent) ?? candidates.at(-1);
}

/** Its client, if it is still open. An earlier page at its address could otherwise be taken for it. */
export const senderOf = async (event: FetchEvent): Promise<WindowClient | undefined> =>
  (await present()).find(([, document]) => document === sourceOf(event))?.[0];

/** The open pages that have a provider. Closed ones are forgotten on the way, and their requests ended. */
export async function present(): Promise<[WindowClient, OpenDocument][]> {
  const known = all().filter(({ shown, fetches }) => shown ?? fetches.anyOpen);
  const clients = await openClients();
  const found = known.flatMap<[WindowClient, OpenDocument]>((document) => {
    const client = clients.find(({ id }) => id === document.id);
    if (client) return document.shown && !document.shown.silent ? [[client, document]] : [];
    if (!document.mayBeUnlisted) {
      byId.delete(document.id);
      document.closed.abort();
    }
    return [];
  });
  save();
  return found;
}

/** Waits, briefly, for the documents that are on their way to say whose they are. */
export async function settled(): Promise<void> {
  while (anyArriving()) await sleep(25);
}
