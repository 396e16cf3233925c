import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '../support/breakable-server.js';
import { findProgram, requirePrograms } from '../support/programs.js';
import { until } from '../support/until.js';

export const here = (...names) => path.join(import.meta.dirname, ...names);

const answers = (port) =>
  until(() => fetch(`http://127.0.0.1:${port}/`).catch(() => false), `port ${port}`, 120_000);

export async function stop(child, signal) {
  if (child?.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}

/**
 * An application on loopback, behind Debian's nginx, which adds the kit with these provider `attributes`.
 * `setUp` fills a folder, and gives a function that spawns the backend on a port.
 */
export async function startBehindNginx(attributes, setUp) {
  requirePrograms({ nginx: () => findProgram('nginx') });
  const values = {
    WORK: mkdtempSync(path.join(tmpdir(), 'offline-mode-')),
    PORT: await freePort(),
    BACKEND_PORT: await freePort(),
    ATTRIBUTES: attributes,
  };
  const { WORK, PORT, BACKEND_PORT } = values;
  const spawnBackend = await setUp(WORK);
  cpSync(here('../../dist/offline-mode-worker.js'), `${WORK}/public/offline-mode-worker.js`);
  cpSync(here('../../dist/offline-mode.js'), `${WORK}/public/offline-mode/offline-mode.js`);
  const configuration = readFileSync(here('nginx.conf'), 'utf8').replace(
    /\$([A-Z_]+)/g,
    (_, name) => values[name],
  );
  writeFileSync(`${WORK}/nginx.conf`, configuration);

  let backend;
  const nginx = spawn(findProgram('nginx'), ['-e', `${WORK}/error.log`, '-c', `${WORK}/nginx.conf`], {
    stdio: 'ignore',
  });
  const stack = {
    origin: `http://127.0.0.1:${PORT}`,
    async startBackend() {
      backend = spawnBackend(BACKEND_PORT);
      await answers(BACKEND_PORT);
    },
    stopBackend: () => stop(backend, 'SIGKILL'),
    async close() {
      await Promise.all([stack.stopBackend(), stop(nginx)]);
      rmSync(WORK, { recursive: true });
    },
  };
  await Promise.all([stack.startBackend(), answers(PORT)]).catch(async (error) => {
    await stack.close();
    throw error;
  });
  return stack;
}
