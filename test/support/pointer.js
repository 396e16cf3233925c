import { until } from './until.js';

/** `>>>` in a selector leads into a shadow root. */
export function withElement(page, selector, action) {
  const find = (steps) => {
    const element = steps
      .split('>>>')
      .reduce((host, part) => (host === document ? host : host?.shadowRoot)?.querySelector(part), document);
    if (!element) throw new Error(`There is no ${steps}.`);
    return element;
  };
  return page.evaluate(`(${action})((${find})(${JSON.stringify(selector)}))`);
}

/** Runs in the page. Gives the point to click, or what is in the way. */
async function aim(element) {
  const look = () => {
    const { x, y, width, height } = [...element.getClientRects()].find((box) => box.width) ?? {};
    if (!width) return { obstacle: 'it is not on show' };
    const point = [Math.max(x, 0) + Math.min(width, innerWidth) / 2, y + height / 2].map(Math.round);
    const hit = element.getRootNode().elementFromPoint(...point);
    if (element.contains(hit)) return { point };
    return { obstacle: hit ? `<${hit.localName}> is over it` : 'it is outside the window' };
  };
  if (!look().point) element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const before = look();
  // Input that comes before a page's first frame is dropped, and a frame may move things.
  for (let frames = 0; frames < 2 && !document.hidden; frames++) await new Promise(requestAnimationFrame);
  if (String(before.point) !== String(look().point)) return { obstacle: 'it keeps moving' };

  // The page may still move in the moment that the click takes to get here. A person would press again.
  const follow = (event) => {
    if (!event.isTrusted) return;
    window.aiming.abort();
    if (!event.detail || !element.isConnected || event.composedPath().includes(element)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    element.click();
  };
  window.aiming?.abort();
  addEventListener('click', follow, {
    capture: true,
    signal: (window.aiming = new AbortController()).signal,
  });
  return before;
}

/** Clicks as a person does: once the element stands still, with nothing over it. */
export async function click(page, selector) {
  let aimed;
  await until(
    async () => (aimed = await withElement(page, selector, aim)).point,
    () => `a click on ${selector}, but ${aimed.obstacle}`,
  );
  await page.mouse.click(...aimed.point);
}
