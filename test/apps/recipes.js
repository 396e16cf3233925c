import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

// The applications are set up with the manual's own code blocks, so that it cannot drift.

/** The code blocks under a heading of the manual. */
function blocksOf(heading, page) {
  const manual = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  const section = manual.split(/^## /m).find((text) => text.startsWith(`${heading}\n`)) ?? '';
  const blocks = [...section.matchAll(/^```(\w+)\n(.*?)^```$/gms)];
  assert.ok(blocks.length, `docs/${page} has no code under "${heading}".`);
  return blocks.map(([, language, code]) => ({ language, code }));
}

/** The one block in that language. */
export function codeOf(heading, language, page = 'recipes.md') {
  const found = blocksOf(heading, page).filter((block) => block.language === language);
  assert.equal(found.length, 1, `"${heading}" in docs/${page} should have one block of ${language}.`);
  return found[0].code;
}

/** Puts a port or a path in the place of the manual's example. */
export function fillIn(code, example, value) {
  assert.ok(code.includes(example), `The manual no longer has ${example} in:\n${code}`);
  return code.replaceAll(example, value);
}

/** Writes each block of a recipe to the file that its first comment names. */
export function installRecipe(heading, root, amend = (code) => code) {
  for (const { code } of blocksOf(heading, 'recipes.md')) {
    const [, name] = /^(?:<\?php\n)?(?:\/\/|#|<%#) (\S+\/\S+)/.exec(code) ?? [];
    assert.ok(name, `This block does not name its file:\n${code}`);
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), amend(code));
  }
}

/** The provider's `user` and `max-age`, as the server wrote them. */
export const namedBy = (tab) =>
  tab.eval(() => {
    const provider = document.querySelector('offline-mode-provider');
    return { user: provider.getAttribute('user'), maxAge: provider.getAttribute('max-age') };
  });
