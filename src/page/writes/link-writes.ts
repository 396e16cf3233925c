import type { Settings } from '../../core/settings.js';
import { linkWrites } from '../controls/links.js';

/** Refuses a link that writes, guard or no guard. The browser would send it before the worker could. */
export function refuseLinks(
  settings: () => Settings | false,
  refused: (link: Element) => void,
  signal: AbortSignal,
): void {
  const stop = (event: MouseEvent): void => {
    const given = event.button < 2 && settings();
    const link = given && event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link || !linkWrites(link, given)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    refused(link);
  };
  for (const type of ['click', 'auxclick'] as const) addEventListener(type, stop, { capture: true, signal });
}
