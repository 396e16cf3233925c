import { withoutFragment } from '../../core/url-key.js';
import type { Framework } from './framework.js';

export const livewire: Framework = {
  partHeaders: [],
  hasSent: (request) => request.has('x-livewire-navigate'),
  visitOf: () => 'page',
  // It shows any answer, and stays put on a network error. A serialised URL has no quote to escape.
  loadInFull: (url) =>
    new Response(
      `<!doctype html><meta http-equiv="refresh" content="0;url=${withoutFragment(url).replaceAll('&', '&amp;')}">`,
      { headers: { 'content-type': 'text/html' } },
    ),
};
