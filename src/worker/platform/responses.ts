import { isChallenge } from '../../core/replies.js';
import { lastSegment, unescaped } from '../../core/url-key.js';
import { redirectsByScript } from '../frameworks/index.js';

// What a response's status and headers say about saving it.

/** A network error is `Response.error()`, whose status is 0 like that of an opaque response. */
export const hasFailed = ({ type, status, headers }: Response): boolean =>
  type === 'error' || (status >= 500 && !isChallenge(headers));

const MEDIA = /^(audio|video)\//;
const STREAMS = /^multipart\/|event-stream|nd-?json|json-?(seq|l)|stream\+json|grpc/;

export const mediaType = (headers: Headers): string =>
  (headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();

/** `json` for `application/json` and `application/vnd.api+json` alike. */
export const syntaxOf = (type: string): string => type.replace(/.*[/+]/, '');

export const isHtml = (headers: Headers): boolean =>
  /^(text\/html|application\/xhtml\+xml)$/.test(mediaType(headers));

/** A page's encoding, from its header or else from its first kilobyte, where a browser looks for `<meta>`. */
export const charsetOf = (headers: Headers, html: ArrayBuffer): string | undefined =>
  /charset=["']?([\w-]+)/i.exec(
    `${headers.get('content-type') ?? ''} ${new TextDecoder().decode(html.slice(0, 1024))}`,
  )?.[1];

export const decode = (html: ArrayBuffer, headers: Headers): string =>
  new TextDecoder(charsetOf(headers, html)).decode(html);

/** The server says that this user may not have it, or that nobody may. */
export const isDenied = ({ status, headers }: Response): boolean =>
  [401, 403, 410].includes(status) && !isChallenge(headers);

export const forbidsHttpCache = (headers: Headers): boolean =>
  /no-store/i.test(headers.get('cache-control') ?? '');

export const isPrivate = (headers: Headers): boolean =>
  /no-store|private/i.test(headers.get('cache-control') ?? '');

/** Naming a user is the site's consent to save anything. An empty name may be a typo, so it is not. */
export const consents = (user: string | undefined, headers: Headers): boolean =>
  !!user || !isPrivate(headers);

export const isAttachment = (headers: Headers): boolean =>
  /^\s*attachment/i.test(headers.get('content-disposition') ?? '');

/** The name that a browser would give it. */
export function fileNameOf(headers: Headers, url: string): string {
  const disposition = headers.get('content-disposition') ?? '';
  const [, encoded] = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:[^"\\]|\\.)+)|([^;"]+))/i.exec(disposition) ?? [];
  // A header's characters are bytes.
  const plain = (quoted?.replace(/\\(.)/g, '$1') ?? bare?.trim())?.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16)}`,
  );
  return unescaped(encoded ?? plain ?? lastSegment(new URL(url)));
}

/** Whether a navigation shows it as a page. */
export const isPage = ({ status, headers }: Response): boolean =>
  status !== 204 && isHtml(headers) && !isAttachment(headers);

/** Whether a CDN or a proxy gave it from its cache. Some send `Age: 0` with what they only pass on. */
export const isShared = (headers: Headers): boolean =>
  Number(headers.get('age')) > 0 ||
  ['cache-status', 'x-cache', 'cf-cache-status'].some((name) =>
    /\b(hit|stale)\b/i.test(headers.get(name) ?? ''),
  );

/** Whether it may have come from a file or a cache, with no backend behind it. */
export function mayBeStatic({ cache }: Request, headers: Headers): boolean {
  const control = headers.get('cache-control');
  if (forbidsHttpCache(headers)) return isShared(headers);
  const lasts = control
    ? /max-age=[1-9]/i.test(control) && !/no-cache/i.test(control)
    : headers.has('last-modified');
  return lasts || cache === 'force-cache' || isShared(headers);
}

/** Whether a response is a complete document or file, as opposed to an error, a part or a stream. */
export const isComplete = ({ status, headers }: Response): boolean =>
  status === 200 &&
  !redirectsByScript(headers) &&
  !isChallenge(headers) &&
  !STREAMS.test(mediaType(headers)) &&
  // A player asks for ranges, which no copy answers.
  (isAttachment(headers) || !MEDIA.test(mediaType(headers)));

/** The same, and not a download, which is saved only ahead of need. */
export const isWhole = (response: Response): boolean =>
  isComplete(response) && !isAttachment(response.headers);

/** A cache refuses such a response. */
export const variesByAll = (headers: Headers): boolean => !!headers.get('vary')?.includes('*');

/** A copy keeps its headers, but for those that describe the transfer or act once. */
export const keptHeaders = (headers: Headers): [string, string][] =>
  [...headers].filter(
    ([name]) =>
      !/^(content-(length|encoding)|transfer-encoding|accept-ranges|clear-site-data)$/.test(name) &&
      !(name === 'vary' && variesByAll(headers)),
  );
