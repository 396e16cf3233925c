import { visitorBrowsers } from '../visitor.js';
import { engine, launchLight } from './index.js';
import { BrowserPool } from './pool.js';

/** Runs Web Test Runner's pages in the engine. Its commands take these pages for Puppeteer's. */
export function launcher() {
  const browsers = new BrowserPool(launchLight);
  const pages = new Map();
  return {
    name: engine.name,
    type: 'puppeteer',
    async startSession(id, url) {
      const page = await (await browsers.borrow(id)).newPage();
      pages.set(id, { page, url });
      // A short file may be over, and its page closed, before the driver has seen it load.
      await page.goto(url).catch((error) => pages.has(id) && Promise.reject(error));
    },
    async stopSession(id) {
      const { page } = pages.get(id);
      pages.delete(id);
      await page.close();
      for (const pool of [browsers, ...visitorBrowsers]) pool.giveBack(id);
      return {};
    },
    isActive: (id) => pages.has(id),
    getPage: (id) => pages.get(id).page,
    getBrowserUrl: (id) => pages.get(id)?.url,
    stop: () => browsers.close(),
  };
}
