export type Edge = 'top' | 'bottom';

const CONTROLS = 'a[href], button, input, select, textarea, summary, [tabindex], [role=button]';
const MOST_STEPS = 5;

const viewport = (): Element => document.scrollingElement ?? document.documentElement;

/** How far from an edge of the window a box ends. */
export const reach = (box: DOMRect, edge: Edge): number =>
  edge === 'top' ? box.bottom : viewport().clientHeight - box.top;

export const overlap = (one: DOMRect, other: DOMRect): boolean =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
  Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;

/** The fixed or sticky element that an element moves with, if any. */
function pinnedAncestor(element: Element | null): Element | null {
  while (element && !/fixed|sticky/.test(getComputedStyle(element).position)) element = element.parentElement;
  return element;
}

/** A control under the box that no scrolling would bring out. */
function hiddenControl(box: DOMRect, edge: Edge, controls: Element[]): Element | undefined {
  const { clientHeight, scrollHeight } = viewport();
  const scrollRoom = edge === 'top' ? scrollY : scrollHeight - clientHeight - scrollY;
  return controls.find((control) => {
    const rect = control.getBoundingClientRect();
    if (!overlap(rect, box) || rect.height > clientHeight / 2) return false;
    return reach(rect, edge) - rect.height + scrollRoom < reach(box, edge) - 1 || pinnedAncestor(control);
  });
}

const controlsIn = (within: ParentNode): Element[] =>
  [...within.querySelectorAll(CONTROLS)].filter((control) => !control.closest('incident-banner'));

/** How many controls lie under the box where it stands. */
export function countCovered(box: HTMLElement, within: ParentNode): number {
  const rect = box.getBoundingClientRect();
  return controlsIn(within).filter((control) => overlap(control.getBoundingClientRect(), rect)).length;
}

export function standAt({ style }: HTMLElement, edge: Edge): void {
  style.inset = '';
  style[edge] = '0';
}

/**
 * Stands a fixed box at an edge, and steps aside for the site's own bars and sidebars. Returns whether
 * it then hides no control. `makeRoom` lets the page scroll clear of it.
 */
export function findPlace(box: HTMLElement, edge: Edge, within: ParentNode, makeRoom: () => void): boolean {
  const { style } = box;
  const { clientWidth, clientHeight } = viewport();
  const controls = controlsIn(within);
  standAt(box, edge);
  for (let steps = 0; steps <= MOST_STEPS; steps++) {
    const rect = box.getBoundingClientRect();
    if (reach(rect, edge) > clientHeight * 0.6 || rect.width < clientWidth / 2) break;
    makeRoom();
    const control = hiddenControl(rect, edge, controls);
    if (!control) return true;
    const bar = (pinnedAncestor(control) ?? control).getBoundingClientRect();
    if (bar.height < clientHeight / 3) style[edge] = `${reach(bar, edge)}px`;
    else if (bar.right < clientWidth / 2) style.left = `${bar.right}px`;
    else if (bar.left > clientWidth / 2) style.right = `${clientWidth - bar.left}px`;
    else style[edge] = `${reach(control.getBoundingClientRect(), edge)}px`;
  }
  return false;
}
