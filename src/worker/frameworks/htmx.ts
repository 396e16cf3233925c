import type { Framework } from './framework.js';

export const htmx: Framework = {
  partHeaders: ['hx-request', 'hx-boosted', 'hx-target', 'hx-trigger', 'hx-history-restore-request'],
  prefetchHeader: 'hx-preloaded',
  hasSent: (request) => request.has('hx-request') || !!htmx.visitOf(request),
  visitOf: (request) =>
    request.has('hx-boosted') ? 'link' : request.has('hx-history-restore-request') ? 'history' : undefined,
  redirects: (response) =>
    response.has('hx-redirect') || response.has('hx-location') || response.get('hx-refresh') === 'true',
  loadInFull: (url) => new Response(null, { status: 503, headers: { 'hx-redirect': url } }),
};
