import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { LATER_FILE } from '../support/later-file.js';

/** Gzipped KB. The first is all that a healthy view loads. */
const CEILINGS = {
  'offline-mode.js': 18,
  [LATER_FILE]: 56,
  'offline-mode-worker.js': 80,
  'offline-mode-socket.js': 3,
};

for (const [file, ceiling] of Object.entries(CEILINGS)) {
  it(`${file} is within ${ceiling} KB gzipped`, () => {
    const size =
      gzipSync(readFileSync(new URL(`../../dist/${file}`, import.meta.url)), { level: 9 }).length / 1024;
    assert.ok(size <= ceiling, `It is ${size.toFixed(1)} KB.`);
  });
}
