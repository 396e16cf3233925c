import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { requirePrograms } from '../../support/programs.js';
import { here, startBehindNginx } from '../behind-nginx.js';
import { installRecipe } from '../recipes.js';

const PACKAGED = '/usr/share/redmine';

/** A preload begins at a random moment. One that met a test's outage would give a bystander an incident too. */
const preloadOnlyWhenAsked = (code) => code.replace('<offline-mode-provider ', '$&preload-delay="86400" ');

/** A copy of Debian's tree with a database of its own, so that the installed one is left alone. */
function copyRedmine(root) {
  mkdirSync(root);
  // The tree has links that lead nowhere, so this reports errors.
  spawnSync(
    'cp',
    ['-rL', ...['app', 'bin', 'config', 'config.ru', 'db', 'lib', 'public', 'Rakefile'], root],
    { cwd: PACKAGED },
  );
  const instance = `${root}/instances/default`;
  for (const folder of ['config', 'files', 'log', 'public', 'tmp'])
    mkdirSync(`${instance}/${folder}`, { recursive: true });
  for (const folder of [root, instance]) {
    rmSync(`${folder}/config/database.yml`, { force: true });
    writeFileSync(
      `${folder}/config/database.yml`,
      `production:\n  adapter: sqlite3\n  database: ${root}/db.sqlite3\n  timeout: 5000\n`,
    );
  }
  writeFileSync(`${instance}/config/secret_key.txt`, crypto.randomUUID());
  writeFileSync(
    `${root}/Gemfile`,
    `${readFileSync(`${PACKAGED}/Gemfile`, 'utf8').replaceAll(PACKAGED, root)}\ngem 'puma'\n`,
  );
}

/** Debian's Redmine, with the project `support` and its wiki, the project `queue` with 25 tickets, and the members alice and bob. */
export function startRedmine(password, site) {
  requirePrograms(
    {
      redmine: () => existsSync(`${PACKAGED}/Gemfile`),
      'redmine-sqlite': () => spawnSync('dpkg', ['-s', 'redmine-sqlite']).status === 0,
      puma: () => existsSync('/usr/bin/puma'),
    },
    'redmine redmine/instances/default/dbconfig-install boolean false',
  );
  return startBehindNginx((work) => {
    const cwd = `${work}/redmine`;
    copyRedmine(cwd);
    installRecipe('Redmine', cwd, preloadOnlyWhenAsked);
    const env = {
      ...{ PATH: '/usr/bin:/bin', HOME: work, LANG: 'C.UTF-8', RAILS_ENV: 'production' },
      ...{ RAILS_SERVE_STATIC_FILES: '1', SECRET_KEY_BASE: crypto.randomUUID(), PASSWORD: password },
    };
    const bundle = (...args) => execFileSync('bundle', args, { cwd, env, stdio: 'pipe' });
    bundle('install', '--local');
    bundle('exec', 'rake', 'db:migrate');
    bundle('exec', 'ruby', '-r./config/environment', here('redmine/seed.rb'));
    return (port) =>
      spawn('bundle', ['exec', 'ruby', '/usr/bin/puma', '-b', `tcp://127.0.0.1:${port}`], {
        cwd,
        env,
        stdio: 'ignore',
      });
  }, site);
}
