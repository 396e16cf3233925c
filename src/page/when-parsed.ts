/** Runs `start` once the markup is all there and, for a prerendered page, someone has opened it. */
export function whenParsed(start: () => void, signal: AbortSignal): void {
  const { readyState, prerendering } = document as Document & { prerendering?: boolean };
  if (readyState !== 'loading' && !prerendering) return start();
  const type = prerendering ? 'prerenderingchange' : 'readystatechange';
  document.addEventListener(type, () => whenParsed(start, signal), { once: true, signal });
}
