import { engine } from './index.js';

/** Runs Web Test Runner's pages in the engine. Its commands take these pages for Puppeteer's. */
export function launcher() {
  let browser;
  const pages = new Map();
  return {
    name: engine.name,
    type: 'puppeteer',
    async startSession(id, url) {
      const page = await (await (browser ??= engine.launch())).newPage();
      pages.set(id, { page, url });
      await page.goto(url);
    },
    async stopSession(id) {
      const { page } = pages.get(id);
      pages.delete(id);
      await page.close();
      return {};
    },
    isActive: (id) => pages.has(id),
    getPage: (id) => pages.get(id).page,
    getBrowserUrl: (id) => pages.get(id)?.url,
    stop: async () => (await browser)?.close(),
  };
}
