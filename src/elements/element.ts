import { sheetOf } from '../page/platform/page-styles.js';

/** A server-side renderer imports the elements too, and has no `HTMLElement`. */
export const BrowserElement = (globalThis as Partial<typeof globalThis>).HTMLElement ?? (Object as never);

export function attachRoot(element: Element, style: string, delegatesFocus = false): ShadowRoot {
  const root = element.attachShadow({ mode: 'open', delegatesFocus });
  root.adoptedStyleSheets = [sheetOf(style)];
  return root;
}

export const addTo = (parent: ParentNode, name: string): HTMLElement =>
  parent.appendChild(document.createElement(name));

/** Sets an element's `:state()`s. */
export function setStates({ states }: ElementInternals, wanted: Record<string, boolean>): void {
  for (const [name, on] of Object.entries(wanted)) {
    if (on) states.add(name);
    else states.delete(name);
  }
}

/** An absent value takes the attribute away. */
export function reflect(element: Element, name: string, value: string | undefined): void {
  if (value) element.setAttribute(name, value);
  else element.removeAttribute(name);
}
