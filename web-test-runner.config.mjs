import { esbuildPlugin } from '@web/dev-server-esbuild';
import { launcher } from './test/support/engines/launcher.js';
import { remotePlugin } from './test/support/remote-plugin.js';

export default {
  files: ['test/{core,worker,page,elements,socket,journeys,model}/**/*.test.js'],
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['production'] },
  // One at a time: element tests need a visible page, and journeys need the processor.
  concurrency: 1,
  browsers: [launcher()],
  browserStartTimeout: 5 * 60_000,
  plugins: [esbuildPlugin({ ts: true, target: 'es2022' }), remotePlugin()],
  testsFinishTimeout: 60 * 60_000,
  testFramework: { config: { timeout: 45_000, grep: process.env.GREP } },
  filterBrowserLogs: ({ args }) => !/^(offline-mode-kit:|Lit is in dev mode)/.test(args[0]),
};
