import { SECOND } from '../../core/time.js';

// A worker must take or leave a request at once, which is before storage or a page can answer.

interface Return {
  url: string;
  /** Takes over when the request comes again. */
  resume: ((event: FetchEvent) => void) | undefined;
}

const awaited = new Set<Return>();

/** Gives a request that the worker has already taken back to the browser, by redirecting it to itself. */
export function handBack({ url }: Request, resume?: Return['resume']): Response {
  const expected = { url, resume };
  awaited.add(expected);
  setTimeout(() => awaited.delete(expected), 2 * SECOND);
  return Response.redirect(url, 307);
}

/** Whether a request is one that comes again. Each is recognised once. */
export function takeReturn({ url }: Request): Return | undefined {
  const found = [...awaited].find((expected) => expected.url === url);
  if (found) awaited.delete(found);
  return found;
}

/** Does what the browser would have done. An image may redirect to a host that the worker's own CSP forbids. */
export async function decline(request: Request): Promise<Response> {
  if (request.mode === 'navigate') return handBack(request);
  return fetch(request).catch(() => (request.mode === 'no-cors' ? handBack(request) : Response.error()));
}
