import type { Framework } from './framework.js';

const PARTIAL_RELOAD = ['x-inertia-partial-data', 'x-inertia-partial-except'];

export const inertia: Framework = {
  partHeaders: ['x-inertia', ...PARTIAL_RELOAD],
  hasSent: (request) => request.has('x-inertia'),
  visitOf: (request) => (PARTIAL_RELOAD.some((name) => request.has(name)) ? undefined : 'link'),
  drawsFrom: (response) => response.has('x-inertia'),
  redirects: (response) => response.has('x-inertia-location'),
  loadInFull: (url) => new Response(null, { status: 409, headers: { 'x-inertia-location': url } }),
};
