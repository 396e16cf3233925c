import { discard, readBody } from '../core/read-body.js';
import type { Settings } from '../core/settings.js';
import { MINUTE } from '../core/time.js';
import { isWhole, variesByAll } from './response-kinds.js';

/** A whole 200 response, read into a form that can wait to be saved. */
export interface Capture {
  headers: Headers;
  body: Blob;
  /** Kept after a redirect: a stylesheet's relative URLs start from where it really came from. */
  redirected?: Response | undefined;
}

export const isDocument = async ({ body }: Capture): Promise<boolean> =>
  /<(!doctype|html|head)[\s>]/i.test(await body.slice(0, 4096).text());

/** Reads a response that nobody else needs. Rejects if it is too large, or never ends. */
export async function read(response: Response, { maxSize }: Settings, abort?: AbortSignal): Promise<Capture> {
  const redirected = response.redirected && !variesByAll(response.headers) ? response.clone() : undefined;
  const signal = AbortSignal.any([AbortSignal.timeout(2 * MINUTE), ...(abort ? [abort] : [])]);
  try {
    return { headers: response.headers, body: await readBody(response, maxSize / 4, signal), redirected };
  } catch (error) {
    discard(redirected);
    throw error;
  }
}

/** Reads along with the page, without holding back a byte. Call it before the response is handed on. */
export async function capture(
  response: Response,
  settings: Settings,
  abort?: AbortSignal,
): Promise<Capture | undefined> {
  if (!isWhole(response) || Number(response.headers.get('content-length')) > settings.maxSize / 4) return;
  return read(response.clone(), settings, abort).catch(() => undefined);
}

/**
 * The same response, with a signal for when the page stops reading it. Chromium tells a worker nothing
 * of an abort, and a capture would go on holding the connection of a response that has no end in sight.
 */
export function watchReader(response: Response, gaveUp: AbortController): Response {
  const { body, headers, redirected } = response;
  if (!body || !isWhole(response) || redirected || headers.has('content-length')) return response;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  body.pipeTo(writable, { preventCancel: true }).catch(() => {
    gaveUp.abort();
    discard(response);
  });
  return new Response(readable, response);
}
