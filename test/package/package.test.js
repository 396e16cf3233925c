import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import express from 'express';
import { build } from 'vite';
import { BreakableServer } from '../support/breakable-server.js';
import { LATER_FILE } from '../support/later-file.js';
import { closeSharedBrowser, Visitor } from '../support/visitor.js';

const ROOT = path.join(import.meta.dirname, '../..');
const work = mkdtempSync(path.join(tmpdir(), 'offline-mode-'));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const tool = (name) => path.join(ROOT, 'node_modules/.bin', name);

function projectWith(name, source) {
  const folder = path.join(work, name);
  mkdirSync(folder);
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(folder, 'npm', 'install', source);
  return {
    folder,
    markup: /<script[^]*/.exec(run(folder, 'npx', '--no', 'offline-mode-kit', 'init', 'public'))[0],
  };
}

/** Serves a page as the docs' Express recipe does, visits it, stops the server and visits it again. */
async function throughAnOutage(folder, html) {
  const app = express()
    .use(express.static(path.join(folder, 'public')))
    .get('/', (_, response) => response.send(html.replace('USER_ID', '42')));
  const server = await new BreakableServer((request, response) => void app(request, response)).listen();
  const tab = await (await Visitor.arrive(server.origin)).open('/').finally(() => server.refuse());
  await tab.clearHttpCache();
  await tab.goto('/');
  return tab;
}

describe('the package', () => {
  let tarball, fromTarball;

  before(() => {
    tarball = path.join(
      work,
      JSON.parse(run(ROOT, 'npm', 'pack', '--json', '--silent', '--pack-destination', work))[0].filename,
    );
    fromTarball = projectWith('tarball', tarball);
  });

  after(async () => {
    await closeSharedBrowser();
    rmSync(work, { recursive: true });
  });

  it('is right by publint and Are the Types Wrong', () => {
    assert.match(run(work, tool('publint'), '--strict', tarball), /All good/);
    // It is an ES module, so `require` is not offered.
    assert.match(run(work, tool('attw'), tarball, '--profile', 'esm-only'), /offline-mode-kit\/socket/);
  });

  it('has source maps that hold the TypeScript, and a manifest whose modules exist', () => {
    const installed = (file) => path.join(fromTarball.folder, 'node_modules/offline-mode-kit', file);
    for (const file of [
      'offline-mode.js',
      LATER_FILE,
      'offline-mode-worker.js',
      'offline-mode-socket.js',
      'lib/index.js',
    ]) {
      const { sources, sourcesContent } = JSON.parse(readFileSync(installed(`dist/${file}.map`)));
      assert.ok(sourcesContent[sources.findIndex((source) => source.endsWith('.ts'))], file);
    }
    for (const module of JSON.parse(readFileSync(installed('custom-elements.json'))).modules)
      assert.ok(existsSync(installed(module.path)));
  });

  it('from a tarball, gives files that survive an outage', async () => {
    await (await throughAnOutage(fromTarball.folder, fromTarball.markup)).untilText('The service is down');
  });

  it('has every language as a file, and in the worker but not in the page', () => {
    const served = (file) => readFileSync(path.join(fromTarball.folder, 'public', file), 'utf8');
    for (const file of readdirSync(path.join(ROOT, 'src/core/languages'))) {
      const language = path.basename(file, '.ts');
      const { retry, dismiss, browse } = JSON.parse(served(`offline-mode/languages/${language}.json`))[
        language
      ];
      const has = (script) => [retry, dismiss, browse].every((text) => served(script).includes(text));
      assert.deepEqual(
        [has('offline-mode-worker.js'), has(`offline-mode/${LATER_FILE}`)],
        [true, language === 'en'],
        language,
      );
    }
  });

  it('from a git URL, does the same', async () => {
    // The working tree, so that what is tested is what would be committed.
    const repository = path.join(work, 'repository');
    for (const file of run(ROOT, 'git', 'ls-files', '-co', '--exclude-standard').trim().split('\n')) {
      if (existsSync(path.join(ROOT, file))) cpSync(path.join(ROOT, file), path.join(repository, file));
    }
    for (const args of ['init', 'add .', '-c user.name=test -c user.email=test@example.com commit -m test'])
      run(repository, 'git', ...args.split(' '));
    const { folder, markup } = projectWith('git', `git+file://${repository}`);
    await (await throughAnOutage(folder, markup)).untilText('The service is down');
  });

  it("builds with Vite, speaks the page's language, and a project's own Lit element reads the state", async () => {
    const { folder } = fromTarball;
    writeFileSync(
      path.join(folder, 'index.html'),
      '<script type="module" src="/main.js"></script><offline-mode-provider user="42"><own-phase></own-phase><incident-banner lang="ru"></incident-banner></offline-mode-provider>',
    );
    cpSync(path.join(import.meta.dirname, 'own-element.js'), path.join(folder, 'main.js'));
    await build({
      root: folder,
      logLevel: 'error',
      publicDir: false,
      build: { outDir: 'public', emptyOutDir: false },
    });
    const tab = await throughAnOutage(folder, '');
    await tab.untilText('The phase is incident');
    await tab.untilText('Это сохранённая копия');
  });

  it('can be imported in Node, as a server-side renderer would', () => {
    const code =
      "for (const entry of ['', '/define', '/socket']) console.log(Object.keys(await import(`offline-mode-kit${entry}`)))";
    assert.match(
      run(fromTarball.folder, process.execPath, '--input-type=module', '-e', code),
      /offlineModeContext[^]*ReconnectingSocket/,
    );
  });

  it('has types that a strict project can use', () => {
    const code = `import 'offline-mode-kit/define';
      import { ReconnectingSocket } from 'offline-mode-kit/socket';
      const readonly: boolean | undefined = document.querySelector('offline-mode-provider')?.state.readonly;
      document.addEventListener('offline-mode-change', ({ state }) => state.phase === 'incident' && readonly);
      new ReconnectingSocket('/live').addEventListener('close', ({ code }) => void code);`;
    writeFileSync(path.join(fromTarball.folder, 'use.ts'), code);
    assert.equal(
      run(fromTarball.folder, tool('tsc'), '--strict', '--noEmit', '--module', 'nodenext', 'use.ts'),
      '',
    );
  });
});
