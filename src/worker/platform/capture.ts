import { discard, readBody } from '../../core/read-body.js';
import type { Settings } from '../../core/settings.js';
import { MINUTE } from '../../core/time.js';
import { isComplete, isHtml, isWhole, mediaType, variesByAll } from './responses.js';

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
export async function read(
  response: Response,
  { maxSize }: Settings,
  abort?: AbortSignal,
  onPart?: (part: BlobPart) => void,
): Promise<Capture> {
  const redirected = response.redirected && !variesByAll(response.headers) ? response.clone() : undefined;
  const signal = AbortSignal.any([AbortSignal.timeout(2 * MINUTE), ...(abort ? [abort] : [])]);
  try {
    return {
      headers: response.headers,
      body: await readBody(response, maxSize / 4, signal, onPart),
      redirected,
    };
  } catch (error) {
    discard(redirected);
    throw error instanceof RangeError ? new RangeError(`${error.message}, a quarter of "max-size"`) : error;
  }
}

/** Reads along with the page, without holding back a byte. Call it before the response is handed on. */
export async function capture(
  response: Response,
  settings: Settings,
  abort?: AbortSignal,
): Promise<Capture | undefined> {
  if (!isComplete(response) || Number(response.headers.get('content-length')) > settings.maxSize / 4) return;
  return read(response.clone(), settings, abort).catch(() => undefined);
}

/** A page on its way in. */
export interface Reading {
  /** Rejects with the reason if it cannot be kept. */
  whole: Promise<Capture>;
  parts: BlobPart[];
  lastPartAt: number;
}

/** The same as `capture` for a page, whose progress and failure matter too. */
export function readAlong(response: Response, settings: Settings, abort: AbortSignal): Reading {
  const whole = read(response.clone(), settings, abort, (part) => {
    reading.parts.push(part);
    reading.lastPartAt = performance.now();
  });
  const reading: Reading = { whole, parts: [], lastPartAt: performance.now() };
  whole.catch(() => undefined);
  return reading;
}

/** A `fetch` that never rejects: a network error is `Response.error()`. */
export const attempt = (request: RequestInfo, options?: RequestInit): Promise<Response> =>
  fetch(request, options).catch(() => Response.error());

/** Marks a request that nobody is waiting for, so that a site can exempt it from keeping a session alive. */
export const BACKGROUND_HEADERS = { 'x-request-mode': 'offline' };
export const PAGE_TYPES = 'text/html,application/xhtml+xml,*/*;q=0.8';

/** Fetches a page that the worker did not see go by. */
export async function fetchPage(
  href: string,
  settings: Settings,
  credentials?: RequestCredentials,
): Promise<Capture> {
  const signal = AbortSignal.timeout(MINUTE);
  const response = await fetch(href, {
    headers: { accept: PAGE_TYPES },
    redirect: 'manual',
    credentials,
    signal,
  });
  if (isWhole(response) && isHtml(response.headers)) return read(response, settings);
  discard(response);
  throw new Error(
    response.status ? `it answered ${response.status}, ${mediaType(response.headers)}` : 'it redirects',
  );
}
