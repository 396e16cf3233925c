export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

export const sleep = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms));

/** The result of `work`, or `undefined` once `ms` have passed. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
    });
  });
}
