import { MINUTE } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';

/** Resolves to true once a request has ended that was under way at `since`. One whose body is never read may not show. */
export function untilAnswered({ url, since }: { url: string; since: number }): Promise<boolean> {
  const start = performance.now() - (Date.now() - since);
  return new Promise((resolve) => {
    const finish = (answered: boolean): void => {
      observer.disconnect();
      resolve(answered);
    };
    const observer = new PerformanceObserver((list) => {
      const isIt = ({ name, startTime, duration }: PerformanceEntry): boolean =>
        withoutFragment(name) === withoutFragment(url) && startTime + duration >= start;
      if (list.getEntries().some(isIt)) finish(true);
    });
    observer.observe({ type: 'resource', buffered: true });
    AbortSignal.timeout(MINUTE / 2).onabort = () => finish(false);
  });
}
