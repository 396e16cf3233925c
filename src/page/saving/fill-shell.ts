import { PROVIDER_TAG, SAVED_AT_ATTRIBUTE, type PageCalls } from '../../core/protocol.js';
import { FRAMEWORKS } from '../frameworks/index.js';
import { parse } from './markup.js';

/** Makes the markup of a page that a framework has drawn from data, out of another page of the site. */
export const fillShell: PageCalls['fill'] = (markup) => {
  const shell = parse(markup);
  if (!FRAMEWORKS.some((framework) => framework.fill?.(shell, markup.url))) return undefined;
  shell.title = document.title;
  shell.querySelector(PROVIDER_TAG)?.removeAttribute(SAVED_AT_ATTRIBUTE);
  return `<!doctype html>${shell.documentElement.outerHTML}`;
};
