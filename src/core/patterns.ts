/** Whether the whole text fits a pattern in which `*` matches anything. It never backtracks. */
export function fits(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return position <= text.length - last.length && text.endsWith(last);
}

/** Whether a URL's path and query fit any pattern. A pattern without `?` may also leave the query out. */
export function matchesUrl(patterns: readonly string[], { pathname, search }: URL): boolean {
  return patterns.some((pattern) => fits(pattern, pathname + search) || fits(pattern, pathname));
}
