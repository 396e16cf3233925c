#!/usr/bin/env node
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { causeOf } from '../core/problem.js';
import { check } from './check.js';
import { init } from './init.js';

const HELP = `Usage:
  offline-mode-kit init DIR
      Copies the browser files into the site's public folder, and prints the markup.

  offline-mode-kit check [options] TARGET...
      A status document (a file or a URL): prints what browsers will make of it,
      and checks its CORS and caching.
      A site (one URL per server): checks how the worker is served, and that it
      is the same on each.

  offline-mode-kit --version

Options of check:
  --component NAME   The provider's status-component, for a Statuspage
  --origin URL       The site that reads the status document, for the CORS check
  --worker-url PATH  The provider's worker-url, if the site's page does not show it

Exit codes: 0 all is well, 1 something needs fixing, 2 the command is wrong.`;

function readCommand(): () => Promise<boolean> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: 'boolean', short: 'h' },
      version: { type: 'boolean', short: 'v' },
      component: { type: 'string' },
      origin: { type: 'string' },
      'worker-url': { type: 'string' },
    },
  });
  const [command, ...targets] = positionals;
  const [folder] = targets;
  const { help, version, component, origin, 'worker-url': workerUrl } = values;
  if (help ?? version ?? command === 'help') {
    // The command is built into `dist`.
    console.log(
      version ? (createRequire(import.meta.url)('../package.json') as { version: string }).version : HELP,
    );
    return () => Promise.resolve(true);
  }
  if (command === 'init') {
    if (!folder || targets.length > 1) throw new Error('init takes one folder, such as "public".');
    return () => init(folder);
  }
  if (command !== 'check') throw new Error(command ? `There is no command "${command}".` : 'Give a command.');
  if (!targets.length) throw new Error('check takes at least one file or URL.');
  if (origin !== undefined && !(/^https?:/.test(origin) && URL.canParse(origin)))
    throw new Error('--origin takes a URL, such as https://example.com.');
  return () => check(targets, { component, workerUrl, origin: origin && new URL(origin).origin });
}

let run;
try {
  run = readCommand();
  process.exitCode = (await run()) ? 0 : 1;
} catch (error) {
  console.error(run ? causeOf(error) : `${causeOf(error)}\n\n${HELP}`);
  process.exitCode = run ? 1 : 2;
}
