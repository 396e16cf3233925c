// The answers that make a library load a URL as a document of its own, in place of swapping it in.

export const fullLoadByHtmx = (url: string): Response =>
  new Response(null, { status: 503, headers: { 'hx-redirect': url } });

/** A network error would do for a link, but Turbo only logs it for a search form. */
export const fullLoadByTurbo = (): Response =>
  new Response('<!doctype html><meta name="turbo-visit-control" content="reload">', {
    headers: { 'content-type': 'text/html' },
  });
