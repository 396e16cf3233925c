import type { Page } from './framework.js';
import { FRAMEWORKS } from './index.js';

/** Listens for every framework, since any may load after the kit. */
export function watchFrameworks(host: Omit<Page, 'on'>): void {
  const { signal } = host;
  let left = false;
  const page: Page = {
    ...host,
    on(types, listener) {
      for (const type of types.split(' '))
        addEventListener(type, listener as EventListener, { capture: true, signal });
    },
    leaving() {
      left = true;
      host.leaving();
    },
    swapped(visit) {
      // A provider that has come with the swap has seen no leaving. Data never brings one.
      if ((left || visit?.from === 'data') && !signal.aborted) host.swapped(visit);
      left = false;
    },
  };
  for (const framework of FRAMEWORKS) framework.watch(page);
}
