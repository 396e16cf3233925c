import { readFile } from 'node:fs/promises';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import MagicString from 'magic-string';
import { TRANSLATED } from './build/core/language.js';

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

const textsOf = async (language) => (await import(`./build/core/languages/${language}.js`)).default;

/** For pages that have no worker to ask, and for a site to start its own texts from. */
const languageFiles = {
  name: 'language-files',
  async generateBundle() {
    for (const language of ['en', ...TRANSLATED]) {
      const source = `${JSON.stringify({ [language]: await textsOf(language) }, null, 2)}\n`;
      this.emitFile({ type: 'asset', fileName: `languages/${language}.json`, source });
    }
  },
};

const FALLBACK = 'build/fallback.js';

/** The built-in fallback page and the translations must be there with nothing saved, so the worker carries them. */
async function carried() {
  const languages = {};
  for (const language of TRANSLATED) languages[language] = JSON.stringify(await textsOf(language));
  const script = await readFile(FALLBACK, 'utf8');
  return `const FALLBACK_SCRIPT = ${JSON.stringify(script)}, LANGUAGES = ${JSON.stringify(languages)};`;
}

export default [
  bundle('dist/lib/define.js', 'dist/offline-mode.js', { plugins: [languageFiles] }),
  bundle('dist/lib/socket/index.js', 'dist/offline-mode-socket.js', { format: 'es' }),
  bundle('dist/lib/fallback/index.js', FALLBACK, { sourcemap: false }),
  bundle('build/worker/index.js', 'dist/offline-mode-worker.js', { intro: carried }),
  bundle('build/worker/safety.js', 'dist/offline-mode-safety-worker.js'),
  { input: 'build/node/cli/index.js', output: { file: 'dist/cli.js' }, external: /^node:/ },
];
