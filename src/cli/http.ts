import { causeOf } from '../core/problem.js';
import type { Report } from './report.js';

const LONGEST_CACHING_SECONDS = 60;

/** Without credentials, as the worker asks. */
export async function get(url: string, options?: RequestInit): Promise<Response> {
  try {
    return await fetch(url, { signal: AbortSignal.timeout(10_000), ...options });
  } catch (error) {
    const cause = causeOf((error as Error).cause ?? error);
    throw new Error(`${url} does not answer (${cause}). Check the address, and that the server is running.`, {
      cause: error,
    });
  }
}

/** How many seconds a browser or a CDN may keep a response, by RFC 9111. */
function lifetime(headers: Headers): number {
  const control = ['cdn-cache-control', 'surrogate-control', 'cache-control'].map(
    (name) => headers.get(name) ?? '',
  );
  const ages = control
    .filter((value) => !/no-store|no-cache/i.test(value))
    .flatMap((value) => [...value.matchAll(/(?:s-maxage|max-age)="?(\d+)/gi)]);
  if (ages.length || /no-store|no-cache/i.test(control.join()))
    return Math.max(0, ...ages.map(([, seconds]) => Number(seconds)));
  return (
    Math.round(
      (Date.parse(headers.get('expires') ?? '') - (Date.parse(headers.get('date') ?? '') || Date.now())) /
        1000,
    ) || 0
  );
}

export function checkCaching(report: Report, headers: Headers, what: string, remedy: string): void {
  const seconds = lifetime(headers);
  if (seconds > LONGEST_CACHING_SECONDS) {
    report.problem(
      `${what} may be cached for ${seconds} s, so a change would arrive late. Serve it with "Cache-Control: ${remedy}".`,
    );
  } else if (!headers.has('cache-control')) {
    report.say(
      `Note: ${what} has no Cache-Control, so a CDN decides for itself how long to keep it. "${remedy}" settles that.`,
    );
  }
}
