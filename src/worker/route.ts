import type { Phase } from '../core/incident.js';
import { matchesUrl } from '../core/patterns.js';
import type { Settings } from '../core/settings.js';
import { isSignOut } from '../core/sign-out.js';

/** `wait` is a GET whose route depends on state that is still being read. */
export type Route = 'leave' | 'wait' | 'sign-out' | 'write' | 'refuse' | 'page' | 'asset' | 'data';

export type RequestFacts = Pick<Request, 'url' | 'method' | 'mode' | 'destination' | 'headers' | 'keepalive'>;

export interface Situation {
  settings: Pick<Settings, 'scope' | 'statusUrl' | 'bypass' | 'logout'>;
  /** Unknown in a worker that has just woken. */
  phase: Phase | undefined;
  /** What sent the request: a live page with the provider, a copy, a page still loading, or none of these. */
  source: 'live' | 'copy' | 'loading' | undefined;
  /** A sign-out is under way, or the server has sent this navigation on to a page for an ended session. */
  sessionEnding: boolean;
}

const PAGES = /^(document|i?frame)$/;
const DOWNLOADS =
  /(\.(zip|gz|tgz|tar|7z|rar|pdf|csv|xlsx?|docx?|pptx?|od[st]|iso|dmg|exe|msi|apk|mp[34])|\d\/download\/?)$/i;
const ASSETS = /^(script|style|font|image|manifest|worker|sharedworker|json|xslt)$/;

export const isDownload = ({ pathname }: URL): boolean => DOWNLOADS.test(pathname);

/** Turbo Drive replaces the whole page with what it fetches. A script's `Turbo.fetch` carries its id too. */
const isTurboVisit = ({ headers }: Pick<Request, 'headers'>): boolean =>
  headers.has('x-turbo-request-id') &&
  !headers.has('turbo-frame') &&
  !headers.has('x-requested-with') &&
  !!headers.get('accept')?.startsWith('text/html');

export function route(request: RequestFacts, { settings, phase, source, sessionEnding }: Situation): Route {
  const { method, headers, destination } = request;
  const url = new URL(request.url);
  const navigation = request.mode === 'navigate';
  const own = settings.scope.startsWith(`${url.origin}/`);
  const asset = ASSETS.test(destination);
  const down = phase === 'incident' || phase === 'recovering';

  if (!url.protocol.startsWith('http') || method === 'HEAD' || method === 'OPTIONS') return 'leave';
  if (!asset && isSignOut(url, own ? settings.logout : [], method)) return 'sign-out';
  if (!own && !asset) return 'leave';
  const bypassed = matchesUrl(settings.bypass, url);

  if (method !== 'GET') {
    const readonly = source === 'copy' || (down && source === 'live');
    return readonly && !request.keepalive && !bypassed ? 'refuse' : 'write';
  }

  const stream = headers.has('range') || headers.get('accept')?.includes('text/event-stream');
  const answerable = navigation ? PAGES.test(destination) && !isDownload(url) : asset || !destination;
  if (bypassed || stream || !answerable || request.url === settings.statusUrl) return 'leave';
  // The worker's own CSP may forbid what the page's allows, so other origins are answered only for need.
  if (!phase) return own ? 'wait' : 'leave';
  // Chromium hangs on `Clear-Site-Data` in a navigation that a worker answers.
  if (navigation) return sessionEnding && !down ? 'leave' : 'page';
  if (!source) return 'leave';
  if (asset) return own || down || source === 'copy' ? 'asset' : 'leave';
  return isTurboVisit(request) ? 'page' : 'data';
}
