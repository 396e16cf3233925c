import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { configs as lit } from 'eslint-plugin-lit';
import { configs as wc } from 'eslint-plugin-wc';
import globals from 'globals';
import typescript from 'typescript-eslint';

const mayNotImport = (folder, ...others) => ({
  files: [`src/${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns: others.map((other) => `**/${other}/*`) }] },
});

/** Each may import only from those before it. */
const WORKER_FOLDERS = [
  ...['frameworks', 'platform', 'quirks', 'site', 'documents', 'owner', 'copies', 'incidents'],
  ...['session', 'submissions', 'preload', 'search', 'fallback', 'messages', 'requests'],
];

export default defineConfig(
  { ignores: ['dist', 'build'] },
  js.configs.recommended,
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { project: ['tsconfig.page.json', 'tsconfig.worker.json', 'tsconfig.cli.json'] },
    },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['src/elements/**'], extends: [lit['flat/recommended'], wc['flat/recommended']] },
  {
    files: ['src/page/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'BinaryExpression[operator=instanceof][right.name=/Element$/]',
          message: 'It is false for what a frame has made. Use page/platform/selectors.ts.',
        },
      ],
    },
  },
  mayNotImport('core', 'page', 'elements', 'socket', 'worker'),
  mayNotImport('page', 'elements', 'socket'),
  WORKER_FOLDERS.map((folder, place) =>
    mayNotImport(`worker/${folder}`, 'page', 'elements', ...WORKER_FOLDERS.slice(place + 1)),
  ),
  mayNotImport('socket', 'page', 'elements'),
  mayNotImport('fallback', 'worker'),
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.mocha } },
  },
);
