import { placesOf } from '../core/later-file.js';
import { PROVIDER_TAG } from '../core/protocol.js';
import { SECOND, within } from '../core/time.js';
import { resolveUrl } from '../core/url-key.js';
import type { Later } from '../page/later.js';
import { trusted } from '../page/platform/trusted-types.js';
import type * as Part from './later-part.js';

/** It has a fingerprint, which the build puts here, so that a script only ever gets its own later part. */
declare const LATER_FILE: string;

const PATIENCE = 3 * SECOND;

/** A module has no `currentScript`. */
const script = document.currentScript ?? document.querySelector('script[src*="/offline-mode"]');
const arrival = new EventTarget();
let part: typeof Part | undefined;
let coming: Promise<unknown> | undefined;
let failures = 0;
let isAsked = false;

function places(): string[] {
  const workerUrl = document.querySelector(PROVIDER_TAG)?.getAttribute('worker-url') || '/';
  const { src } = (script ?? {}) as Partial<HTMLScriptElement>;
  return placesOf(LATER_FILE, src, resolveUrl(workerUrl, document.baseURI)?.href);
}

async function load(): Promise<void> {
  // Unlike a script tag, `import` has this script's nonce and needs no trusted URL. It remembers a URL's failure.
  for (const url of places()) {
    try {
      part ??= (await import(`${url}#${failures}`)) as typeof Part;
    } catch {
      // The next place may have it.
    }
  }
  if (!part) return void setTimeout(retry, ++failures * SECOND);
  part.sharePolicy(trusted);
  arrival.dispatchEvent(new Event('here'));
}

const attempt = (): Promise<unknown> => within(PATIENCE, load());

/** Each request gets a second try, since WebKit loads nothing while a form is on its way, and the page may stay. */
function retry(): void {
  coming = isAsked ? attempt() : undefined;
  isAsked = false;
}

export const later: Later<typeof Part> = {
  get part() {
    return part;
  },
  get isMissing() {
    return !!failures;
  },
  places,
  need() {
    isAsked = true;
    return (coming ??= attempt()).then(() => part);
  },
  whenHere(use, signal) {
    if (part) use(part);
    else arrival.addEventListener('here', () => part && use(part), { signal });
  },
};
