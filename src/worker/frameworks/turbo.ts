import type { Framework } from './framework.js';

export const turbo: Framework = {
  partHeaders: ['turbo-frame'],
  prefetchHeader: 'x-sec-purpose',
  hasSent: (request) => request.has('x-turbo-request-id'),
  // A script's `Turbo.fetch` carries the id too.
  visitOf: (request) =>
    !request.has('turbo-frame') &&
    !request.has('x-requested-with') &&
    request.get('accept')?.startsWith('text/html')
      ? 'page'
      : undefined,
  picksPart: (request) => request.has('turbo-frame'),
  // A network error would do for a link, but Turbo only logs it for a search form.
  loadInFull: () =>
    new Response('<!doctype html><meta name="turbo-visit-control" content="reload">', {
      headers: { 'content-type': 'text/html' },
    }),
};
