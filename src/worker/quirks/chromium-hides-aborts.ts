import { discard } from '../../core/read-body.js';

/**
 * The same response, with a signal for when the page stops reading it. Chromium tells a worker nothing
 * of an abort, and a capture would go on holding the connection of a response that has no end in sight.
 */
export function watchReader(response: Response, gaveUp: AbortController): Response {
  const { body, headers, redirected } = response;
  if (!body || redirected || headers.has('content-length')) return response;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  body.pipeTo(writable, { preventCancel: true }).catch(() => {
    gaveUp.abort();
    discard(response);
  });
  return new Response(readable, response);
}
