// Served at the worker's URL in an emergency. It has no fetch handler, so it can break nothing.
import { retire } from './site/retire.js';
import { worker } from './platform/scope.js';

worker.addEventListener('install', () => void worker.skipWaiting());

worker.addEventListener('activate', (event) => {
  event.waitUntil(retire(false));
});

// Chromium answers a new registration with this same worker, and no `activate`, if a tab still has it.
worker.addEventListener('message', (event) => {
  event.waitUntil(retire(false));
});
