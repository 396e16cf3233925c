import {
  PROVIDER_TAG,
  type Asset,
  type Description,
  type Identity,
  type Markup,
  type PageCalls,
} from '../../core/protocol.js';
import { assetAt, assetsInCss, assetsInModule } from '../../core/references.js';
import { parseInert } from '../platform/trusted-types.js';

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

export const baseOf = (page: Document, url: string): string =>
  page === document
    ? page.baseURI
    : new URL(page.querySelector('base[href]')?.getAttribute('href') ?? '', url).href;

const candidatesOf = (element: Element): (string | undefined)[] =>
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

function assetsOf(page: Document, base: string): Asset[] {
  const live = page === document;
  const assets: Asset[] = [];

  const all = (selector: string): Element[] =>
    [...page.querySelectorAll(selector)].filter((element) => !element.closest('noscript'));
  const add = (reference: string | null | undefined, as?: Asset['as']): unknown =>
    assets.push(...assetAt(reference, base, as));

  function addAll(selector: string, attribute: string, as?: Asset['as']): void {
    for (const element of all(selector)) add(element.getAttribute(attribute), as);
  }

  addAll('link[rel~=stylesheet i]', 'href', 'style');
  addAll('script:not([nomodule], [type=module i])', 'src', 'script');
  addAll('script[type=module i]', 'src', 'module');
  addAll('link[rel=modulepreload i]', 'href', 'module');
  addAll('link[rel~=icon i]', 'href', 'image');
  addAll('link[rel=manifest i]', 'href');
  addAll('use, image', 'href', 'image');
  addAll('video', 'poster', 'image');
  addAll('input[type=image i]', 'src', 'image');
  let lazy = 0;
  for (const image of all('img') as HTMLImageElement[]) {
    const { complete, currentSrc, naturalWidth } = image;
    if (!live) {
      add(image.getAttribute('src'), 'image');
    } else if (complete) {
      // Not one that is broken, and not a tracking pixel, which would count twice.
      if (naturalWidth > 1 || currentSrc.includes('.svg')) add(currentSrc, 'image');
    } else if (
      image.loading === 'lazy' &&
      !image.matches('[srcset], picture *') &&
      lazy++ < MOST_LAZY_IMAGES
    ) {
      // Any other is on its way, and is added when it arrives.
      assets.push(...assetAt(image.src, base, 'image').map((asset) => ({ ...asset, unloaded: true })));
    }
  }
  if (live) return assets;

  // What the live page would learn from loading it.
  for (const candidate of all('img[srcset], source[srcset]').flatMap(candidatesOf)) add(candidate, 'image');
  addAll('iframe:not([srcdoc]), frame', 'src', 'frame');
  return [
    ...assets,
    ...all('style, [style]').flatMap((element) =>
      assetsInCss(element.getAttribute('style') ?? element.textContent, base),
    ),
    ...all('script[type=module i]').flatMap(({ textContent }) => assetsInModule(textContent, base)),
  ];
}

/** Describes a document, whether it is the live one or was parsed for the worker. */
export function describe(page: Document, url: string, provider: Element | null): Description {
  const identity = provider ? identify(provider) : { user: undefined, savable: false, tenant: '' };
  const base = baseOf(page, url);
  return { ...identity, title: page.title, assets: assetsOf(page, base), sizes: sizesOf(page, base) };
}

export const parse = ({ bytes, charset }: Markup): Document =>
  parseInert(new TextDecoder(charset ?? document.characterSet).decode(bytes));

export const describeMarkup: PageCalls['describe'] = (markup) => {
  const page = parse(markup);
  const provider = page.querySelector(PROVIDER_TAG);
  const written = [...(provider?.attributes ?? [])].map(({ name, value }) => [name, value] as const);
  return { ...describe(page, markup.url, provider), attributes: Object.fromEntries(written) };
};
