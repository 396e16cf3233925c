import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import ts from 'typescript';

const SOURCE = path.join(import.meta.dirname, '../../src');

const importsOf = (file) =>
  ts
    .preProcessFile(readFileSync(path.join(SOURCE, file), 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => path.join(path.dirname(file), fileName.replace(/js$/, 'ts')));

it('no source file imports itself in a circle, not even for a type', () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith('.ts'));
  const cleared = new Set();
  const circles = [];
  function visit(file, trail) {
    if (trail.includes(file))
      return void circles.push([...trail.slice(trail.indexOf(file)), file].join(' → '));
    if (cleared.has(file)) return;
    for (const next of importsOf(file)) visit(next, [...trail, file]);
    cleared.add(file);
  }
  for (const file of files) visit(file, []);
  assert.ok(files.length > 100);
  assert.deepEqual(circles, []);
});

it('no framework is named outside its own files', () => {
  const naming = readdirSync(SOURCE, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .filter((file) =>
      /htmx|\bhx-|turbo|inertia|unpoly|livewire/i.test(readFileSync(path.join(SOURCE, file), 'utf8')),
    );
  assert.deepEqual([...new Set(naming.map(path.dirname))].sort(), ['page/frameworks', 'worker/frameworks']);
});
