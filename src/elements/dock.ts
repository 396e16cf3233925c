import { adopt } from './page-styles.js';

export type Edge = 'top' | 'bottom';

const CONTROLS = 'a[href], button, input, select, textarea, summary, [tabindex], [role=button]';
const MOST_BARS = 3;

/** The fixed or sticky element that an element moves with, if any. */
function pinnedAncestor(element: Element | null): Element | null {
  while (element && !/fixed|sticky/.test(getComputedStyle(element).position)) element = element.parentElement;
  return element;
}

/**
 * Holds the banner at an edge of the window without hiding a control: the page gets room to scroll
 * clear of it, and it steps aside for the site's own fixed bars.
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
    style.top = style.bottom = '';
    this.#setDocked(!!edge);
    if (edge) {
      const { height } = this.#banner.getBoundingClientRect();
      const rules = `html::${edge === 'top' ? 'before' : 'after'}{content:'';display:block;height:${height}px}html{scroll-padding-${edge}:${height}px}`;
      room.replaceSync(rules);
      adopt(document, room, true);
      let offset = 0;
      for (let bars = 0; bars <= MOST_BARS && offset + height < innerHeight * 0.6; bars++) {
        const clear = this.#clearance(edge, offset, offset + height);
        if (clear === offset) return void (style[edge] = `${offset}px`);
        offset = clear;
      }
    }
    // With no free place, it stands in the flow of the page, where it can hide nothing.
    this.#setDocked(false);
    adopt(document, room, false);
  }

  /** How far from the edge the banner must start, to free the controls that it would hide for good. */
  #clearance(edge: Edge, near: number, far: number): number {
    const { clientHeight, scrollHeight } = document.scrollingElement ?? document.documentElement;
    const scrollRoom = edge === 'top' ? scrollY : scrollHeight - clientHeight - scrollY;
    const span = (element: Element): [number, number] => {
      const { top, bottom } = element.getBoundingClientRect();
      return edge === 'top' ? [top, bottom] : [clientHeight - bottom, clientHeight - top];
    };
    let clear = near;
    for (const control of document.querySelectorAll(CONTROLS)) {
      const [start, end] = span(control);
      if (
        end <= near + 1 ||
        start >= far - 1 ||
        end - start > clientHeight / 2 ||
        this.#banner.contains(control)
      )
        continue;
      const bar = pinnedAncestor(control);
      const barEnd = bar ? span(bar)[1] : Infinity;
      if (bar || start + scrollRoom < far - 1)
        clear = Math.max(clear, barEnd < clientHeight / 3 ? barEnd : end);
    }
    return clear;
  }
}
