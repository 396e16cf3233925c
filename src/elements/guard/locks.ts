import type { Settings } from '../../core/settings.js';
import { hiddenFieldsOf, intentOf } from '../../page/controls/forms.js';
import { linkWrites, METHOD_ATTRIBUTES } from '../../page/controls/links.js';
import { ATTRIBUTES } from '../../page/frameworks/signs.js';
import { adopt, css, sheetOf } from '../../page/platform/page-styles.js';
import { isElement, matches } from '../../page/platform/selectors.js';

/** A guard, while it is locked. */
export interface Lock {
  selector: string | undefined;
  /** Further controls that write, wherever they are. */
  writes: string | undefined;
  settings: Settings | undefined;
  refused(control: EventTarget): void;
}

type Root = Document | ShadowRoot;

/** Holds the control's own `aria-disabled`, so that even a clone in a framework's cache can be restored. */
const LOCKED = 'data-offline-mode-locked';
const ABSENT = 'absent';
const LINK_ATTRIBUTES = [...METHOD_ATTRIBUTES, ...ATTRIBUTES.write];
/** The links that may write. */
const LINKS = ['a[href*="="]', ...LINK_ATTRIBUTES.map((name) => `a[${name}]`)].join();
const CONTROLS = `button, [type=submit i], input[type=image i], [data-write], ${LINKS}`;
const FIELDS = 'textarea, select, input:not([type=submit i], [type=image i], [type=button i])';
const WATCHED = [
  ...'type name form method action formmethod formaction data-write aria-disabled id class href'.split(' '),
  ...LINK_ATTRIBUTES,
  LOCKED,
];
const STOPPED_EVENTS = ['click', 'dblclick', 'auxclick', 'pointerdown', 'mousedown', 'keydown', 'dragstart'];
/** Thousands of controls are changed over several tasks, so that the page stays responsive. */
const CHANGES_PER_TASK = 500;

const LOCKED_LOOK = css`
  [data-offline-mode-locked] {
    opacity: 0.5 !important;
    cursor: not-allowed !important;
  }
  @media (forced-colors: active) {
    [data-offline-mode-locked] {
      color: GrayText !important;
      border-color: GrayText !important;
    }
  }
`;

const NO_PATTERNS = { bypass: [], logout: [] };

function mark(control: Element): void {
  if (!control.hasAttribute(LOCKED) || control.ariaDisabled !== 'true') {
    control.setAttribute(LOCKED, control.ariaDisabled ?? ABSENT);
  }
  control.ariaDisabled = 'true';
}

function unmark(control: Element): void {
  const own = control.getAttribute(LOCKED);
  control.removeAttribute(LOCKED);
  control.ariaDisabled = own === ABSENT ? null : own;
}

/** The write controls of one document or shadow root. Guards may overlap, so they share this. */
class RootLocks {
  readonly #root: Root;
  readonly #locks = new Map<Element, Lock>();
  readonly #observer = new MutationObserver(() => this.#sync());
  #listening: AbortController | undefined;
  #queued = false;
  #timer: number | undefined;

  constructor(root: Root) {
    this.#root = root;
  }

  set(guard: Element, lock: Lock | undefined): void {
    if (lock) this.#locks.set(guard, lock);
    else this.#locks.delete(guard);
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      this.#watch(this.#locks.size > 0);
      this.#sync();
    });
  }

  get #controls(): string {
    return [CONTROLS, ...[...this.#locks.values()].flatMap(({ writes }) => writes ?? [])].join();
  }

  #watch(on: boolean): void {
    this.#listening?.abort();
    this.#observer.disconnect();
    if (!on) return;
    adopt(this.#root, sheetOf(LOCKED_LOOK), true);
    const { signal } = (this.#listening = new AbortController());
    const target = this.#root === document ? window : this.#root;
    for (const type of STOPPED_EVENTS)
      target.addEventListener(type, (event) => this.#stop(event), { capture: true, signal });
    this.#observer.observe(this.#root, { subtree: true, childList: true, attributeFilter: WATCHED });
  }

  /** A function from a control to the lock that holds it. Its answers are remembered by form. */
  #lockFinder(): (control: Element) => Lock | undefined {
    const selecting = [...this.#locks.values()].filter(({ selector }) => selector);
    const hidden = new Map<HTMLFormElement, [string, string][]>();
    const covering = (element: Element): Lock | undefined => {
      const closest = (selector: string): Element | null => Element.prototype.closest.call(element, selector);
      const guard = closest('readonly-guard');
      return (guard && this.#locks.get(guard)) ?? selecting.find(({ selector = '' }) => closest(selector));
    };
    return (control) => {
      const naming = [...this.#locks.values()].find(({ writes }) => writes && matches(control, writes));
      if (naming || control.hasAttribute('data-write')) return naming ?? covering(control);
      const linkLock = control.localName === 'a' && covering(control);
      if (linkLock) return linkWrites(control, linkLock.settings ?? NO_PATTERNS) ? linkLock : undefined;
      const { form = control.closest('form'), type = control.getAttribute('type') } =
        control as Partial<HTMLButtonElement>;
      const lock =
        form && /^(submit|image)$/.test(type ?? '') ? (covering(control) ?? covering(form)) : undefined;
      if (!form || !lock) return undefined;
      if (!hidden.has(form)) hidden.set(form, hiddenFieldsOf(form));
      const intent = intentOf(form, control, lock.settings ?? NO_PATTERNS, hidden.get(form));
      return intent === 'write' || intent === 'elsewhere' ? lock : undefined;
    };
  }

  #sync(): void {
    clearTimeout(this.#timer);
    const controls = [
      ...this.#root.querySelectorAll(this.#locks.size ? `${this.#controls}, [${LOCKED}]` : `[${LOCKED}]`),
    ];
    const lockOf = this.#lockFinder();
    const next = (): void => {
      for (const control of controls.splice(0, CHANGES_PER_TASK)) {
        const marked = control.hasAttribute(LOCKED);
        if (!lockOf(control)) {
          if (marked) unmark(control);
        } else if (!marked || control.ariaDisabled !== 'true') {
          mark(control);
        }
      }
      this.#observer.takeRecords();
      if (controls.length) this.#timer = setTimeout(next);
      // Any sooner, and it would restyle them all at once.
      else if (!this.#locks.size) adopt(this.#root, sheetOf(LOCKED_LOOK), false);
    };
    // Controls that are still to be done go first, so that a busy page cannot starve them.
    controls.sort(
      (a, b) =>
        (Number(a.hasAttribute(LOCKED)) - Number(b.hasAttribute(LOCKED))) * (this.#locks.size ? 1 : 0),
    );
    next();
  }

  #stop(event: Event): void {
    const { type, key } = event as Partial<KeyboardEvent>;
    if (type === 'keydown' && key !== 'Enter' && key !== ' ') return;
    const lockOf = this.#lockFinder();
    for (const node of event.composedPath()) {
      if (!isElement(node)) continue;
      const lock = matches(node, this.#controls) && lockOf(node);
      // A field inside a `data-write` region stays editable, and Space on a link scrolls.
      if (lock ? key === ' ' && node.localName === 'a' : matches(node, FIELDS)) return;
      if (!lock) continue;
      event.stopImmediatePropagation();
      if (type !== 'pointerdown' && type !== 'mousedown') event.preventDefault();
      if (type === 'click' || type === 'keydown') lock.refused(node);
      return;
    }
  }
}

const byRoot = new WeakMap<Root, RootLocks>();

/** Locks what a guard covers, or with `undefined`, releases it. */
export function setLock(root: Root, guard: Element, lock: Lock | undefined): void {
  const locks = byRoot.get(root) ?? new RootLocks(root);
  byRoot.set(root, locks);
  locks.set(guard, lock);
}
