import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { gzipSync } from 'node:zlib';

/** Gzipped KB. The first stands above its target of 18; docs/figures.md shows why. */
const CEILINGS = { 'offline-mode.js': 65, 'offline-mode-worker.js': 80, 'offline-mode-socket.js': 3 };

for (const [file, ceiling] of Object.entries(CEILINGS)) {
  it(`${file} is within ${ceiling} KB gzipped`, () => {
    const size =
      gzipSync(readFileSync(new URL(`../../dist/${file}`, import.meta.url)), { level: 9 }).length / 1024;
    assert.ok(size <= ceiling, `It is ${size.toFixed(1)} KB.`);
  });
}
