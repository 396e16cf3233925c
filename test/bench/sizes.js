import { SourceMap } from 'node:module';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { LATER_FILE } from '../support/later-file.js';
import { rounded } from './measure.js';
import { built } from './site.js';

const JOBS = {
  libraries: /node_modules/,
  'status formats': /core\/(status|checks)/,
  incidents:
    /core\/(monitor|live-monitor|incident|delays|backend-checks|knock|replies|race)|incident-manager|worker\/incidents|no-worker/,
  'drafts and submissions':
    /page\/(drafts|controls|editors|writes)|watch-forms|submissions|outcome|requests\/write/,
  'search and links':
    /search|saved-pages|page\/links|link\/direct|visible-text|catalogue|copies\/texts|unsaved/,
  elements: /src\/elements/,
  preload: /(?<!navigation-)preload|template/,
  'fallback page and translations': /fallback/,
  owners: /worker\/(owner|session)|sign-out|announce/,
  copies: /worker\/copies|platform\/(responses|capture)|messages\/views|page\/saving|references/,
  'the rest': /./,
};

const kilobytes = (text) => rounded(gzipSync(text, { level: 9 }).length / 1024);

/** What each job's code weighs when it is gzipped alone, in KB. Together they compress a little better. */
export function sizes() {
  const rows = {};
  for (const file of ['offline-mode.js', LATER_FILE, 'offline-mode-worker.js']) {
    const map = new SourceMap(JSON.parse(built(`${file}.map`)));
    const code = {};
    for (const [line, text] of String(built(file)).split('\n').entries()) {
      for (let column = 0; column < text.length; column++) {
        const source = map.findEntry(line, column).originalSource ?? 'fallback';
        const job = Object.keys(JOBS).find((name) => JOBS[name].test(source));
        code[job] = (code[job] ?? '') + text[column];
      }
    }
    for (const [job, text] of Object.entries({ ...code, whole: built(file) }))
      (rows[job] ??= {})[file] = kilobytes(text);
    (rows['whole, by Brotli'] ??= {})[file] = rounded(brotliCompressSync(built(file)).length / 1024);
  }
  return rows;
}
