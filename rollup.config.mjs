import { readdir, readFile, rm } from 'node:fs/promises';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { tokenizer, tokTypes } from 'acorn';
import MagicString from 'magic-string';
import { laterFileIn } from './build/core/later-file.js';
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

/** Terser gives each private name in a bundle its own short one. Reused from module to module, they compress better. */
const privateNames = {
  name: 'private-names',
  transform(code) {
    const source = new MagicString(code);
    const places = new Map();
    for (const { type, value, start, end } of tokenizer(code, { ecmaVersion: 'latest' })) {
      if (type !== tokTypes.privateId) continue;
      if (!places.has(value)) places.set(value, places.size);
      source.update(start, end, `#p${places.get(value)}`, { storeName: true });
    }
    return places.size ? { code: source.toString(), map: source.generateMap({ hires: 'boundary' }) } : null;
  },
};

/**
 * Its size has a target, and it alone compresses better with its functions hoisted, and few inlined. It calls none
 * of them with `new`, so they may become arrows.
 */
const SCRIPT = 'dist/offline-mode.js';

/** Short names in lower case alone, commonest letter first, compress better than Terser's own. */
const lowerCaseNames = {
  get: function name(index) {
    const rest = Math.floor(index / 26);
    return 'tesinroachldupfmgvbywkxjqz'[index % 26] + (rest ? name(rest - 1) : '');
  },
};

const bundle = (input, file, output, ...plugins) => ({
  input,
  output: { file, format: 'iife', sourcemap: true, ...output },
  plugins: [
    ...plugins,
    compilerMaps,
    templateSpace,
    privateNames,
    nodeResolve({ browser: true }),
    terser({
      ecma: 2022,
      compress: {
        passes: 3,
        ...(file === SCRIPT && { passes: 5, hoist_funs: true, inline: 1, unsafe_arrows: true }),
      },
      mangle: { nth_identifier: lowerCaseNames },
      format: { comments: false },
    }),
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

let laterFile;

/** Notes the name that the later part gets from its content, and clears away those of earlier builds. */
const laterPart = {
  name: 'later-part',
  async writeBundle(_, files) {
    laterFile = Object.keys(files).map(laterFileIn).find(Boolean);
    for (const name of await readdir('dist'))
      if (laterFileIn(name) && !name.startsWith(laterFile)) await rm(`dist/${name}`);
  },
};

/** Leaves the later part out of the script, which asks for that file in its place. */
const laterOnDemand = {
  name: 'later-on-demand',
  load: (id) =>
    id.endsWith('/elements/later.js')
      ? { code: "export * from './later-on-demand.js'", map: { mappings: '' } }
      : null,
};

export default [
  bundle(
    'dist/lib/elements/later-part.js',
    undefined,
    { format: 'es', dir: 'dist', entryFileNames: 'offline-mode-later.[hash].js', hashCharacters: 'hex' },
    laterPart,
  ),
  bundle(
    'dist/lib/define.js',
    SCRIPT,
    { intro: () => `const LATER_FILE = '${laterFile}';`, plugins: [languageFiles] },
    laterOnDemand,
  ),
  bundle('dist/lib/socket/index.js', 'dist/offline-mode-socket.js', { format: 'es' }),
  bundle('dist/lib/fallback/index.js', FALLBACK, { sourcemap: false }),
  bundle('build/worker/index.js', 'dist/offline-mode-worker.js', { intro: carried }),
  bundle('build/worker/safety.js', 'dist/offline-mode-safety-worker.js'),
  { input: 'build/node/cli/index.js', output: { file: 'dist/cli.js' }, external: /^node:/ },
];
