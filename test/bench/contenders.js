import path from 'node:path';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { rollup } from 'rollup';
import { LATER_FILE } from '../support/later-file.js';
import { Tab } from '../support/tab.js';
import { until } from '../support/until.js';
import { loadTime } from './measure.js';
import { BenchSite, built } from './site.js';

const registering = (page) => `${page}<script>navigator.serviceWorker.register('/worker.js')</script>`;

async function workbox(name) {
  const production = { transform: (code) => code.replaceAll('process.env.NODE_ENV', '"production"') };
  const input = path.join(import.meta.dirname, `workbox/${name}.js`);
  const bundle = await rollup({ input, plugins: [nodeResolve(), production, terser()] });
  return {
    files: { '/worker.js': (await bundle.generate({ format: 'iife' })).output[0].code },
    layout: registering,
  };
}

export const NO_WORKER = { files: {}, layout: (page) => page };

export const KIT = {
  files: {
    '/offline-mode-worker.js': built('offline-mode-worker.js'),
    '/offline-mode/offline-mode.js': built('offline-mode.js'),
    [`/offline-mode/${LATER_FILE}`]: built(LATER_FILE),
  },
  layout: (page, status) => `<script src="/offline-mode/offline-mode.js" defer></script>
    <offline-mode-provider user="42" status-url="${status}/"><incident-banner></incident-banner>
    <readonly-guard>${page}</readonly-guard></offline-mode-provider>`,
};

/** The least that any kit must do while the site is healthy: load a script, see pages go by, and read along. */
const FLOOR = {
  files: {
    '/worker.js': `
      oninstall = (event) => event.addRoutes({ condition: { requestMode: 'navigate' }, source: 'fetch-event' });
      onactivate = () => clients.claim();
      onfetch = (event) => {
        if (/^(document)?$/.test(event.request.destination))
          event.respondWith(fetch(event.request).then((response) => (response.clone().blob(), response)));
      };`,
    '/empty.js': ';',
  },
  layout: (page) => `<script src="/empty.js" defer></script>${registering(page)}`,
};

/** Saves nothing: it only clones each answer, without which a worker cannot keep one. */
const CLONE_ONLY = {
  ...FLOOR,
  files: { ...FLOOR.files, '/worker.js': FLOOR.files['/worker.js'].replace('.blob()', '') },
};

export const everyContender = async () => ({
  'no worker': NO_WORKER,
  'clone only': CLONE_ONLY,
  floor: FLOOR,
  stock: await workbox('stock'),
  tuned: await workbox('tuned'),
  kit: KIT,
  'kit again': KIT,
});

/** A site of its own, open in a window of its own. */
export class Contender {
  static async enter(browser, setUp) {
    const site = await BenchSite.start(setUp);
    const tab = new Tab(await browser.newPage({ type: 'window' }), site.origin);
    return Object.assign(new Contender(), {
      site,
      tab,
      isKit: setUp === KIT,
      hasWorker: setUp !== NO_WORKER,
    });
  }

  /** Milliseconds to the load event, or NaN if the page is not whole. What follows it is waited out, untimed. */
  async view(page) {
    this.site.requests = [];
    await this.tab.goto(`/${page}`, { ready: false });
    await this.tab.ready();
    this.site.hangUp();
    await until(() => this.site.idle);
    return loadTime(this.tab, () => {
      const heading = document.querySelector('h1');
      return (
        heading &&
        getComputedStyle(heading).order === '1' &&
        [...document.images].every((image) => image.naturalWidth)
      );
    });
  }

  /** Makes the site healthy, and has the page saved. */
  async settle(page) {
    Object.assign(this.site, { fault: undefined, available: true });
    await this.tab.eval(() => document.querySelector('offline-mode-provider')?.check());
    await this.view(page);
    if (this.hasWorker) await this.tab.until(() => !!navigator.serviceWorker.controller);
    await this.view(page);
  }

  close() {
    return Promise.all([this.tab.close(), this.site.close()]);
  }
}
