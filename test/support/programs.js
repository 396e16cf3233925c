import { execFileSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import path from 'node:path';

/** The full path of a program, given by its name or its path. */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), '/usr/sbin'];
  return folders
    .map((folder) => path.resolve(folder, name))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Takes Debian package names, each with a test of whether it is there. Installs the others, or says how to. `answer` is for debconf. */
export function requirePrograms(isInstalled, answer) {
  const missing = Object.keys(isInstalled).filter((name) => !isInstalled[name]());
  if (!missing.length) return;
  const preseed = answer ? `echo ${answer} | debconf-set-selections && ` : '';
  const command = `${preseed}apt-get update && apt-get install -y --no-install-recommends ${missing.join(' ')}`;
  try {
    const shell = process.getuid?.() === 0 ? ['sh'] : ['sudo', '-n', '--preserve-env=DEBIAN_FRONTEND', 'sh'];
    if (!findProgram('apt-get')) throw new Error('there is no apt-get');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    execFileSync(shell[0], [...shell.slice(1), '-c', command], { stdio: 'inherit', env });
  } catch (cause) {
    throw new Error(`The tests need ${missing.join(' and ')}. On Debian, run: sudo sh -c '${command}'`, {
      cause,
    });
  }
}
