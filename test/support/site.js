import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { BreakableServer } from './breakable-server.js';
import { application, layout } from './application.js';
import { FRAMEWORKS, pageOf } from './frameworks/index.js';
import { LATER_FILE } from './later-file.js';
import { record } from './recorder.js';

const ROOT = new URL('../../', import.meta.url);
const FILES = {
  '/offline-mode-worker.js': 'dist/offline-mode-worker.js',
  '/offline-mode/offline-mode.js': 'dist/offline-mode.js',
  [`/offline-mode/${LATER_FILE}`]: `dist/${LATER_FILE}`,
  '/offline-mode/offline-mode-socket.js': 'dist/offline-mode-socket.js',
  '/htmx-ws.js': 'node_modules/htmx-ext-ws/ws.js',
  '/turbo.js': 'node_modules/@hotwired/turbo/dist/turbo.es2017-umd.js',
  '/htmx.js': 'node_modules/htmx2/dist/htmx.js',
  '/htmx4.js': 'node_modules/htmx.org/dist/htmx.js',
  '/unpoly.js': 'node_modules/unpoly/unpoly.min.js',
  '/inertia.js': 'test/support/frameworks/inertia-client.js',
  '/livewire.js': process.env.LIVEWIRE ?? 'test/support/frameworks/livewire-stand-in.js',
};

const packageFile = (path) => (path.startsWith('/node_modules/') ? path.slice(1) : undefined);

const LASTING = { 'cache-control': 'max-age=3600', etag: '"1"' };
const codes = new Map();

async function read(file) {
  const url = new URL(file, ROOT);
  if (file !== FILES['/inertia.js']) return readFile(url);
  const options = {
    entryPoints: [fileURLToPath(url)],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  };
  return (await build(options)).outputFiles[0].contents;
}

function codeOf(file) {
  const recorder = Buffer.from(file === 'dist/offline-mode.js' ? `(${record})();` : '');
  if (!codes.has(file))
    codes.set(
      file,
      read(file).then((code) => Buffer.concat([recorder, code])),
    );
  return codes.get(file);
}

/** The application behind a proxy that can fail, and a second origin for the status document and a CDN. */
export class Site {
  #origin = new BreakableServer((...request) => this.#serve(...request));
  #elsewhere = new BreakableServer((...request) => this.#serveElsewhere(...request));
  #failure;
  #sparesStrangers = false;
  #status = { available: true };
  #routes = new Map();
  #log = [];
  #statusLog = [];
  #workerRequests = 0;
  #held = new Map();
  /** `attributes` go on the provider, where `null` leaves one out. `delay` holds up all but files. The rest is read by `layout` and `#send`. */
  #options = { attributes: {}, token: 'first', assetCache: 'no-store', headers: {} };

  static async start(options) {
    const site = new Site();
    site.configure(options);
    if (options?.framework) {
      const routes = { '/welcome': { page: {} }, ...FRAMEWORKS[options.framework].routes };
      for (const [path, reply] of Object.entries(routes)) site.route(path, reply);
    }
    await Promise.all([site.#origin.listen(), site.#elsewhere.listen()]);
    return site;
  }

  origin() {
    return this.#origin.origin;
  }

  elsewhere() {
    return this.#elsewhere.origin;
  }

  /** The path of the script's later part. */
  laterPart() {
    return `/offline-mode/${LATER_FILE}`;
  }

  configure(options = {}) {
    const attributes = { ...this.#options.attributes, ...options.attributes };
    this.#options = { ...this.#options, ...options, attributes };
  }

  /** Answers a path, on either origin, with a reply or a function of the request. `null` takes it back. */
  route(path, reply) {
    this.#routes.set(path, reply);
  }

  /** Answers a path with each reply in turn, as a balancer does during a rollout. */
  alternate(path, replies) {
    let turn = 0;
    this.route(path, () => replies[turn++ % replies.length]);
  }

  /** Sends the replies to a path that said `hold`. */
  release(path) {
    for (const resume of this.#held.get(path) ?? []) resume();
    this.#held.delete(path);
  }

  /**
   * `how` is a status, `hang`, `refuse` or a reply. Hung requests stay hung after `mend`. With `signedIn`, a
   * stranger is still answered.
   */
  async fail(how, { signedIn = false } = {}) {
    this.#failure = how;
    this.#sparesStrangers = signedIn;
    await (how === 'refuse' ? this.#origin.refuse() : this.#origin.listen());
  }

  mend() {
    return this.fail(undefined);
  }

  /** An object, a text, or `null` for a host that drops the connection. */
  setStatus(status) {
    this.#status = status;
  }

  /** What reached the origin since the last `forget`. The browser's own checks of the worker file are left out. */
  requests() {
    return this.#log;
  }

  log() {
    return this.#log.map(({ method, url }) => `${method} ${url}`);
  }

  /** The paths that the worker asked for as preloads. */
  preloads() {
    const isPreload = ({ headers }) =>
      headers['x-request-mode'] === 'offline' && !headers['x-offline-mode-trial'];
    return this.#log.filter(isPreload).map(({ url }) => url);
  }

  /** The pages that it tried because another had failed. */
  trials() {
    return this.#log.filter(({ headers }) => headers['x-offline-mode-trial']).map(({ url }) => url);
  }

  /** How often the worker file was asked for. */
  workerRequests() {
    return this.#workerRequests;
  }

  /** The times of the status requests. */
  statusLog() {
    return this.#statusLog;
  }

  forget() {
    this.#log = [];
    this.#statusLog = [];
    this.#workerRequests = 0;
  }

  async close() {
    await Promise.all([this.#origin.refuse(), this.#elsewhere.refuse()]);
  }

  async #read(request, url) {
    const { method, headers } = request;
    const body = await text(request);
    const user = /(?:^|; )user=(\w*)/.exec(headers.cookie)?.[1] ?? '';
    const isJson = headers['content-type'] === 'application/json' && body.startsWith('{');
    const sent = isJson ? Object.entries(JSON.parse(body)) : new URLSearchParams(body.slice(0, 10000));
    const fields = Object.fromEntries([...url.searchParams, ...sent]);
    return {
      at: Date.now(),
      method,
      url: request.url,
      path: url.pathname,
      headers,
      user,
      fields,
      size: body.length,
      token: this.#options.token,
    };
  }

  #routed(request) {
    const route = this.#routes.get(request.path) ?? this.#routes.get(request.path.replace(/[^/]*$/, '*'));
    return typeof route === 'function' ? route(request) : route;
  }

  async #serve(incoming, response, url) {
    const request = await this.#read(incoming, url);
    const isWorker = request.path === '/offline-mode-worker.js';
    if (isWorker) this.#workerRequests++;
    else this.#log.push(request);
    const isSpared = (isWorker && this.#options.workerOnProxy) || (this.#sparesStrangers && !request.user);
    const failure = isSpared || request.path === this.#failure?.headers?.location ? undefined : this.#failure;
    if (failure === 'hang') return;
    const proxyError = {
      status: failure,
      body: `<link rel="icon" href="data:,"><h1>Proxy error ${failure}</h1>`,
    };
    let reply = typeof failure === 'object' ? failure : failure ? proxyError : this.#routed(request);
    if (this.#options.delay && !/\.\w+$/.test(request.path)) await sleep(this.#options.delay);
    if (reply?.reset) return incoming.socket.resetAndDestroy();
    await this.#send(request, response, (await this.#withFile(request, reply)) ?? application(request));
  }

  /** Reads the `file` that a reply names, or that an unrouted path stands for. */
  async #withFile({ path }, reply) {
    const file = reply ? reply.file : (FILES[path] ?? packageFile(path));
    if (!file) return reply;
    const { prepend = '', append = '', replace } = reply ?? {};
    const code = replace ? String(await codeOf(file)).replaceAll(...replace) : await codeOf(file);
    const body = prepend || append ? prepend + code + append : code;
    const type = file.endsWith('.css') ? 'text/css' : 'text/javascript; charset=utf-8';
    const asset = path !== '/offline-mode-worker.js';
    // Where a journey is not about assets, the browser may keep the libraries, which makes each view cheaper.
    const lasts = !reply && asset && this.#options.assets === false;
    return { type, asset, ...(lasts && { headers: LASTING }), ...reply, body };
  }

  async #serveElsewhere(incoming, response, url) {
    const request = await this.#read(incoming, url);
    if (request.path !== '/status.json') {
      this.#log.push({ ...request, url: `//elsewhere${request.url}` });
      return this.#send(
        request,
        response,
        await this.#withFile(request, this.#routed(request) ?? { status: 404 }),
      );
    }
    this.#statusLog.push(Date.now());
    if (this.#status === null) return response.destroy();
    const body = typeof this.#status === 'string' ? this.#status : JSON.stringify(this.#status);
    const headers = { 'access-control-allow-origin': '*' };
    return this.#send(request, response, {
      type: 'application/json',
      headers,
      body,
      ...this.#routed(request),
    });
  }

  /** Wraps a reply's `page` in the layout, or answers for it as the framework's server would. */
  #rendered(request, { page, ...reply }) {
    if (!page) return reply;
    const options = this.#options;
    const attributes = {
      'status-url': `${this.elsewhere()}/status.json`,
      ...options.attributes,
      ...page.attributes,
    };
    const given = { ...options, title: `Page ${request.url}`, user: request.user, ...page, attributes };
    return { ...reply, ...(options.framework ? pageOf(given, request) : { body: layout(given) }) };
  }

  async #send(request, response, given) {
    const reply = this.#rendered(request, given);
    const {
      status = 200,
      type = 'text/html; charset=utf-8',
      headers,
      asset,
      hold,
      open,
      encoding,
      stall,
      megabytes,
    } = reply;
    const options = this.#options;
    const body = reply.repeat ? reply.body.repeat(reply.repeat) : (reply.body ?? '');
    const held = () =>
      new Promise((resume) =>
        this.#held.set(request.path, [...(this.#held.get(request.path) ?? []), resume]),
      );
    if (hold) await held();
    response.writeHead(status, {
      'content-type': type,
      'server-timing': `status;desc=${status}`,
      'cache-control': asset ? options.assetCache : 'no-store',
      ...options.headers,
      ...headers,
    });
    // An `open` reply sends its body, and ends only when released.
    response.write(body, encoding);
    if (open) response.flushHeaders();
    if (open) await held();
    if (stall) await sleep(stall);
    if (megabytes) await pipeline(Array(megabytes).fill(Buffer.alloc(1024 * 1024)), response, { end: false });
    response.end();
  }
}
