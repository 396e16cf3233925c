import { availableParallelism } from 'node:os';
import { esbuildPlugin } from '@web/dev-server-esbuild';
import { engine } from './test/support/engines/index.js';
import { launcher } from './test/support/engines/launcher.js';
import { remotePlugin } from './test/support/remote-plugin.js';

export default {
  files: [
    // The longest start first, so that none is left to run alone at the end.
    'test/model/*.test.js',
    'test/journeys/{streams,demo,submissions,signing-out}.test.js',
    'test/journeys/**/*.test.js',
    'test/{core,worker,page,elements,socket,model}/**/*.test.js',
  ],
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['production'] },
  // Each file has browsers of its own. Journeys need the processor, so more at once would only stretch their timing.
  concurrency: Number(
    process.env.CONCURRENCY ?? Math.min(availableParallelism() + (engine.launchLight ? 2 : 0), 6),
  ),
  browsers: [launcher()],
  browserStartTimeout: 5 * 60_000,
  plugins: [esbuildPlugin({ ts: true, target: 'es2022' }), remotePlugin()],
  testsFinishTimeout: 60 * 60_000,
  testFramework: { config: { timeout: 45_000, grep: process.env.GREP } },
  filterBrowserLogs: ({ args }) => !/^(offline-mode-kit:|Lit is in dev mode)/.test(args[0]),
};
