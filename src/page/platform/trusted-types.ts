import { KIT } from '../../core/channel.js';

const unchanged = { createScriptURL: (url: string) => url, createHTML: (html: string) => html };
let policy: unknown;

/**
 * Passes the worker's same-origin URL, and markup that is only ever parsed into an inert document,
 * through Trusted Types.
 */
export let trusted = (): typeof unchanged => {
  try {
    policy ??= window.trustedTypes?.createPolicy(KIT, unchanged);
  } catch {
    // The allow-list lacks our name. Where the policy is also required, the sink will say so.
  }
  return (policy ??= unchanged) as typeof unchanged;
};

/** A policy's name may be used only once, so the later part takes the script's. */
export function sharePolicy(first: typeof trusted): void {
  trusted = first;
}

/** Markup as a document that runs and loads nothing. */
export const parseInert = (html: string): Document =>
  new DOMParser().parseFromString(trusted().createHTML(html), 'text/html');
