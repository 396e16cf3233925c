import { readFile } from 'node:fs/promises';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import MagicString from 'magic-string';

/** Chains the compiler's source maps, so that the bundles' maps lead to the TypeScript. */
const compilerMaps = {
  name: 'compiler-maps',
  async load(id) {
    if (id.includes('node_modules', import.meta.dirname.length)) return null;
    return { code: await readFile(id, 'utf8'), map: await readFile(`${id}.map`, 'utf8') };
  },
};

/** Drops the indentation and comments inside Lit's templates, which a minifier must take for text. */
const templateSpace = {
  name: 'template-space',
  transform(code, id) {
    if (!id.includes('/lib/elements/')) return null;
    const source = new MagicString(code);
    for (const { 0: found, index } of code.matchAll(/\n\s*(\/\* [^\n]*\*\/\s*)?/g)) {
      source.update(index, index + found.length, '\n');
    }
    return { code: source.toString(), map: source.generateMap({ hires: 'boundary' }) };
  },
};

const bundle = (input, file, output) => ({
  input,
  output: { file, format: 'iife', sourcemap: true, ...output },
  plugins: [
    compilerMaps,
    templateSpace,
    nodeResolve({ browser: true }),
    terser({ ecma: 2020, compress: { passes: 2 }, format: { comments: false } }),
  ],
});

const FALLBACK = 'build/fallback.js';
/** The built-in fallback page must work with nothing saved, so the worker carries its script. */
const withFallback = async () => `const FALLBACK_SCRIPT = ${JSON.stringify(await readFile(FALLBACK, 'utf8'))};`;

export default [
  bundle('dist/lib/define.js', 'dist/offline-mode.js'),
  bundle('dist/lib/socket/index.js', 'dist/offline-mode-socket.js', { format: 'es' }),
  bundle('dist/lib/fallback/index.js', FALLBACK, { sourcemap: false }),
  bundle('build/worker/index.js', 'dist/offline-mode-worker.js', { intro: withFallback }),
  bundle('build/worker/safety.js', 'dist/offline-mode-safety-worker.js'),
  { input: 'build/node/cli/index.js', output: { file: 'dist/cli.js' }, external: /^node:/ },
];
