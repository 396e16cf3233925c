import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '../support/breakable-server.js';
import { findProgram, requirePrograms } from '../support/programs.js';
import { until } from '../support/until.js';

// Debian's packages are installed for Debian's Python, which may not be the first on PATH.
const PYTHON = '/usr/bin/python3';
const here = (...names) => path.join(import.meta.dirname, ...names);

const answers = (port) =>
  until(() => fetch(`http://127.0.0.1:${port}/`).catch(() => false), `port ${port}`, 30_000);

async function stop(child) {
  if (child?.exitCode === null && child.signalCode === null && child.kill()) await once(child, 'exit');
}

/** Debian's Django and nginx on loopback, with the superusers alice and bob. */
export async function startDjangoBehindNginx(password) {
  requirePrograms({
    nginx: () => findProgram('nginx'),
    'python3-django': () => existsSync('/usr/lib/python3/dist-packages/django'),
  });
  const values = {
    WORK: mkdtempSync(path.join(tmpdir(), 'offline-mode-')),
    PORT: await freePort(),
    BACKEND_PORT: await freePort(),
  };
  const { WORK, PORT, BACKEND_PORT } = values;
  const options = { env: { ...process.env, WORK, DJANGO_SUPERUSER_PASSWORD: password }, stdio: 'ignore' };
  const manage = (...args) => ['-B', here('django/project.py'), ...args];

  execFileSync(PYTHON, manage('migrate'), options);
  for (const name of ['alice', 'bob']) {
    execFileSync(
      PYTHON,
      manage('createsuperuser', '--noinput', `--username=${name}`, `--email=${name}@example.com`),
      options,
    );
  }
  cpSync(here('../../dist/offline-mode-worker.js'), `${WORK}/public/offline-mode-worker.js`);
  cpSync(here('../../dist/offline-mode.js'), `${WORK}/public/offline-mode/offline-mode.js`);
  const configuration = readFileSync(here('django/nginx.conf'), 'utf8').replace(
    /\$([A-Z_]+)/g,
    (_, name) => values[name],
  );
  writeFileSync(`${WORK}/nginx.conf`, configuration);

  let django;
  const nginx = spawn(findProgram('nginx'), ['-e', `${WORK}/error.log`, '-c', `${WORK}/nginx.conf`], options);
  const stack = {
    origin: `http://127.0.0.1:${PORT}`,
    async startDjango() {
      django = spawn(PYTHON, manage('runserver', '--noreload', `127.0.0.1:${BACKEND_PORT}`), options);
      await answers(BACKEND_PORT);
    },
    stopDjango: () => stop(django),
    async close() {
      await Promise.all([stop(django), stop(nginx)]);
      rmSync(WORK, { recursive: true });
    },
  };
  await Promise.all([stack.startDjango(), answers(PORT)]).catch(async (error) => {
    await stack.close();
    throw error;
  });
  return stack;
}
