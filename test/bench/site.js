import { readFileSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { BreakableServer } from '../support/breakable-server.js';

/** Each page has up to two styles and two scripts, which are revalidated. Its other assets are cached images. */
export const PAGES = {
  '60 KB': { bytes: 60_000, assets: 30 },
  tiny: { bytes: 500, assets: 1 },
  '1 MB': { bytes: 1_000_000, assets: 300 },
};

export const built = (name) => readFileSync(new URL(`../../dist/${name}`, import.meta.url));

function content({ bytes, assets }) {
  const tags = Array.from({ length: assets }, (_, n) => {
    if (n >= 4) return `<img width="16" height="16" alt="" src="/assets/${n}.svg">`;
    return n % 2
      ? `<script src="/assets/${n}.js"></script>`
      : `<link rel="stylesheet" href="/assets/${n}.css">`;
  });
  let rows = '';
  for (let n = 0; rows.length < bytes; n++)
    rows += `<p>Booking ${n}: ${'a cut and a wash, '.repeat(12)}</p>\n`;
  return `${tags.join('')}<h1>Timetable</h1>${rows}`;
}

const ASSETS = {
  css: ['text/css', 'no-cache', `h1 { order: 1 } /* ${'x'.repeat(10_000)} */`],
  js: ['text/javascript', 'no-cache', `// ${'x'.repeat(10_000)}`],
  svg: ['image/svg+xml', 'max-age=3600', '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"/>'],
};

/** Sends no faster than a real link would. */
async function sendPaced(response, body, bitsPerSecond) {
  response.setHeader('content-length', body.length);
  const started = performance.now();
  for (let sent = 0; sent < body.length;) {
    await sleep(1);
    const due = Math.ceil(((performance.now() - started) / 1000) * (bitsPerSecond / 8));
    response.write(body.subarray(sent, due));
    sent = due;
  }
  response.end();
}

/** One contender's server, with latency, faults and a status document that is hosted apart. */
export class BenchSite {
  latency = 0;
  /** `hang` or a status. */
  fault;
  available = true;
  /** Without the browser's checks of the worker file. */
  requests = [];
  /** Bodies by path, for the layout to wrap. */
  pages = new Map(Object.entries(PAGES).map(([name, page]) => [`/${encodeURI(name)}`, content(page)]));
  files = new Map();
  head = '';
  #hung = [];
  #busy = 0;
  #layout;
  #server = new BreakableServer((...request) => this.#serve(...request));
  #status = new BreakableServer(async (_, response) => {
    if (this.latency) await sleep(this.latency);
    response.writeHead(200, { 'access-control-allow-origin': '*' });
    response.end(JSON.stringify({ available: this.available, strategy: { maxSeconds: 0 } }));
  });

  static async start({ layout, files }) {
    const site = new BenchSite();
    await Promise.all([site.#server.listen(), site.#status.listen()]);
    site.#layout = layout;
    site.files = new Map(
      Object.entries(files).map(([path, body]) => [path, ['text/javascript', 'no-cache', body]]),
    );
    return site;
  }

  get origin() {
    return this.#server.origin;
  }

  get idle() {
    return !this.#busy;
  }

  /** Ends the hung requests, so that they do not take up the next view's connections. */
  hangUp() {
    for (const response of this.#hung.splice(0)) response.writeHead(504).end();
  }

  close() {
    return Promise.all([this.#server.refuse(), this.#status.refuse()]);
  }

  async #serve(request, response, { pathname }) {
    const { method, headers } = request;
    if (method === 'POST') await finished(request.resume());
    const isWorker = pathname.endsWith('worker.js');
    if (!isWorker) this.requests.push(`${method} ${pathname}`);
    if (this.fault === 'hang' && !isWorker) return this.#hung.push(response);
    this.#busy++;
    if (this.latency) await sleep(this.latency);
    this.#busy--;
    if (this.fault && !isWorker) return response.writeHead(this.fault).end('Down');
    if (method === 'POST') return response.writeHead(303, { location: '/tiny' }).end();
    const page = this.pages.get(pathname);
    const [type, caching, body, bitsPerSecond] = page
      ? [
          'text/html',
          'no-store',
          `<!doctype html><link rel="icon" href="data:,">${this.head}${this.#layout(page, this.#status.origin)}`,
        ]
      : (this.files.get(pathname) ?? ASSETS[pathname.split('.')[1]] ?? ['text/plain', 'no-store', '']);
    const unchanged = caching !== 'no-store' && headers['if-none-match'];
    response.statusCode = unchanged ? 304 : 200;
    response.setHeader('content-type', type).setHeader('cache-control', caching);
    if (caching !== 'no-store') response.setHeader('etag', '"1"');
    if (type === 'application/zip') response.setHeader('content-disposition', 'attachment');
    if (bitsPerSecond) return sendPaced(response, body, bitsPerSecond);
    response.end(unchanged ? undefined : body);
  }
}
