const BODY_READERS = ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text'];

const never = () => new Promise(() => {});
const event = (target, ...types) =>
  new Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve)));

/** The browser's real IndexedDB and Cache Storage, watched by the clock, and able to fail. */
export class Storage {
  /** `full`, `denied` or `hung`. */
  fault;
  #clock;
  #connections = new Set();
  #restore = [];

  constructor(clock) {
    this.#clock = clock;
    const tracked = (call) => clock.track(call());
    for (const { prototype } of [Blob, Request, Response])
      for (const name of BODY_READERS) if (name in prototype) this.#wrap(prototype, name, tracked);
    this.#wrap(ReadableStreamDefaultReader.prototype, 'read', tracked);
    this.#wrap(SubtleCrypto.prototype, 'digest', tracked);

    const fallible = (writes) => (call) =>
      this.fault === 'hung' ? never() : clock.track((async () => this.#attempt(call, writes))());
    for (const name of ['open', 'has', 'match', 'delete', 'keys'])
      this.#wrap(CacheStorage.prototype, name, fallible(false));
    for (const name of ['keys', 'delete']) this.#wrap(Cache.prototype, name, fallible(false));
    this.#wrap(Cache.prototype, 'put', fallible(true));
    this.#wrap(IDBFactory.prototype, 'databases', fallible(false));
    this.#wrap(IDBObjectStore.prototype, 'put', (call) => this.#attempt(call, true));
    this.#wrap(IDBDatabase.prototype, 'transaction', (call) => {
      const transaction = this.#attempt(call);
      clock.track(event(transaction, 'complete', 'abort'));
      return transaction;
    });
    for (const name of ['open', 'deleteDatabase']) {
      this.#wrap(IDBFactory.prototype, name, (call) => {
        if (this.fault === 'hung')
          return Object.create(IDBOpenDBRequest.prototype, { addEventListener: { value() {} } });
        const request = this.#attempt(call);
        clock.track(
          event(request, 'success', 'error').then(
            () => request.result && this.#connections.add(request.result),
          ),
        );
        return request;
      });
    }
  }

  /** What the end of a worker does. */
  disconnect() {
    for (const connection of this.#connections) connection.close();
    this.#connections.clear();
  }

  async evict() {
    this.fault = undefined;
    await Promise.all([
      ...(await caches.keys()).map((name) => caches.delete(name)),
      ...(await indexedDB.databases()).map(({ name }) => event(indexedDB.deleteDatabase(name), 'success')),
    ]);
  }

  async close() {
    this.disconnect();
    await this.evict();
    await this.#clock.run(0);
    for (const restore of this.#restore) restore();
  }

  #attempt(call, writes) {
    if (this.fault === 'full' && writes) throw new DOMException('Full', 'QuotaExceededError');
    if (this.fault && this.fault !== 'full') throw new DOMException('Lost', 'UnknownError');
    return call();
  }

  #wrap(prototype, name, around) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      return around(() => original.apply(this, args));
    };
    this.#restore.push(() => (prototype[name] = original));
  }
}
