import { MINUTE } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

/** The status of a request that was under way at `since`. One whose body is never read may not show. */
export function untilAnswered({ url, since }: { url: string; since: number }): Promise<number | undefined> {
  const start = performance.now() - (Date.now() - since);
  return new Promise((resolve) => {
    const finish = (status?: number): void => {
      observer.disconnect();
      resolve(status);
    };
    const observer = new PerformanceObserver((list) => {
      const isIt = ({ name, startTime, duration }: PerformanceEntry): boolean =>
        withoutFragment(name) === withoutFragment(url) && startTime + duration >= start;
      const entry: Partial<PerformanceResourceTiming> | undefined = list.getEntries().find(isIt);
      // WebKit tells no status.
      if (entry) finish(entry.responseStatus ?? 200);
    });
    observer.observe({ type: 'resource', buffered: true });
    AbortSignal.timeout(MINUTE / 2).onabort = () => finish();
  });
}
