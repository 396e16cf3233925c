// What a frame has made is no `instanceof` ours, and a form's field may hide any property's value.

export const isElement = (node: unknown): node is Element => 'attachShadow' in Object(node);

interface Kinds {
  Anchor: HTMLAnchorElement;
  Button: HTMLButtonElement;
  Form: HTMLFormElement;
  Input: HTMLInputElement;
  Select: HTMLSelectElement;
  TextArea: HTMLTextAreaElement;
}

export const isA = <Kind extends keyof Kinds>(node: unknown, kind: Kind): node is Kinds[Kind] =>
  (node as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === `HTML${kind}Element`;

export const isHtml = (node: unknown): node is HTMLElement => isElement(node) && 'click' in node;

/** The link that a click is on. */
export const linkOf = (event: Event): HTMLAnchorElement | undefined =>
  event.composedPath().find((node) => isA(node, 'Anchor'));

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
