import { until } from '../until.js';
import { peek } from './chromium.js';

async function setWindowState(page, windowState) {
  await page.browser().setWindowBounds(await page.windowId(), { windowState });
  const isHidden = () => peek(page, 'document.hidden').catch(() => undefined);
  await until(
    async () => page.isClosed() || (await isHidden()) === (windowState === 'minimized'),
    `a ${windowState} window`,
  );
}

const strips = new WeakMap();

export const stripOf = (page) => strips.get(page);

/** Makes windows behave as the tabs of one: all but the front one are minimized, which really hides them. */
export class TabStrip {
  /** The last is in front. */
  #pages = [];

  add(page) {
    strips.set(page, this);
    // Nobody waits for this, and the visitor may be leaving.
    page.on('popup', (popup) => popup && this.add(popup).catch(() => undefined));
    return this.show(page);
  }

  async show(page) {
    const front = this.#pages.findLast((other) => !other.isClosed());
    if (front === page) return;
    const wasHidden = this.#pages.includes(page);
    this.#pages = [...this.#pages.filter((other) => other !== page), page];
    if (front) await setWindowState(front, 'minimized');
    if (wasHidden) await setWindowState(page, 'normal');
    if (front) await page.bringToFront();
  }

  async remove(page) {
    const wasFront = this.#pages.at(-1) === page;
    this.#pages = this.#pages.filter((other) => other !== page);
    if (wasFront && this.#pages.length) await setWindowState(this.#pages.at(-1), 'normal');
  }
}
