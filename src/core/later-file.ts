import type { Problem } from './problem.js';
import { resolveUrl } from './url-key.js';

/** The name of the script's later part in a URL or in the script's code. */
export const laterFileIn = (text: string): string | undefined =>
  /offline-mode-later\.[\w-]{8}\.js/.exec(text)?.[0];

/** Beside the script, or for one that an asset pipeline has moved, where `init` has put it. */
export const placesOf = (file: string, scriptUrl = '', workerUrl = ''): string[] => [
  ...new Set(
    [resolveUrl(file, scriptUrl), resolveUrl(`offline-mode/${file}`, workerUrl)].flatMap((url) =>
      url?.protocol.startsWith('http') ? url.href : [],
    ),
  ),
];

export const missingFrom = ([url]: string[]): Problem => ({
  url,
  message: `${url ?? ''} could not be loaded. Serve it beside offline-mode.js, where "offline-mode-kit init" puts it.`,
});
