import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, it } from 'node:test';
import { until } from '../until.js';
import { chromium } from './chromium.js';
import { BrowserPool } from './pool.js';

describe('the browsers that tests borrow', () => {
  function poolOf(test, launch = () => chromium.launchLight({})) {
    const pool = new BrowserPool(launch);
    test.after(() => pool.close());
    return pool;
  }

  it('are lent again while they run, and replaced after a crash', async (test) => {
    const pool = poolOf(test);
    const first = await pool.borrow('one');
    pool.giveBack('one');
    assert.equal(await pool.borrow('two'), first);
    // Its whole group, since Debian starts it from a script.
    process.kill(-first.process().pid, 'SIGKILL');
    await until(() => !first.connected, 'the crash');
    assert.match(await (await pool.borrow('two')).version(), /Chrome/);
  });

  it('do not pass a failed start on to the next borrower', async (test) => {
    const launches = [() => Promise.reject(new Error('No start')), () => chromium.launchLight({})];
    const pool = poolOf(test, () => launches.shift()());
    await assert.rejects(pool.borrow('one'), /No start/);
    pool.giveBack('one');
    assert.match(await (await pool.borrow('two')).version(), /Chrome/);
  });

  it('start a second time if they crash while starting', async (test) => {
    const { spawnfile } = (await poolOf(test).borrow('one')).process();
    const folder = await mkdtemp(path.join(tmpdir(), 'offline-mode-'));
    test.after(() => rm(folder, { recursive: true }));
    const executablePath = path.join(folder, 'crashes-once');
    const script = `#!/bin/sh\nmkdir "$0.crashed" && head -c 1 <&3 && exit 1\nexec "${spawnfile}" "$@"\n`;
    await writeFile(executablePath, script, { mode: 0o755 });
    const pool = poolOf(test, () => chromium.launch({ executablePath, headless: 'shell' }));
    assert.match(await (await pool.borrow('one')).version(), /Chrome/);
  });
});
