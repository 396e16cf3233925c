const shown = new Set<Element>();

/** The elements that keep quiet while a banner speaks. */
export const bannerWatchers = new Set<() => void>();

export const isBannerShown = (): boolean => shown.size > 0;

export function noteBanner(banner: Element, isShown: boolean): void {
  if (shown.has(banner) === isShown) return;
  if (isShown) shown.add(banner);
  else shown.delete(banner);
  for (const watcher of bannerWatchers) watcher();
}
