/** What a frame has made is no `instanceof` ours. */
export const isElement = (node: unknown): node is Element => (node as Node | undefined)?.nodeType === 1;

/** By the prototype, because a form's field may be named `matches`. */
export const matches = (node: unknown, selector: string): boolean =>
  isElement(node) && Element.prototype.matches.call(node, selector);

/** Whether any of an event's path is such an element. */
export const anyMatches = (nodes: unknown[], selector: string): boolean =>
  nodes.some((node) => matches(node, selector));

export function isSelector(text: string): boolean {
  try {
    document.documentElement.matches(text);
    return true;
  } catch {
    return false;
  }
}
