import type { PageCalls } from '../../core/protocol.js';
import { fieldsSignOut, isSignOut } from '../../core/sign-out.js';
import { MINUTE, SECOND, within } from '../../core/time.js';
import { wipeDrafts, wipeStorage } from '../../core/wipe-storage.js';
import * as copies from '../copies/copies.js';
import { pageId } from '../copies/schema.js';
import { channel, untilAnswered } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import { isPrefetch } from '../frameworks/index.js';
import * as incidents from '../incidents/incidents.js';
import { isSignInPage, mayOnlyMention } from '../owner/evidence.js';
import * as owner from '../owner/owner.js';
import { LONGEST_PAUSE, USUAL_PAUSE } from '../owner/ownership.js';
import { mediaType } from '../platform/responses.js';
import { isOwn, openClients, PATIENCE, worker } from '../platform/scope.js';
import { tick } from '../platform/tick.js';
import * as site from '../site/site.js';

// A request that looks like signing out, from its start until the server can be asked what came of it.

/** One page gives way a moment before the next is listed. */
const LONGEST_GAP = 1.5 * SECOND;

let begunAt = -Infinity;
/** The latest. Before it is seen to end, its suspicion may have lapsed, or the same user signed in again. */
let leaving: { epoch: string; doubtful: boolean } | undefined;

/** Until it lands, any page may be its answer. */
export const isUnderWay = (): boolean => performance.now() - begunAt < MINUTE;

export function looksLikeOne({ url, method, headers }: Request, fields?: URLSearchParams): boolean {
  if (!isOwn(url) || isPrefetch(headers)) return false;
  if (method === 'GET' && owner.state.harmless?.includes(site.keyOf(url))) return false;
  return (
    isSignOut(new URL(url), site.settings, method) || fieldsSignOut(fields ?? [], new URL(url), site.settings)
  );
}

/** Whether it looks like one and is not known to be harmless. If so, the copies are withheld from now on. */
export async function begins(event: FetchEvent, fields?: URLSearchParams): Promise<boolean> {
  const { request } = event;
  const navigation = request.mode === 'navigate';
  await site.loadedOrLate;
  const likely = looksLikeOne(request, fields);
  // The worker does not read an upload's fields, but its page has.
  const unread = navigation && mediaType(request.headers) === 'multipart/form-data';
  if (owner.state.user === '' || !(likely || unread)) return false;
  const [intent, copy] = await Promise.all([
    intentBehind(event),
    // A page that has been saved has been fetched with no harm.
    request.method === 'GET' && within(PATIENCE, copies.store.record(pageId(site.keyOf(request.url)))),
  ]);
  if (copy || (likely ? intent === 'write' : intent !== 'sign-out')) return false;
  event.waitUntil(begin(!navigation, mayOnlyMention(request, site.settings)));
  return true;
}

/** Asked rather than told, because a page's message may arrive after its request. */
async function intentBehind(event: FetchEvent): Promise<ReturnType<PageCalls['intent']>> {
  const client = await documents.senderOf(event);
  return client && channel.ask(client, 'intent', undefined, PATIENCE).catch(() => undefined);
}

export async function begin(byScript = false, doubtful = false): Promise<void> {
  const { scope } = worker.registration;
  if (!byScript) begunAt = performance.now();
  if (!site.isLoaded) await site.loaded;
  leaving = { epoch: owner.state.epoch, doubtful };
  if (!site.isDormant()) return owner.hear({ is: 'sign-out', at: tick(), pause: LONGEST_PAUSE, doubtful });
  // The state may only be unreadable, and then nothing could be withheld. Deleting creates no storage.
  await Promise.all([wipeStorage(scope), doubtful || wipeDrafts(scope)]);
}

export function end(): void {
  begunAt = -Infinity;
}

/** It has found no server. */
export function failed(): void {
  end();
  if (owner.state.suspicion) owner.hear({ is: 'reply', at: tick(), found: 'silence' });
}

/**
 * The server has answered it, so only what it says from now on counts. `ordinary` is the request, if its
 * answer gave no sign of ending anything.
 */
export function answered(pause = USUAL_PAUSE, ordinary?: Request | false): void {
  const { user, epoch, suspicion } = owner.state;
  const suspect = ordinary && ordinary.method === 'GET' ? site.keyOf(ordinary.url) : undefined;
  if (suspicion === 'sign-out' || (user && epoch === leaving?.epoch))
    owner.hear({ is: 'sign-out', at: tick(), pause, suspect, doubtful: leaving?.doubtful });
}

/** Follows one that the browser sends, or a navigation that it has led to. */
export function watch(event: FetchEvent, result?: OpenDocument): void {
  const { request, resultingClientId } = event;
  // A goodbye page may name the user who is leaving, so it counts as older than the sign-out.
  if (request.mode === 'navigate') result ??= documents.open(resultingClientId, 0, request.method !== 'GET');
  if (result) return event.waitUntil(within(LONGEST_PAUSE, follow(request, result)));
  void untilAnswered(event).then(
    (status) => status !== undefined && answered(undefined, status === 200 && request),
  );
  event.waitUntil(incidents.monitor.hint());
}

async function follow(request: Request, document: OpenDocument): Promise<void> {
  const landed = await landingOf(document);
  if (!landed) return;
  end();
  if (landed !== 'elsewhere') await within(USUAL_PAUSE, document.announced);
  const { shown, state } = document;
  if (shown) return answered(0, !state.redirected && !!shown.unsaved && request);
  document.note({ is: 'foreign' });
  // Another site may be the one to end the session, so this one's word would come too early.
  const place = landed === 'elsewhere' ? landed : state.redirected && isSignInPage(landed.url) && 'sign-in';
  if (place !== 'elsewhere') answered(0);
  if (place && !incidents.isFailing()) owner.hear({ is: 'ending', at: tick(), place });
}

/** Nothing if a redirect or another navigation takes over. A tab that goes to another site is no longer listed. */
async function landingOf(document: OpenDocument): Promise<{ url: string } | 'elsewhere' | undefined> {
  let [tabsAtFirst, allThereAt] = [-1, 0];
  for (let pause = 20; documents.get(document.id) === document; pause = Math.min(pause * 1.25, 250)) {
    const clients = await openClients();
    const landed = document.shown ?? clients.find(({ id }) => id === document.id);
    if (landed || !isUnderWay()) return documents.get(document.id) === document ? landed : undefined;
    const tabs = clients.filter(({ frameType }) => frameType !== 'nested').length;
    if (tabsAtFirst < 0) tabsAtFirst = tabs;
    if (tabs >= tabsAtFirst) allThereAt = performance.now();
    if (performance.now() - allThereAt > LONGEST_GAP) return 'elsewhere';
    await within(pause, document.announced);
  }
  return undefined;
}
