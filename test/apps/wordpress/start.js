import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { findProgram, requirePrograms } from '../../support/programs.js';
import { until } from '../../support/until.js';
import { here, startBehindNginx, stop } from '../behind-nginx.js';
import { installRecipe } from '../recipes.js';

const PACKAGED = '/usr/share/wordpress';
const PACKAGES = ['wordpress', 'wordpress-theme-twentytwentyone', 'php-cli', 'php-mysql', 'mariadb-server'];

const configuration = (socket) => `<?php
  define('DB_NAME', 'newsroom'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
  define('DB_HOST', 'localhost:${socket}'); $table_prefix = 'wp_';
  define('WP_HOME', 'http://' . ($_SERVER['HTTP_HOST'] ?? '127.0.0.1')); define('WP_SITEURL', WP_HOME);
  define('WP_DEFAULT_THEME', 'twentytwentyone'); define('DISABLE_WP_CRON', true);
  if (!defined('ABSPATH')) define('ABSPATH', __DIR__ . '/');
  require_once ABSPATH . 'wp-settings.php';`;

/** A MariaDB of its own, which listens on a socket in its folder and nowhere else. */
function createDatabase(work) {
  const socket = `${work}/mariadb.sock`;
  const options = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${work}/mariadb`];
  execFileSync('mariadb-install-db', [...options, '--auth-root-authentication-method=normal'], {
    stdio: 'pipe',
  });
  const ask = (sql) =>
    spawnSync('mariadb', ['--no-defaults', '-uroot', '-S', socket, '-e', sql]).status === 0;
  let server;
  return {
    socket,
    async start() {
      server = spawn(findProgram('mariadbd'), [...options, `--socket=${socket}`, '--skip-networking'], {
        stdio: 'ignore',
      });
      await until(() => ask('create database if not exists newsroom'), 'the database', 60_000);
    },
    stop: () => stop(server),
  };
}

/** Debian's WordPress, with the administrator alice and one story. */
export async function startWordPress(password) {
  const isInstalled = (name) => () => spawnSync('dpkg', ['-s', name]).status === 0 && existsSync(PACKAGED);
  requirePrograms(Object.fromEntries(PACKAGES.map((name) => [name, isInstalled(name)])));
  let database;
  const stack = await startBehindNginx(async (work) => {
    const cwd = `${work}/wordpress`;
    // The tree has links that lead nowhere, so this reports errors.
    spawnSync('cp', ['-rL', PACKAGED, cwd]);
    database = createDatabase(work);
    rmSync(`${cwd}/wp-config.php`, { force: true });
    writeFileSync(`${cwd}/wp-config.php`, configuration(database.socket));
    cpSync(here('wordpress/stay-local.php'), `${cwd}/wp-content/mu-plugins/stay-local.php`);
    installRecipe('WordPress', cwd);
    await database.start();
    const env = { PATH: '/usr/bin:/bin', PASSWORD: password };
    execFileSync('php', [here('wordpress/seed.php')], { cwd, env, stdio: 'pipe' });
    return (port) =>
      spawn('php', ['-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`], {
        cwd,
        env,
        stdio: 'ignore',
      });
  }).catch(async (error) => {
    await database?.stop();
    throw error;
  });
  return { ...stack, database, close: () => database.stop().then(stack.close) };
}
