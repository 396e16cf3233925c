import { readFileSync } from 'node:fs';
import { median, rounded } from './measure.js';

const controls = (count, perForm) =>
  `<form method="post"><input type="hidden" name="id" value="1">${'<input name="a"><button>Save</button>'.repeat(perForm / 2)}</form>`.repeat(
    count / perForm,
  );

/** Runs in the page. Gives the longest that the kit's script has held the page, by the browser's own account. */
async function longestTask() {
  await new Promise((resolve) => requestIdleCallback(() => requestAnimationFrame(() => setTimeout(resolve))));
  const seen = (type) => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type, buffered: true });
    return observer.takeRecords();
  };
  const scripts = seen('long-animation-frame').flatMap((frame) => frame.scripts);
  const ours = scripts.filter(
    ({ sourceURL, startTime }) => sourceURL.includes('/offline-mode/') && startTime > (window.since ?? 0),
  );
  window.since = performance.now();
  return {
    ms: Math.max(0, ...ours.map(({ duration }) => duration)),
    shift: seen('layout-shift').reduce((sum, { value }) => sum + value, 0),
  };
}

/** 10,000 controls in a guard. The browser reports only scripts in frames of over 50 ms, so 0 means none of those. */
export async function longTasks({ kit }, { rounds }) {
  const { site, tab } = kit;
  const rows = {};
  const locked = (wanted) =>
    tab.until((wanted) => document.querySelectorAll('[aria-disabled]').length === wanted, wanted);
  async function declare(available) {
    site.available = available;
    await tab.provider('check');
    await locked(available ? 0 : 5000);
  }
  for (const perForm of [10_000, 10]) {
    site.pages.set('/controls', controls(10_000, perForm));
    const steps = {
      load: () => kit.settle('controls'),
      lock: () => declare(false),
      type: () => tab.type('[name=a]', 'Ann'),
      refuse: () => tab.click('form button'),
      unlock: () => declare(true),
    };
    const results = [];
    for (let round = 0; round < Math.min(rounds, 3); round++) {
      const result = {};
      for (const [name, step] of Object.entries(steps))
        result[name] = await step().then(() => tab.eval(longestTask));
      await kit.settle('controls');
      await tab.pressInBanner('discard');
      results.push(result);
    }
    rows[`${10_000 / perForm} forms`] = {
      ...Object.fromEntries(
        Object.keys(steps).map((name) => [name, rounded(median(results.map((result) => result[name].ms)))]),
      ),
      'healthy layout shift': Math.max(...results.map(({ load }) => load.shift)),
    };
  }
  return rows;
}

async function heapOf(session) {
  await session.send('HeapProfiler.collectGarbage');
  return Math.round((await session.send('Runtime.getHeapUsage')).usedSize / 1024);
}

/** 3,000 Turbo visits to 50 URLs, and 600 incidents, in one document. The debugger keeps the worker running throughout. */
export async function longDay({ kit }) {
  const { site, tab } = kit;
  const turbo = readFileSync(
    new URL('../../node_modules/@hotwired/turbo/dist/turbo.es2017-umd.js', import.meta.url),
  );
  site.files.set('/turbo.js', ['text/javascript', 'max-age=3600', turbo]);
  site.head = '<script src="/turbo.js"></script>';
  for (let n = 0; n < 50; n++) site.pages.set(`/day${n}`, `<h1>Day ${n}</h1>${controls(10, 10)}`);
  site.latency = 0;
  await kit.settle('day0');
  const worker = await tab.page
    .browser()
    .waitForTarget((target) => target.url() === `${site.origin}/offline-mode-worker.js`);
  const sessions = await Promise.all([tab.page.createCDPSession(), worker.createCDPSession()]);
  const rows = {};
  for (let view = 1; view <= 3000; view++) {
    if (view % 5 === 3 || view % 5 === 0) {
      site.available = view % 5 === 0;
      await tab.provider('check');
    }
    await tab.eval(
      async (url) => {
        await new Promise((resolve) => {
          document.addEventListener('turbo:load', resolve, { once: true });
          window.Turbo.visit(url, { action: 'replace' });
        });
        await document.querySelector('offline-mode-provider').ready;
      },
      `/day${view % 50}`,
    );
    if (view % 500) continue;
    rows[`${view} views, ${view / 5} incidents`] = {
      'page heap KB': await heapOf(sessions[0]),
      'worker heap KB': await heapOf(sessions[1]),
      'stored KB': Math.round((await tab.stored()).length / 1024),
      'disk KB': Math.round((await tab.eval(async () => (await navigator.storage.estimate()).usage)) / 1024),
    };
  }
  return rows;
}
