import type { Phase } from '../../core/incident.js';
import { laterFileIn } from '../../core/later-file.js';
import { matchesUrl } from '../../core/patterns.js';
import type { Settings } from '../../core/settings.js';
import { isKeyedWrite } from '../../core/write-actions.js';
import { carriesWriteKey } from '../../core/write-links.js';
import { isPrefetch, visitOf } from '../frameworks/index.js';

/** `wait` is a GET whose route depends on state that is still being read. A write is looked at for a sign-out later. */
export type Route =
  'leave' | 'wait' | 'sign-out' | 'watch sign-out' | 'write' | 'refuse' | 'page' | 'asset' | 'data' | 'later';

export type RequestFacts = Pick<Request, 'url' | 'method' | 'mode' | 'destination' | 'headers' | 'keepalive'>;

export interface Situation {
  settings: Pick<Settings, 'scope' | 'statusUrl' | 'bypass'>;
  /** Unknown in a worker that has just woken. */
  phase: Phase | undefined;
  /** What sent the request: a live page with the provider, a copy, a page still loading, or none of these. */
  source: 'live' | 'copy' | 'loading' | undefined;
  /** The server has sent this navigation on from another address. */
  redirected: boolean;
  /** It looks like signing out, and is not yet known to be harmless. */
  signsOut: boolean;
  /** The worker has just given it back to the browser. */
  handedBack: boolean;
}

const PAGES = /^(document|i?frame)$/;
const ASSETS = /^(script|style|font|image|manifest|worker|sharedworker|json|xslt)$/;

export function route(request: RequestFacts, situation: Situation): Route {
  const { settings, phase, source, signsOut, redirected, handedBack } = situation;
  const { method, headers, destination } = request;
  const url = new URL(request.url);
  const navigation = request.mode === 'navigate';
  const own = settings.scope.startsWith(`${url.origin}/`);
  const asset = ASSETS.test(destination);
  const down = phase === 'incident' || phase === 'recovering';

  if (!url.protocol.startsWith('http') || method === 'HEAD' || method === 'OPTIONS') return 'leave';
  if (!own && !asset) return 'leave';
  const bypassed = matchesUrl(settings.bypass, url);
  const readonly = source === 'copy' || (down && source === 'live');

  if (method !== 'GET') return readonly && !request.keepalive && !bypassed ? 'refuse' : 'write';

  if (handedBack) return 'leave';
  if (destination === 'script' && laterFileIn(request.url)) return 'later';
  // A script's is taken only where it may need a copy, or find no server.
  if (signsOut && !asset) return navigation || down || source === 'copy' ? 'sign-out' : 'watch sign-out';
  const stream = headers.has('range') || headers.get('accept')?.includes('text/event-stream');
  const answerable = navigation ? PAGES.test(destination) : asset || !destination;
  if (bypassed || stream || !answerable || request.url === settings.statusUrl) return 'leave';
  // The worker's own CSP may forbid what the page's allows, so other origins are answered only for need.
  if (!phase) return own ? 'wait' : 'leave';
  const isLink = navigation
    ? destination === 'document' && !redirected
    : !!visitOf(headers) && !isPrefetch(headers);
  // Outside an incident the browser has sent it already, and only its page could have refused it.
  if (isLink && down && readonly && carriesWriteKey(url)) return 'refuse';
  if (navigation) return 'page';
  if (!source) return 'leave';
  if (asset) return own || down || source === 'copy' ? 'asset' : 'leave';
  if (visitOf(headers) === 'page') return 'page';
  // A copy of its answer would say "done" to a change that was never sent.
  if (!visitOf(headers) && isKeyedWrite(url)) return readonly ? 'refuse' : 'leave';
  return 'data';
}
