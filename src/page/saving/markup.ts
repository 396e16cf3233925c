import { PROVIDER_TAG, type Markup, type PageCalls } from '../../core/protocol.js';
import { assetAt, assetsInCss, assetsInModule } from '../../core/references.js';
import { findLinks } from '../links/find-links.js';
import { parseInert } from '../platform/trusted-types.js';
import { allIn, assetsBy, candidatesOf, describe } from './describe.js';

// Reads markup for the worker, which has no HTML parser.

export const parse = ({ bytes, charset }: Markup): Document =>
  parseInert(new TextDecoder(charset ?? document.characterSet).decode(bytes));

const baseOf = (page: Document, url: string): string =>
  new URL(page.querySelector('base[href]')?.getAttribute('href') ?? '', url).href;

export const describeMarkup: PageCalls['describe'] = (markup) => {
  const page = parse(markup);
  const base = baseOf(page, markup.url);
  // What the live page would learn from loading it.
  const loaded = [
    ...assetsBy(page, base, [['img', 'src', 'image']]),
    ...allIn(page, 'img[srcset], source[srcset]')
      .flatMap(candidatesOf)
      .flatMap((candidate) => assetAt(candidate, base, 'image')),
    ...assetsBy(page, base, [['iframe:not([srcdoc]), frame', 'src', 'frame']]),
    ...allIn(page, 'style, [style]').flatMap((element) =>
      assetsInCss(element.getAttribute('style') ?? element.textContent, base),
    ),
    ...allIn(page, 'script[type=module i]').flatMap(({ textContent }) => assetsInModule(textContent, base)),
  ];
  const provider = page.querySelector(PROVIDER_TAG);
  const written = [...(provider?.attributes ?? [])].map(({ name, value }) => [name, value] as const);
  const links = markup.selector ? findLinks(page, base, markup.selector) : undefined;
  return { ...describe(page, base, provider, loaded), attributes: Object.fromEntries(written), links };
};

export const linksInMarkup: PageCalls['linksIn'] = (markup) => {
  const page = parse(markup);
  return findLinks(page, baseOf(page, markup.url), markup.selector);
};
