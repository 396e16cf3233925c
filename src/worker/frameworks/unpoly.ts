import { LOAD_HEADER } from '../../core/protocol.js';
import type { Framework } from './framework.js';

export const unpoly: Framework = {
  partHeaders: ['x-up-target'],
  // A script's `up.request` has no target.
  hasSent: (request) => request.has('x-up-target'),
  // A poll looks the same as a link, so the page has the last word on loading in full.
  visitOf: (request) => (request.has('x-up-validate') ? undefined : 'link'),
  // It tells nobody of an answer with no text.
  loadInFull: () => new Response('Not saved', { status: 503, headers: { [LOAD_HEADER]: '1' } }),
};
