import { focused } from './focus.js';

const MODAL = 'dialog:modal, [aria-modal=true], :fullscreen:not(html, video, iframe, canvas, img)';
/** On the banner while it is away, and on the element that keeps its place. Both outlast a framework's cloning. */
const LIFTED = 'data-offline-mode-lifted';
const HOME = 'data-offline-mode-home';
const OWN_EVENTS = ['click', 'pointerdown', 'mousedown'];

const stop = (event: Event): void => event.stopPropagation();

function openModal(): Element | undefined {
  let element = focused();
  while (element && !element.matches(MODAL))
    element =
      element.assignedSlot ??
      element.parentElement ??
      (element.getRootNode() as Partial<ShadowRoot>).host ??
      null;
  return (
    [...document.querySelectorAll('dialog:modal'), element].findLast((modal) => modal?.checkVisibility()) ??
    undefined
  );
}

/** Takes the banner into an open modal dialog and back, because all outside one is inert, however high it stands. */
export class Lift {
  modal: Element | undefined;
  /** The banner's own callbacks are being called for a move, and not for an arrival or a removal. */
  moving = false;
  readonly #banner: HTMLElement;
  readonly #closing: ResizeObserver;
  readonly #home = document.createElement('div');

  constructor(banner: HTMLElement, changed: () => void) {
    this.#banner = banner;
    this.#closing = new ResizeObserver(changed);
    this.#home.setAttribute(HOME, '');
  }

  /** `room` is the height that the page keeps for it meanwhile. */
  follow(room: number): void {
    const isOpen = this.modal?.isConnected && this.modal.matches(MODAL) && this.modal.checkVisibility();
    const modal = openModal() ?? (isOpen ? this.modal : undefined);
    if (modal === this.modal) return;
    this.lower();
    if (!modal || modal.contains(this.#banner)) return;
    Object.assign(this.#home.style, { height: `${room}px`, display: room ? '' : 'none' });
    this.#banner.before(this.#home);
    this.#move((this.modal = modal), () => modal.append(this.#banner));
    this.#closing.observe(modal);
  }

  lower(): void {
    if (!this.modal) return;
    this.#closing.disconnect();
    this.#move((this.modal = undefined), () =>
      this.#home.parentNode ? this.#home.replaceWith(this.#banner) : this.#banner.remove(),
    );
  }

  /** A clone that was made in a dialog goes to its place. */
  adopt(): void {
    if (this.modal || !this.#banner.hasAttribute(LIFTED)) return;
    this.#move(undefined, () => document.querySelector(`[${HOME}]`)?.replaceWith(this.#banner));
  }

  #move(modal: Element | undefined, move: () => void): void {
    this.#banner.toggleAttribute(LIFTED, !!modal);
    // A dialog would take them for clicks on its backdrop, and close.
    for (const type of OWN_EVENTS)
      this.#banner[modal ? 'addEventListener' : 'removeEventListener'](type, stop);
    this.moving = true;
    move();
    this.moving = false;
  }
}
