import { adopt } from './page-styles.js';

export type Edge = 'top' | 'bottom';

const CONTROLS = 'a[href], button, input, select, textarea, summary, [tabindex], [role=button]';
const MOST_STEPS = 5;

const viewport = (): Element => document.scrollingElement ?? document.documentElement;

/** How far from an edge of the window a box ends. */
const reach = (box: DOMRect, edge: Edge): number =>
  edge === 'top' ? box.bottom : viewport().clientHeight - box.top;

/** The fixed or sticky element that an element moves with, if any. */
function pinnedAncestor(element: Element | null): Element | null {
  while (element && !/fixed|sticky/.test(getComputedStyle(element).position)) element = element.parentElement;
  return element;
}

/**
 * Holds the banner at an edge of the window without hiding a control: the page gets room to scroll
 * clear of it, and it steps aside for the site's own fixed bars and sidebars.
 */
export class Dock {
  readonly #banner: HTMLElement;
  readonly #setDocked: (docked: boolean) => void;
  #room: CSSStyleSheet | undefined;
  #edge: Edge | undefined;
  #watching: AbortController | undefined;

  constructor(banner: HTMLElement, setDocked: (docked: boolean) => void) {
    this.#banner = banner;
    this.#setDocked = setDocked;
  }

  moveTo(edge: Edge | undefined): void {
    if (!edge && !this.#edge) return;
    this.#edge = edge;
    this.#watching?.abort();
    this.#place();
    if (!edge) return;
    const { signal } = (this.#watching = new AbortController());
    let frame = 0;
    const placeSoon = (): void => {
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        if (!signal.aborted) this.#place();
      });
    };
    // A click may have opened a menu.
    for (const type of ['resize', 'scroll', 'load', 'click'])
      addEventListener(type, placeSoon, { passive: true, signal });
  }

  #place(): void {
    const edge = this.#edge;
    const room = (this.#room ??= new CSSStyleSheet());
    const { style } = this.#banner;
    const { clientWidth, clientHeight } = viewport();
    style.inset = '';
    this.#setDocked(!!edge);
    if (edge) style[edge] = '0';

    for (let steps = 0; edge && steps <= MOST_STEPS; steps++) {
      const box = this.#banner.getBoundingClientRect();
      if (reach(box, edge) > clientHeight * 0.6 || box.width < clientWidth / 2) break;
      const spacer = `html::${edge === 'top' ? 'before' : 'after'}{content:'';display:block;height:${box.height}px}`;
      room.replaceSync(`${spacer}html{scroll-padding-${edge}:${reach(box, edge)}px}`);
      adopt(document, room, true);

      const control = this.#hiddenControl(box, edge);
      if (!control) return;
      const bar = (pinnedAncestor(control) ?? control).getBoundingClientRect();
      if (bar.height < clientHeight / 3) style[edge] = `${reach(bar, edge)}px`;
      else if (bar.right < clientWidth / 2) style.left = `${bar.right}px`;
      else if (bar.left > clientWidth / 2) style.right = `${clientWidth - bar.left}px`;
      else style[edge] = `${reach(control.getBoundingClientRect(), edge)}px`;
    }
    // With no free place, it stands in the flow of the page, where it can hide nothing.
    style.inset = '';
    this.#setDocked(false);
    adopt(document, room, false);
  }

  /** A control under the banner that no scrolling would bring out. */
  #hiddenControl(box: DOMRect, edge: Edge): Element | undefined {
    const { clientHeight, scrollHeight } = viewport();
    const scrollRoom = edge === 'top' ? scrollY : scrollHeight - clientHeight - scrollY;
    return [...document.querySelectorAll(CONTROLS)].find((control) => {
      const rect = control.getBoundingClientRect();
      const across = Math.min(rect.right, box.right) - Math.max(rect.left, box.left);
      const down = Math.min(rect.bottom, box.bottom) - Math.max(rect.top, box.top);
      if (across <= 1 || down <= 1 || rect.height > clientHeight / 2 || this.#banner.contains(control))
        return false;
      return reach(rect, edge) - rect.height + scrollRoom < reach(box, edge) - 1 || pinnedAncestor(control);
    });
  }
}
