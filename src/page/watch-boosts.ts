import { WHOLE_PAGE_HEADER } from '../core/protocol.js';

/** Loads a saved page in full where htmx would nest it inside a boosted link's target. */
export function watchBoosts(signal: AbortSignal): void {
  addEventListener(
    'htmx:beforeSwap',
    (event) => {
      const { xhr } = (event as CustomEvent<{ xhr?: XMLHttpRequest } | null>).detail ?? {};
      if (event.target === document.body || !xhr?.getResponseHeader(WHOLE_PAGE_HEADER)) return;
      event.preventDefault();
      location.assign(xhr.responseURL);
    },
    { capture: true, signal },
  );
}
