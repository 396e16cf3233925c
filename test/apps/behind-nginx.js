import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '../support/breakable-server.js';
import { findProgram, requirePrograms } from '../support/programs.js';
import { until } from '../support/until.js';
import { codeOf, fillIn } from './recipes.js';

export const here = (...names) => path.join(import.meta.dirname, ...names);

const answers = (port) =>
  until(() => fetch(`http://127.0.0.1:${port}/`).catch(() => false), `port ${port}`, 120_000);

export async function stop(child, signal) {
  if (child?.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}

const PLAIN_PROXY = 'location / { proxy_pass http://127.0.0.1:8000; proxy_set_header Host $http_host; }';

export const runKit = (...args) =>
  execFileSync(process.execPath, [here('../../dist/cli.js'), ...args], { encoding: 'utf8' });

/**
 * An application on loopback, behind Debian's nginx, which serves the kit's files as the manual says.
 * `setUp` fills a folder, and gives a function that spawns the backend on a port. `site` leads to it.
 */
export async function startBehindNginx(setUp, site = PLAIN_PROXY) {
  requirePrograms({ nginx: () => findProgram('nginx') });
  const WORK = mkdtempSync(path.join(tmpdir(), 'offline-mode-'));
  const [PORT, BACKEND_PORT] = [await freePort(), await freePort()];
  const inWork = (language) => fillIn(codeOf('Serving the files', language), '/srv/public', `${WORK}/public`);
  const values = {
    WORK,
    PORT,
    FILES: inWork('nginx'),
    REHEARSAL: codeOf('With a cookie', 'nginx', 'rehearsing.md'),
    SITE: fillIn(site, '127.0.0.1:8000', `127.0.0.1:${BACKEND_PORT}`),
  };
  const spawnBackend = await setUp(WORK);
  runKit(...fillIn(inWork('sh'), 'npx offline-mode-kit ', '').trim().split(' '));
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
