import type { Framework } from './framework.js';

/** Versions 2 and 4. The one names the element that asks in `HX-Trigger`, and the other in `HX-Source`. */
export const htmx: Framework = {
  partHeaders: [
    ...['hx-request', 'hx-boosted', 'hx-target', 'hx-history-restore-request'],
    ...['hx-trigger', 'hx-source', 'hx-request-type'],
  ],
  prefetchHeader: 'hx-preloaded',
  hasSent: (request) => request.has('hx-request') || !!htmx.visitOf(request),
  visitOf: (request) =>
    request.has('hx-boosted') || request.has('hx-history-restore-request') ? 'link' : undefined,
  picksPart: (request) => request.get('hx-request-type') === 'full',
  redirects: (response) =>
    response.has('hx-redirect') || response.has('hx-location') || response.get('hx-refresh') === 'true',
  loadInFull: (url) => new Response(null, { status: 503, headers: { 'hx-redirect': url } }),
};
