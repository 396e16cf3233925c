import { discard, readBody } from '../core/read-body.js';
import type { Settings } from '../core/settings.js';
import { MINUTE } from '../core/time.js';

/** A whole 200 response, read into a form that can wait to be saved. */
export interface Capture {
  headers: Headers;
  body: Blob;
  /** Kept after a redirect: a stylesheet's relative URLs start from where it really came from. */
  redirected?: Response | undefined;
}

const NEVER_SAVED = /^(audio|video|multipart)\/|event-stream|nd-?json|json-?(seq|l)|stream\+json|grpc/;

export const mediaType = (headers: Headers): string =>
  (headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();

export const isHtml = (headers: Headers): boolean =>
  /^(text\/html|application\/xhtml\+xml)$/.test(mediaType(headers));

/** A page's encoding, from its header or else from its first kilobyte, where a browser looks for `<meta>`. */
export const charsetOf = (headers: Headers, html: ArrayBuffer): string | undefined =>
  /charset=["']?([\w-]+)/i.exec(
    `${headers.get('content-type') ?? ''} ${new TextDecoder().decode(html.slice(0, 1024))}`,
  )?.[1];

export const isDocument = async ({ body }: Capture): Promise<boolean> =>
  /<(!doctype|html|head)[\s>]/i.test(await body.slice(0, 4096).text());

/** The server says that this user may not have it, or that nobody may. */
export const isRefusal = ({ status }: Response): boolean =>
  status === 401 || status === 403 || status === 410;

/** htmx's way to redirect or reload, which comes with a 200. */
export const redirectsByScript = (headers: Headers): boolean =>
  ['hx-redirect', 'hx-location'].some((name) => headers.has(name)) || headers.get('hx-refresh') === 'true';

export const forbidsHttpCache = (headers: Headers): boolean =>
  /no-store/i.test(headers.get('cache-control') ?? '');

export const isPrivate = (headers: Headers): boolean =>
  /no-store|private/i.test(headers.get('cache-control') ?? '');

/** Naming a user is the site's consent to save anything. An empty name may be a typo, so it is not. */
export const consents = (user: string | undefined, headers: Headers): boolean =>
  !!user || !isPrivate(headers);

/** Whether a response is a complete document, as opposed to an error, a part, a download or a stream. */
export const isWhole = ({ status, headers }: Response): boolean =>
  status === 200 &&
  !redirectsByScript(headers) &&
  !/^\s*attachment/i.test(headers.get('content-disposition') ?? '') &&
  !NEVER_SAVED.test(mediaType(headers));

/** A cache refuses such a response. */
const variesByAll = (headers: Headers): boolean => !!headers.get('vary')?.includes('*');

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

/** A copy keeps its headers, but for those that describe the transfer or act once. */
export const keptHeaders = (headers: Headers): [string, string][] =>
  [...headers].filter(
    ([name]) =>
      !/^(content-(length|encoding)|transfer-encoding|clear-site-data)$/.test(name) &&
      !(name === 'vary' && variesByAll(headers)),
  );
