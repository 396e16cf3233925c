/**
 * Runs in the page, and gives `read` ways into storage that create nothing, since the kit may delete
 * a name that has just been listed. If storage goes in the middle of a reading, that starts again.
 */
export async function readStorage(read) {
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** Calls `getAll` or `getAllKeys` on every store, or on the one named. */
  async function records(name, method, only) {
    const opening = indexedDB.open(name);
    let isGone = false;
    opening.onupgradeneeded = () => {
      isGone = true;
      opening.transaction.abort();
    };
    const db = await result(opening).catch((error) => (isGone ? undefined : Promise.reject(error)));
    if (!db) return [];
    try {
      const stores = [...db.objectStoreNames].filter((store) => !only || store === only);
      const all = stores.map((store) => result(db.transaction(store).objectStore(store)[method]()));
      return (await Promise.all(all)).flat();
    } finally {
      db.close();
    }
  }

  /** Only `open` leads to a cache's keys. A `has` queued just before it tells whether it made the cache. */
  async function requests(name) {
    if (!(await caches.has(name))) return [];
    const [existed, cache] = await Promise.all([caches.has(name), caches.open(name)]);
    const keys = await cache.keys();
    if (!existed && !keys.length) await caches.delete(name);
    return keys;
  }

  for (let attempt = 1; ; attempt++) {
    try {
      return await read({ records, requests });
    } catch (error) {
      if (attempt === 5) throw error;
      await new Promise((resolve) => setTimeout(resolve, 20 * attempt));
    }
  }
}
