import { copyFile, mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { causeOf } from '../core/problem.js';

const MARKUP = `<script src="/offline-mode/offline-mode.js" defer></script>
<offline-mode-provider user="USER_ID">
  <incident-banner></incident-banner>
  <readonly-guard for="body"></readonly-guard>
</offline-mode-provider>`;

/** The command is built into the folder that holds the browser files. */
const BUILT = fileURLToPath(new URL('.', import.meta.url));

export async function init(folder: string): Promise<boolean> {
  // Source maps too: some asset pipelines fail on a file that names a missing one.
  const names = (await readdir(BUILT)).filter((name) => /^offline-mode.*\.js(\.map)?$/.test(name));
  const written: string[] = [];
  try {
    await mkdir(path.join(folder, 'offline-mode'), { recursive: true });
    for (const name of names) {
      // A worker controls only the folder that it is served from.
      const target = path.join(folder, name.startsWith('offline-mode-worker.') ? '' : 'offline-mode', name);
      await copyFile(path.join(BUILT, name), target);
      if (name.endsWith('.js')) written.push(`Wrote ${target}\n`);
    }
    // Only for pages that have no worker. They look for these from the worker's folder.
    const languages = path.join(folder, 'offline-mode', 'languages');
    await mkdir(languages, { recursive: true });
    for (const name of await readdir(path.join(BUILT, 'languages')))
      await copyFile(path.join(BUILT, 'languages', name), path.join(languages, name));
    written.push(`Wrote ${path.join(languages, '*.json')}\n`);
  } catch (error) {
    throw new Error(
      `Cannot write to ${folder}: ${causeOf(error)}. Give the folder that the site serves at "/".`,
      { cause: error },
    );
  }
  console.log(
    `${written.join('')}\nPut this into the layout. USER_ID is the signed-in user's id, and empty for a signed-out visitor.\n\n${MARKUP}`,
  );
  return true;
}
