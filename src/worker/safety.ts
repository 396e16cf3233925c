// Served in the place of the kit's worker in an emergency. It has no fetch handler, so it can break nothing.
import { onMessage } from './platform/host.js';
import { worker } from './platform/scope.js';
import { retire } from './site/retire.js';
import { takeOver } from './site/take-over.js';

worker.addEventListener('install', (event) => event.waitUntil(takeOver()));

worker.addEventListener('activate', (event) => event.waitUntil(retire(false)));

// Pages meet this worker with no `activate`: in a site's worker, and in Chromium while a tab still has it.
onMessage(
  () => retire(false),
  () => Promise.resolve(true),
);
