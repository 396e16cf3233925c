import type { Framework } from './framework.js';
import { htmx } from './htmx.js';
import { turbo } from './turbo.js';

const FRAMEWORKS = [htmx, turbo];

/** Of Inertia, pjax, Unpoly and jQuery, the worker knows only these. */
export const PART_HEADERS = [
  ...FRAMEWORKS.flatMap(({ partHeaders }) => partHeaders),
  ...['x-inertia', 'x-inertia-partial-data', 'x-inertia-partial-except'],
  ...['x-pjax', 'x-pjax-container', 'x-up-target', 'x-requested-with'],
];

const PREFETCH_HEADERS = [
  'sec-purpose',
  'purpose',
  ...FRAMEWORKS.map(({ prefetchHeader }) => prefetchHeader),
];

export const frameworkOf = (request: Headers): Framework | undefined =>
  FRAMEWORKS.find((framework) => framework.hasSent(request));

export const visitOf = (request: Headers): ReturnType<Framework['visitOf']> =>
  frameworkOf(request)?.visitOf(request);

/** Nobody has asked for it yet, and it may never be shown. */
export const isPrefetch = (request: Headers): boolean => PREFETCH_HEADERS.some((name) => request.has(name));

export const redirectsByScript = (response: Headers): boolean =>
  FRAMEWORKS.some((framework) => framework.redirects?.(response));
