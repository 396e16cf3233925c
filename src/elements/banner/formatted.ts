import { parseInert } from '../../page/platform/trusted-types.js';

const KEPT =
  /^(p|div|br|hr|h[1-6]|b|i|u|s|em|strong|del|mark|su[bp]|code|pre|blockquote|[ou]l|li|table|t[rhd]|thead|tbody|figure|figcaption|a|img)$/;
const DROPPED = /^(script|style|template|iframe|object|svg|math|button|select|textarea)$/;

function copy(node: Node, depth: number): (Node | string)[] {
  if (!(node instanceof Element)) return node instanceof Text ? [node.data] : [];
  const { localName } = node;
  if (DROPPED.test(localName)) return [];
  if (depth > 50) return [node.textContent];
  const children = [...node.childNodes].flatMap((child) => copy(child, depth + 1));
  if (!KEPT.test(localName)) return children;
  const element = document.createElement(localName);
  const link = localName === 'img' ? 'src' : 'href';
  const address = node.getAttribute(link) ?? '';
  if (/^(https?:|mailto:|\/|data:image\/)/i.test(address)) element.setAttribute(link, address);
  if (localName === 'img') element.setAttribute('alt', node.getAttribute('alt') ?? '');
  for (const child of children) element.append(child);
  return [element];
}

/** An editor's HTML as new nodes that have its formatting and nothing that runs or restyles. */
export const formatted = (html: string): (Node | string)[] => copy(parseInert(html).body, 0);
