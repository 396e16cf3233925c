import { WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import { xhrOf } from './htmx.js';

interface SwapListener {
  /** The content may be about to give way to another page's, with no `pagehide`. */
  leaving(): void;
  /** That has happened, and the provider has stayed. */
  swapped(): void;
}

// Under `hx-history="false"` htmx skips the first, so each way of leaving is named too.
const BEFORE = [
  'htmx:beforeHistorySave',
  'htmx:beforeHistoryUpdate',
  'htmx:historyCacheHit',
  'htmx:historyCacheMissLoad',
  'turbo:before-render',
];
const AFTER = ['htmx:afterSwap', 'htmx:historyRestore', 'turbo:load'];

/** Follows htmx and Turbo from one page to the next within a document. */
export function watchSwaps(listener: SwapListener, signal: AbortSignal): void {
  const listen = (types: string[], action: (event: Event) => void): void => {
    for (const type of types) addEventListener(type, action, { capture: true, signal });
  };
  let left = false;

  listen(BEFORE, () => {
    left = true;
    listener.leaving();
  });
  listen(AFTER, () => {
    if (left) listener.swapped();
    left = false;
  });
  // htmx would nest a saved page inside a boosted link's target.
  listen(['htmx:beforeSwap'], (event) => {
    const xhr = xhrOf(event);
    if (event.target === document.body || !xhr?.getResponseHeader(WHOLE_PAGE_HEADER)) return;
    event.preventDefault();
    location.assign(xhr.responseURL);
  });
}
