import type { Greeting } from './protocol.js';

// Whose a service worker is. A wrong guess must cost the site nothing, so doubt counts for the site.

/**
 * `own` is the kit's file under the kit's name, and `guest` the same in a worker that imports it. `renamed` is
 * the kit's code in a file of another name, which may be a mere copy or a site's bundle.
 */
export type Standing = 'own' | 'renamed' | 'guest';

const pathOf = (url: string): string => new URL(url).pathname;

/** With or without a fingerprint. */
export const hasKitsName = (url: string): boolean =>
  /\/offline-mode-(safety-)?worker([.-][\w-]+)?\.js$/.test(pathOf(url));

/** Whether a stack, taken while the kit's file first runs, leaves room for any file but the worker's `script`. */
export function isImported(stack: string | undefined, script: string): boolean {
  const { origin, pathname } = new URL(script);
  const files = (stack ?? '')
    .split('\n')
    .flatMap((line) => /https?:[^?#]+?(?=[?#]|:\d+:\d)/.exec(line) ?? []);
  return !files.length || files.some((file) => file !== origin + pathname);
}

export const standingOf = (script: string, imported: boolean | undefined): Standing =>
  imported ? 'guest' : hasKitsName(script) ? 'own' : 'renamed';

/** The same from a page. A worker that does not answer is the site's, unless it is where the kit puts its own. */
export function standingSeen(
  script: string,
  greeting: Greeting | undefined,
  workerUrl: string,
): Standing | undefined {
  if (greeting) return standingOf(script, greeting.imported);
  return hasKitsName(script) && pathOf(script) === pathOf(workerUrl) ? 'own' : undefined;
}

/** Whether a page should register `workerUrl` in the place of `script`. */
export function givesWay(script: string, standing: Standing | undefined, workerUrl: string): boolean {
  if (standing === 'own') return script !== workerUrl;
  // A site that registers its bundle may add a query, and need not set `worker-url`.
  return standing === 'renamed' && pathOf(script) !== pathOf(workerUrl) && !hasKitsName(workerUrl);
}
