export const ORIGIN = 'https://site.test';
export const STATUS_URL = 'https://status.test/status.json';

/** Every private answer names its user, branch and path, and has a number that no other has. */
export function readSecret(text) {
  const [, user, tenant, path, serial] = /secret (\w+) (\w+) (\S+) (\d+)/.exec(text) ?? [];
  return user && { user, tenant, path, serial: Number(serial) };
}

const TYPES = { api: 'application/json', img: 'image/svg+xml', page: 'text/html' };

/** A signed-in application whose session holds the user and the branch. */
export class Server {
  user = 'alice';
  tenant = 'north';
  /**
   * A status, `hang`, `refuse` or `slow`. With `after`, it applies the next write and then answers 502 for good.
   * Without its `database`, or with its `pool` exhausted, it still sends a stranger to sign in.
   */
  fault;
  /** The status document's text, or `null` for a host that is down. */
  status = '{"available": true}';
  serial = 0;
  /** What reached the origin. */
  log = [];
  /** What each page's field holds, and every text that a form has saved. */
  notes = new Map();
  applied = new Set();
  /** For each typed text, the server's values that its writer has seen in its place. */
  seen = new Map();

  constructor(clock) {
    this.clock = clock;
  }

  get isDown() {
    return !!this.fault && !/after|slow/.test(this.fault);
  }

  /** Stands for the network, so it follows redirects unless the request says otherwise. */
  async fetch(request, redirected = false) {
    const { url, method, headers, signal } = request;
    signal.throwIfAborted();
    if (url === STATUS_URL) {
      if (this.status === null) throw new TypeError('Failed to fetch');
      return new Response(this.status);
    }
    const path = new URL(url).pathname;
    this.log.push({ method, path, preload: headers.has('x-request-mode'), write: headers.get('x-write') });
    if (this.fault === 'refuse') throw new TypeError('Failed to fetch');
    const spared = /database|pool/.test(this.fault) && request.credentials === 'omit';
    if (this.fault === 'slow')
      await new Promise((resolve) => this.clock.setTimeout(resolve, 4000 + (this.log.length % 5) * 1000));
    else if (/hang|pool/.test(this.fault) && !spared)
      await new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));

    if (this.fault === 'after' && method === 'POST') {
      this.#answer(request, path);
      this.fault = 502;
    }
    const {
      status = 200,
      body = '',
      type = 'text/html',
      location,
    } = this.isDown && !spared ? { status: Number(this.fault) || 500 } : this.#answer(request, path);
    if (location && request.redirect === 'follow')
      return this.fetch(
        new Request(ORIGIN + location, {
          method: method === 'HEAD' ? method : 'GET',
          signal,
          credentials: request.credentials,
          headers: { accept: '*/*' },
        }),
        true,
      );
    const response = new Response(body, {
      status,
      headers: { 'content-type': type, 'cache-control': 'no-store' },
    });
    const seen = location ? { type: 'opaqueredirect', status: 0, ok: false, location } : { redirected };
    return Object.defineProperties(
      response,
      Object.fromEntries(Object.entries({ url, ...seen }).map(([name, value]) => [name, { value }])),
    );
  }

  #answer({ method, headers, credentials }, path) {
    const [, kind] = path.split('/');
    if (kind === 'welcome') return { body: '<!doctype html>Sign in <input type=password>' };
    if (kind === 'session' || kind === 'logout') {
      this.user = headers.get('x-user') ?? '';
      return { location: this.user ? '/page/a' : '/welcome' };
    }
    if (!this.user || credentials === 'omit')
      return kind === 'api' ? { status: 401 } : { location: '/welcome' };
    if (headers.has('x-text')) {
      this.notes.set(headers.get('x-page'), headers.get('x-text'));
      this.applied.add(headers.get('x-text'));
    }
    if (method !== 'GET') return kind === 'api' ? {} : { location: '/page/b' };
    const secret = `secret ${this.user} ${this.tenant} ${path} ${++this.serial}`;
    const page = `<!doctype html><offline-mode-provider user="${this.user}" tenant="${this.tenant}">${secret}
      <textarea>${this.notes.get(path) ?? ''}</textarea>`;
    return { type: TYPES[kind], body: kind === 'page' ? page : JSON.stringify(secret) };
  }
}
