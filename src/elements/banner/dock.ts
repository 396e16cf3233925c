import { adopt } from '../../page/platform/page-styles.js';
import { countCovered, findPlace, overlap, reach, standAt, type Edge } from './edges.js';
import { focusedControl } from './focus.js';
import { Lift } from './lift.js';

/** `following` has left its place in the page, which keeps the room. `fixed` has no such place. */
export type Placement = 'inline' | 'following' | 'fixed';

/** A tall banner stays in the page until only this much of it shows. */
const LEAST_SHOWN = 100;

/** Keeps the banner in sight: in the flow of the page while that shows it, and otherwise at an edge of the window. */
export class Dock {
  /** It stands where the site did not put it, or over a control, so the person may send it back. */
  intrudes = false;
  readonly #banner: HTMLElement;
  readonly #redraw: () => void;
  readonly #placed: (placement: Placement) => void;
  readonly #lift: Lift;
  #room: CSSStyleSheet | undefined;
  #news = '';
  #retreatedAt = '';
  #wanted: Edge | undefined;
  /** The edge that it has taken. Scrolling alone does not change it. */
  #edge: Edge | undefined;
  #watching: AbortController | undefined;
  #keepStill: (() => void) | undefined;
  #rerendering = false;
  #pending = false;
  #cost = 0;
  /** It has just changed, and may have moved the page, so asking what covers it would paint all of that in this task. */
  #unpainted = false;

  constructor(banner: HTMLElement, redraw: () => void, placed: (placement: Placement) => void) {
    this.#banner = banner;
    this.#redraw = redraw;
    this.#placed = placed;
    this.#lift = new Lift(banner, () => this.#placeSoon());
  }

  connected(): void {
    if (!this.#lift.moving) this.#lift.adopt();
  }

  disconnected(): void {
    if (this.#lift.moving) return;
    this.update('', undefined, () => undefined);
  }

  /** Empty `news` means that it is not shown. `keepStill` undoes what a change of size has done to the focused field. */
  update(news: string, wanted: Edge | undefined, keepStill: () => void): void {
    if (!news && !this.#news) return;
    if (news !== this.#news) {
      this.#edge = undefined;
      this.#placeOncePainted();
    }
    this.#news = news;
    this.#wanted = wanted;
    this.#keepStill = keepStill;
    keepStill();
    this.#place();
    keepStill();
    this.#keepStill = undefined;
    if (news && !this.#watching) this.#watch();
    if (news) return;
    this.#watching?.abort();
    this.#watching = undefined;
  }

  /** Goes back into the page until there is something new to say. */
  retreat(): void {
    this.#retreatedAt = this.#news;
    this.#place();
  }

  get #box(): HTMLElement | null | undefined {
    return this.#banner.shadowRoot?.querySelector<HTMLElement>('div');
  }

  #watch(): void {
    const options = { capture: true, passive: true, signal: (this.#watching = new AbortController()).signal };
    // A click may have opened a menu, and a dialog takes the focus.
    for (const type of ['resize', 'scroll', 'load', 'click', 'focusin', 'toggle', 'fullscreenchange'])
      addEventListener(type, () => this.#placeSoon(), options);
    addEventListener('focusin', () => this.#coversFocus() && (this.#edge = undefined), options);
  }

  #placeOncePainted(): void {
    this.#unpainted = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.#unpainted = false;
        this.#placeSoon();
      }),
    );
  }

  #placeSoon(): void {
    if (this.#pending) return;
    this.#pending = true;
    const place = (): void => {
      const start = performance.now();
      this.#pending = false;
      if (this.#news) this.#place();
      this.#cost = performance.now() - start;
    };
    // Thousands of controls must not make scrolling stutter.
    if (this.#cost > 16) setTimeout(place, 4 * this.#cost);
    else requestAnimationFrame(place);
  }

  #place(): void {
    const intruded = this.intrudes;
    const intrudes = this.#stand();
    // Its button for going back changes its size, which must not take that button away again.
    this.intrudes = intrudes || (intruded && (!!this.#edge || this.#rerendering));
    this.#rerendering = this.intrudes !== intruded;
    if (this.#rerendering) this.#redraw();
  }

  /** Returns whether it intrudes. */
  #stand(): boolean {
    const box = this.#box;
    if (!box) return false;
    const wanted = this.#wanted;
    if (!this.#news || this.#news === this.#retreatedAt) {
      this.#lift.lower();
      return this.#undock(box);
    }
    // `offsetHeight` is rounded, and the page would move by the difference.
    const height = parseFloat(getComputedStyle(this.#banner).height) || 0;
    this.#lift.follow(wanted ? 0 : height);
    const { modal } = this.#lift;
    if (!wanted && !modal && this.#showsInPage(box)) return this.#undock(box);

    const placement = wanted || modal ? 'fixed' : 'following';
    if (!box.popover) this.#banner.style.setProperty('--_room', `${height}px`);
    box.popover = 'manual';
    if (!box.matches(':popover-open')) box.showPopover();
    this.#placed(placement);

    const first = this.#edge ?? wanted ?? 'top';
    const second = first === 'top' ? 'bottom' : 'top';
    const edges: Edge[] = [first, second];
    const mindsFocus = !this.#edge;
    const stands = (edge: Edge): boolean =>
      findPlace(box, edge, modal ?? document, () => this.#makeRoom(box, edge));
    const free =
      edges.find((edge) => stands(edge) && !(mindsFocus && this.#coversFocus())) ?? edges.find(stands);
    if (!free && wanted && !modal) {
      // In the flow of the page it can hide nothing.
      this.#undock(box);
      if (this.#showsInPage(box)) return false;
      box.popover = 'manual';
      box.showPopover();
    }
    const harm = (edge: Edge): number => {
      standAt(box, edge);
      return this.#coversFocus() ? Number.MAX_SAFE_INTEGER : countCovered(box, modal ?? document);
    };
    this.#edge = free ?? (mindsFocus && harm(second) < harm(first) ? second : first);
    if (!free) standAt(box, this.#edge);
    this.#makeRoom(box, this.#edge);
    this.#placed(placement);
    return !free || !wanted;
  }

  #undock(box: HTMLElement): false {
    this.#edge = undefined;
    box.popover = null;
    box.style.inset = '';
    this.#banner.style.removeProperty('--_room');
    if (this.#room) adopt(document, this.#room, false);
    this.#placed('inline');
    return false;
  }

  /** Whether its place in the page is in the window, with nothing over it. */
  #showsInPage(box: HTMLElement): boolean {
    const banner = this.#banner;
    const { top, bottom, left, width, height } = banner.getBoundingClientRect();
    const least = Math.min(height, LEAST_SHOWN) - 1;
    if (!height || bottom < least || top > innerHeight - least) return false;
    if (this.#unpainted && !box.popover) return true;
    const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
    // The docked box may be what stands over that place.
    if (box.popover) box.style.pointerEvents = 'none';
    const hit = (banner.getRootNode() as Document).elementFromPoint(left + width / 2, y);
    box.style.pointerEvents = '';
    return banner.contains(hit);
  }

  #coversFocus(): boolean {
    const control = focusedControl(this.#banner);
    const box = this.#box;
    return (
      !!control && !!box?.popover && overlap(control.getBoundingClientRect(), box.getBoundingClientRect())
    );
  }

  /** The page gets room to scroll clear of it. At the top, a banner from the flow has left that room itself. */
  #makeRoom(box: HTMLElement, edge: Edge): void {
    const room = (this.#room ??= new CSSStyleSheet());
    const rect = box.getBoundingClientRect();
    const spacer = `html::${edge === 'top' ? 'before' : 'after'}{content:'';display:block;height:${rect.height}px}`;
    const padding = `html{scroll-padding-${edge}:${reach(rect, edge)}px}`;
    room.replaceSync((edge === 'bottom' || this.#wanted ? spacer : '') + padding);
    adopt(document, room, true);
    this.#keepStill?.();
  }
}
