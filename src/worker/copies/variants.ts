import { frameworkOf, isPageData, PART_HEADERS, visitOf } from '../frameworks/index.js';
import { isHtml, mediaType, syntaxOf } from '../platform/responses.js';
import type { DataRecord, Variant } from './schema.js';

/** What the browser adds after the worker, what is matched another way, and secrets, which are not stored. */
const NOT_A_VARIANT = /^(accept|user-agent|sec-.*|.*authorization|.*token|.*key|x-request-mode)$|[^\w-]|^$/;

export const acceptOf = (request: Headers): string => request.get('accept') ?? '*/*';

/** Whether a request can do with the same page as a navigation: a framework's link or frame, or a plain `fetch`. */
export const takesWholePage = (request: Headers): boolean =>
  !!visitOf(request) ||
  !!frameworkOf(request)?.picksPart?.(request) ||
  (/^(\*\/\*|text\/html)/.test(acceptOf(request)) && !PART_HEADERS.some((name) => request.has(name)));

export function variantOf(request: Headers, response: Headers): Variant {
  const varied = (response.get('vary') ?? '').toLowerCase().split(/\s*,\s*/);
  const names = [
    ...PART_HEADERS.filter((name) => request.has(name)),
    ...varied.filter((name) => !NOT_A_VARIANT.test(name)),
  ];
  return Object.fromEntries(names.sort().map((name) => [name, request.get(name)]));
}

/** Whether a response has a type that the request asked for. HTML in place of JSON is a sign-in page. */
export function isExpectedType(accept: string, response: Headers): boolean {
  if (isPageData(response)) return true;
  const ranges = accept.split(',').map((range) => range.replace(/;.*/, '').trim().toLowerCase());
  const type = mediaType(response);
  if (isHtml(response))
    return ranges.includes(type) || ranges.includes('text/html') || /^(\*|text)\/\*$/.test(ranges[0] ?? '');
  const family = type.replace(/\/.*/, '/*');
  return ranges.some((range) => range === '*/*' || range === family || syntaxOf(range) === syntaxOf(type));
}

/** The copy that answers a request: one saved for the same kind of request, or a newer one of its type. */
export function chooseData(records: DataRecord[], request: Headers, tenant: string): DataRecord | undefined {
  const accept = acceptOf(request);
  const typeOf = ({ headers }: DataRecord): string => mediaType(new Headers(headers));
  const differences = ({ variant }: DataRecord): string[] =>
    [...PART_HEADERS, ...Object.keys(variant)].filter(
      (name) => (variant[name] ?? null) !== request.get(name),
    );

  const candidates = records
    .filter((record) => !tenant || record.tenant === tenant)
    .filter((record) => isExpectedType(accept, new Headers(record.headers)))
    // jQuery and axios send X-Requested-With for everything, and it changes only what HTML they get.
    .filter((record) =>
      differences(record).every(
        (name) =>
          name === 'x-requested-with' &&
          !(name in record.variant && !record.variant[name]) &&
          typeOf(record).includes('json'),
      ),
    )
    .sort((a, b) => b.savedAt - a.savedAt);
  const exact = candidates.find((record) => record.accept === accept && !differences(record).length);
  return candidates.find((record) => !exact || typeOf(record) === typeOf(exact));
}
