import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, describe, it } from 'node:test';
import { LATER_FILE } from '../support/later-file.js';
import { Site } from '../support/site.js';

const CLI = path.join(import.meta.dirname, '../../dist/cli.js');
const WORKER = '/offline-mode-worker.js';
const folder = mkdtempSync(path.join(tmpdir(), 'offline-mode-'));
after(() => rmSync(folder, { recursive: true }));

const run = (...args) =>
  new Promise((resolve) => {
    execFile(
      process.execPath,
      ['--max-old-space-size=64', CLI, ...args],
      { cwd: folder },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });

async function expectRun(args, code, pattern) {
  const result = await run(...args);
  assert.match(result.output, pattern);
  assert.equal(result.code, code);
  return result.output;
}

async function startSite(test, routes = {}) {
  const site = await Site.start();
  for (const [route, reply] of Object.entries(routes)) site.route(route, reply);
  test.after(() => site.close());
  return site;
}

describe('the command line', () => {
  it('has help, and exits with 2 when it is used wrongly', async () => {
    await expectRun(['--help'], 0, /init DIR[^]*Exit codes/);
    for (const args of [
      [],
      ['start'],
      ['init'],
      ['check'],
      ['check', '--fast', 'a'],
      ['check', '--origin', 'x', 'a'],
    ])
      await expectRun(args, 2, /Usage/);
  });

  it('tells its version', async () => {
    const { version } = JSON.parse(readFileSync(path.join(CLI, '../../package.json'), 'utf8'));
    assert.equal(await expectRun(['--version'], 0, /./), `${version}\n`);
  });

  it('init copies the files and prints the markup, and touches nothing else', async () => {
    await expectRun(['init', 'public'], 0, /<script src="\/offline-mode\/offline-mode.js" defer>/);
    writeFileSync(path.join(folder, 'public/index.html'), 'mine');
    await expectRun(['init', 'public'], 0, /Wrote/);
    for (const file of [
      'offline-mode-worker.js',
      `offline-mode/${LATER_FILE}`,
      ...['', '-socket', '-safety-worker'].map((name) => `offline-mode/offline-mode${name}.js`),
    ]) {
      assert.ok(existsSync(path.join(folder, 'public', file)), file);
    }
    assert.equal(readFileSync(path.join(folder, 'public/index.html'), 'utf8'), 'mine');
    assert.doesNotMatch(await expectRun(['init', 'public/index.html'], 1, /Cannot write to/), /Wrote/);
  });
});

describe('check, on a file', () => {
  const clean =
    '{"available": false, "message": "Скоро\\u001b[2J", "eta": "2027-01-01T10:00:00Z", "strategy": {"maxSeconds": 90}}';
  const checkFile = (content, code, pattern, ...options) => {
    writeFileSync(path.join(folder, 'status.json'), content);
    return expectRun(['check', 'status.json', ...options], code, pattern);
  };

  it('prints what browsers make of it, the same however it was saved', async () => {
    const output = await checkFile(
      clean,
      0,
      /incident is declared[^]*Скоро \[2J[^]*2027-01-01T10:00:00.000Z[^]*jitter, within 90 s/,
    );
    const hurried = `\ufeff${clean.replace('false', '"False"').replace('90}', '"90",},\r\n').replace('T10:00:00Z', ' 13:00 +03')}`;
    assert.equal(await checkFile(hurried, 0, /./), output);
  });

  it('points out an ETA that has passed', async () => {
    await checkFile('{"available": false, "eta": "2020-01-01T10:00:00Z"}', 0, /ETA: .*in the past/);
  });

  it('names the cause of each failure', async () => {
    await checkFile('{"available": "maybe"}', 1, /No verdict[^]*"available" must be true or false/);
    await checkFile(Buffer.from(`\ufeff${clean}`, 'utf16le'), 1, /save it as UTF-8/);
    await checkFile(
      Buffer.from('{"available": false, "message": "café"}', 'latin1'),
      1,
      /incident is declared[^]*save the file as UTF-8/,
    );
    await checkFile(clean + ' '.repeat(2 ** 20), 1, /larger than 1 MB/);
    for (const mark of '{[') await checkFile(mark.repeat(2 ** 20), 1, /nested over 100 levels/);
    await checkFile('{"available": true, "stratgy": "jitter"}', 1, /should probably be "strategy"/);
    await expectRun(['check', 'example.com'], 1, /no such file/);
  });

  it("follows a Statuspage's component", async () => {
    const summary = '{"page": {}, "components": [{"name": "Web", "status": "under_maintenance"}]}';
    await checkFile(summary, 0, /Statuspage[^]*incident is declared/, '--component', 'web');
    await checkFile(summary, 1, /must name a component/);
  });
});

describe('check, on a URL', () => {
  it('checks the CORS and caching of a status document', async (test) => {
    const site = await startSite(test);
    const url = `${site.elsewhere()}/status.json`;
    await expectRun(['check', url], 0, /no declared incident/);
    site.route('/status.json', { headers: { 'cache-control': 'max-age=5, s-maxage=3600' } });
    await expectRun(['check', url], 1, /cached for 3600 s[^]*Access-Control-Allow-Origin/);
    site.route('/status.json', { headers: { 'access-control-allow-origin': 'https://a.test' } });
    await expectRun(['check', url, '--origin', 'https://a.test/app'], 0, /All is well/);
    await expectRun(['check', url, '--origin', 'https://b.test'], 1, /CORS keeps https:\/\/b.test/);
    await expectRun(['check', site.origin(), url], 1, /CORS keeps http:\/\/127/);
    site.route('/status.json', ({ headers }) => ({
      headers: { 'access-control-allow-origin': headers.origin ?? '' },
    }));
    assert.doesNotMatch(await expectRun(['check', url], 0, /All is well/), /CORS/);
    site.route('/moved.json', { status: 301, headers: { location: url } });
    await expectRun(
      ['check', `${site.elsewhere()}/moved.json`],
      1,
      /CORS keeps other origins from reading \S+moved/,
    );
  });

  it("needs no CORS of a failing health check on the site's own origin", async (test) => {
    const site = await startSite(test, {
      '/health': { status: 503, type: 'application/health+json', body: '{"status": "fail"}' },
    });
    await expectRun(
      ['check', site.origin(), `${site.origin()}/health`],
      0,
      /health\+json[^]*incident is declared/,
    );
  });

  const file = 'dist/offline-mode-worker.js';
  for (const [fault, reply, pattern] of [
    ['the wrong type', { file, type: 'text/plain' }, /served as text\/plain.*text\/javascript/],
    ['a redirect', { status: 302, headers: { location: '/welcome' } }, /redirects to \/welcome/],
    ['long caching', { file, headers: { 'cache-control': 'max-age=86400' } }, /86400 s.*no-cache/],
    ['a missing file', { status: 404 }, /answers 404.*init/],
    ['a failing server', { status: 502 }, /answers 502, so the server is failing/],
    ['another worker', { type: 'text/javascript', body: '//' }, /not the kit's worker/],
  ]) {
    it(`finds ${fault}, and says how to fix it`, async (test) => {
      await expectRun(['check', (await startSite(test, { [WORKER]: reply })).origin()], 1, pattern);
    });
  }

  it('finds that the script which a page names is missing', async (test) => {
    const site = await startSite(test, {
      '/': { page: {} },
      '/offline-mode/offline-mode.js': { status: 404 },
    });
    await expectRun(['check', site.origin()], 1, /offline-mode.js answers 404.*init/);
  });

  for (const [name, reply, pattern] of [
    ['missing', { status: 404 }, /later.*answers 404.*init/],
    ['behind a sign-in', { status: 302, headers: { location: '/welcome' } }, /later.*answers 302/],
    ["the application's catch-all page", { page: {} }, /later.*is not served as JavaScript/],
  ]) {
    it(`finds that the script's later part is ${name}`, async (test) => {
      const site = await startSite(test, { '/': { page: {} }, [`/offline-mode/${LATER_FILE}`]: reply });
      await expectRun(['check', site.origin()], 1, pattern);
    });
  }

  const hosting = (body, kit = { file }) => ({
    '/': { page: { attributes: { 'worker-url': '/sw.js?app=7' } } },
    '/sw.js': { type: 'text/javascript', body },
    '/vendor.js': { type: 'text/javascript', body: '//' },
    [WORKER]: kit,
  });
  const line = `importScripts('/vendor.js', "offline-mode-worker.js");`;
  for (const [what, routes, code, pattern] of [
    ['imports the kit', hosting(line), 0, /imports the kit from \S+offline-mode-worker.js\s+All is well/],
    ['is a module', hosting(`import"${WORKER}";`), 0, /imports the kit/],
    ['only names the kit', hosting(`// ${line}\nconst kit = 'offline-mode-kit';`), 1, /add importScripts/],
    [
      'imports it from elsewhere',
      hosting(`importScripts('http://127.0.0.1:1${WORKER}')`),
      0,
      /Check that URL/,
    ],
    ['imports a missing file', hosting(line, { status: 404 }), 1, /worker.js answers 404/],
    [
      'imports a cached file',
      hosting(line, { file, headers: { 'cache-control': 'max-age=600' } }),
      1,
      /600 s/,
    ],
    [
      'imports the safety worker',
      hosting(line, { file: 'dist/offline-mode-safety-worker.js' }),
      0,
      /switched off/,
    ],
  ]) {
    it(`judges a site's own worker that ${what}`, async (test) => {
      await expectRun(['check', (await startSite(test, routes)).origin()], code, pattern);
    });
  }

  it("compares the kit that each server's own worker imports", async (test) => {
    const one = await startSite(test, hosting(line));
    const two = await startSite(test, hosting(line, { file, append: '// Next' }));
    await expectRun(['check', one.origin(), two.origin()], 1, /serve different workers/);
  });

  it('compares servers, and finds the worker where the page says', async (test) => {
    const routes = { '/': { page: { attributes: { 'worker-url': '/app/w.js' } } }, '/app/w.js': { file } };
    const [one, two] = [await startSite(test, routes), await startSite(test, routes)];
    const args = ['check', one.origin(), two.origin()];
    await expectRun(args, 0, /app\/w.js, SHA-256/);
    two.route('/app/w.js', { file: 'dist/offline-mode-safety-worker.js' });
    await expectRun(args, 1, /it is the safety worker[^]*serve different workers/);
    await two.fail('refuse');
    await expectRun(args, 1, /does not answer/);
  });
});
