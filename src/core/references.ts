import type { Asset } from './protocol.js';
import { resolveUrl, withoutFragment } from './url-key.js';

export function assetAt(reference: string | null | undefined, base: string, as?: Asset['as']): Asset[] {
  if (!reference?.trim() || reference.startsWith('#')) return [];
  const url = resolveUrl(reference, base);
  return url?.protocol.startsWith('http') ? [{ url: withoutFragment(url.href), as }] : [];
}

const CSS_REFERENCE =
  /\/\*[^]*?(?:\*\/|$)|(@import\s*)?(url\(\s*)?(?:"([^"\n]*)"|'([^'\n]*)')|(@import\s*)?url\(\s*([^\s"'()]+)/gi;

/** What a stylesheet pulls in. */
export function assetsInCss(css: string, base: string): Asset[] {
  const assets = [...css.matchAll(CSS_REFERENCE)].flatMap(
    ([, quotedImport, url, double, single, bareImport, bare]) => {
      const imported = quotedImport ?? bareImport;
      return (imported ?? url ?? bare)
        ? assetAt(double ?? single ?? bare, base, imported ? 'style' : undefined)
        : [];
    },
  );
  // Every browser with service workers takes WOFF2, and never asks for the same font in another format.
  const stem = (url: string): string => url.replace(/\.(woff2?|ttf|otf|eot|svg)(\?.*)?$/, '');
  const modern = new Set(assets.filter(({ url }) => url.includes('.woff2')).map(({ url }) => stem(url)));
  return assets.filter(({ url }) => url.includes('.woff2') || !modern.has(stem(url)));
}

/** What a module imports by path, statically. */
export const assetsInModule = (code: string, base: string): Asset[] =>
  [...code.matchAll(/\b(?:import|from)\s*["']((?:\.{0,2}\/|https?:)[^"'\s]*)["']/g)].flatMap(([, path]) =>
    assetAt(path, base, 'module'),
  );
