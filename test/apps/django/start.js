import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { requirePrograms } from '../../support/programs.js';
import { here, startBehindNginx } from '../behind-nginx.js';
import { codeOf, fillIn } from '../recipes.js';

// Debian's packages are installed for Debian's Python, which may not be the first on PATH.
const PYTHON = '/usr/bin/python3';

// No two of these accounts have the same first name.
const ADMIN_ATTRIBUTES =
  'user-selector="#user-tools strong" ignore-params="_changelist_filters" bypass="/admin/*password*"';

/** Debian's Django, with the superusers alice and bob, and the kit added by the nginx recipe. */
export function startDjango(password) {
  requirePrograms({ 'python3-django': () => existsSync('/usr/lib/python3/dist-packages/django') });
  return startBehindNginx(
    (WORK) => {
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
      return (port) => spawn(PYTHON, manage('runserver', '--noreload', `127.0.0.1:${port}`), options);
    },
    fillIn(codeOf('nginx', 'nginx'), 'user-selector="#loggedas a"', ADMIN_ATTRIBUTES),
  );
}
