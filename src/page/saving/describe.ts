import type { Asset, Description, Identity } from '../../core/protocol.js';
import { assetAt } from '../../core/references.js';

/** Images that the page has not asked for yet are worth fetching only up to a point. */
const MOST_LAZY_IMAGES = 25;
const MOST_SIZED_IMAGES = 100;

/** Whose page a provider stands in. Throws if `user-selector` is not a selector. */
export function identify(provider: Element): Identity {
  const tenant = provider.getAttribute('tenant')?.trim() ?? '';
  const selector = provider.getAttribute('user-selector')?.trim();
  let user = provider.getAttribute('user')?.trim();
  if (!selector || user) return { user, savable: user !== undefined, tenant };
  user = provider.ownerDocument.querySelector(selector)?.textContent.trim().replace(/\s+/g, ' ') ?? '';
  return { user, savable: !!user, tenant };
}

export const candidatesOf = (element: Element): (string | undefined)[] =>
  element
    .getAttribute('srcset')
    ?.split(/(?<=\s[\d.]+[wx]\s*),|,\s/)
    .map((candidate) => candidate.trim().split(/\s/)[0]) ?? [];

function sizesOf(page: Document, base: string): string[][] {
  return [...page.querySelectorAll('img[srcset], picture > img')].slice(0, MOST_SIZED_IMAGES).map((image) => {
    const sources = image.closest('picture')?.querySelectorAll('source') ?? [];
    return [...[...sources, image].flatMap(candidatesOf), image.getAttribute('src')]
      .flatMap((reference) => assetAt(reference, base))
      .map(({ url }) => url);
  });
}

export const allIn = <Found extends Element>(page: Document, selector: string): Found[] =>
  [...page.querySelectorAll<Found>(selector)].filter((element) => !element.closest('noscript'));

export type Reference = [selector: string, attribute: string, as?: Asset['as']];

const REFERENCES: Reference[] = [
  ['link[rel~=stylesheet i]', 'href', 'style'],
  ['script:not([nomodule], [type=module i])', 'src', 'script'],
  ['script[type=module i]', 'src', 'module'],
  ['link[rel=modulepreload i]', 'href', 'module'],
  ['link[rel~=icon i]', 'href', 'image'],
  ['link[rel=manifest i]', 'href'],
  ['use, image', 'href', 'image'],
  ['video', 'poster', 'image'],
  ['input[type=image i]', 'src', 'image'],
];

export const assetsBy = (page: Document, base: string, references: Reference[]): Asset[] =>
  references.flatMap(([selector, attribute, as]) =>
    allIn(page, selector).flatMap((element) => assetAt(element.getAttribute(attribute), base, as)),
  );

/** What the live page and one that was parsed for the worker have in common. `more` are their further assets. */
export function describe(page: Document, base: string, provider: Element | null, more: Asset[]): Description {
  const identity = provider ? identify(provider) : { user: undefined, savable: false, tenant: '' };
  const assets = [...assetsBy(page, base, REFERENCES), ...more];
  return { ...identity, title: page.title, assets, sizes: sizesOf(page, base) };
}

export function describeLive(provider: Element): Description {
  const base = document.baseURI;
  let lazy = 0;
  const images = allIn<HTMLImageElement>(document, 'img').flatMap((image) => {
    const { complete, currentSrc, naturalWidth, loading, src } = image;
    // Not one that is broken, and not a tracking pixel, which would count twice.
    if (complete)
      return naturalWidth > 1 || currentSrc.includes('.svg') ? assetAt(currentSrc, base, 'image') : [];
    // Any other is on its way, and is added when it arrives.
    return loading === 'lazy' && !image.matches('[srcset], picture *') && lazy++ < MOST_LAZY_IMAGES
      ? assetAt(src, base, 'image').map((asset) => ({ ...asset, unloaded: true }))
      : [];
  });
  return describe(document, base, provider, images);
}
