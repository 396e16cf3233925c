// What shows of the frameworks to a page that has not loaded their files, or on which they have not run.

const hx = (...names: string[]): string[] => names.flatMap((name) => [`hx-${name}`, `data-hx-${name}`]);

export const ATTRIBUTES = {
  /** These name the method by which a link is sent. */
  method: [...hx('method'), 'data-turbo-method', 'up-method'],
  /** These name a URL to write to, and end in their method. */
  write: hx('post', 'put', 'patch', 'delete'),
  /** These make it ask first. */
  confirm: [...hx('confirm'), 'data-turbo-confirm', 'up-confirm', 'wire\\:confirm'],
};

/** What names a URL to read. */
export const READERS = '[hx-get],[data-hx-get]';

export const selectorOf = (job: keyof typeof ATTRIBUTES): string => `[${ATTRIBUTES[job].join('],[')}]`;

/** One that starts after the kit fires these. One that has no global name at least says when it sends. */
const STARTS =
  'htmx:load htmx:confirm htmx:after:process turbo:load inertia:navigate inertia:start up:framework:booted livewire:init';

/** Calls `found` if the page has a framework, now or later. */
export function awaitFramework(found: () => void, signal: AbortSignal): void {
  for (const type of STARTS.split(' ')) addEventListener(type, found, { capture: true, once: true, signal });
  if (['htmx', 'Turbo', 'up', 'Livewire'].some((name) => Object.hasOwn(window, name))) found();
  else if (document.querySelector('script[data-page]')) found();
}
