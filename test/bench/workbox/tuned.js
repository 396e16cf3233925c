import { clientsClaim } from 'workbox-core';
import { enable } from 'workbox-navigation-preload';
import { imageCache, pageCache, staticResourceCache } from 'workbox-recipes';

// With navigation preload, `fetchDidSucceed` is skipped.
const serverErrorIsFailure = {
  handlerWillRespond: async ({ request, response }) =>
    (response.status >= 500 && (await caches.match(request, { cacheName: 'pages' }))) || response,
};

clientsClaim();
enable();
pageCache({ networkTimeoutSeconds: 1, plugins: [serverErrorIsFailure] });
staticResourceCache();
imageCache({ maxEntries: 1000 });
