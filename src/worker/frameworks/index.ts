import type { Framework } from './framework.js';
import { htmx } from './htmx.js';
import { inertia } from './inertia.js';
import { livewire } from './livewire.js';
import { turbo } from './turbo.js';
import { unpoly } from './unpoly.js';

const FRAMEWORKS = [htmx, turbo, inertia, unpoly, livewire];

/** Of pjax and jQuery, the worker knows only these. */
export const PART_HEADERS = [
  ...FRAMEWORKS.flatMap(({ partHeaders }) => partHeaders),
  ...['x-pjax', 'x-pjax-container', 'x-requested-with'],
];

const PREFETCH_HEADERS = [
  'sec-purpose',
  'purpose',
  ...FRAMEWORKS.flatMap(({ prefetchHeader }) => prefetchHeader ?? []),
];

export const frameworkOf = (request: Headers): Framework | undefined =>
  FRAMEWORKS.find((framework) => framework.hasSent(request));

export const visitOf = (request: Headers): ReturnType<Framework['visitOf']> =>
  frameworkOf(request)?.visitOf(request);

/** Nobody has asked for it yet, and it may never be shown. */
export const isPrefetch = (request: Headers): boolean => PREFETCH_HEADERS.some((name) => request.has(name));

export const redirectsByScript = (response: Headers): boolean =>
  FRAMEWORKS.some((framework) => framework.redirects?.(response));

/** Whether it is what a framework draws a page from. */
export const isPageData = (response: Headers): boolean =>
  FRAMEWORKS.some((framework) => framework.drawsFrom?.(response));
