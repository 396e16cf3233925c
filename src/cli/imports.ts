const COMMENT = /^\s*(\/\/.*|\/\*[^]*?\*\/)/gm;
const IMPORT = /\bimportScripts\s*\(([^()]*)\)|\b(?:import|from)\s*(["'][^"'\n]*["'])/g;
const TEXT = /(["'`])([^"'`]+)\1/g;

/** The scripts that a worker imports, as far as its text spells their URLs out. */
export function importsIn(code: string, base: string): string[] {
  return [...code.replace(COMMENT, '').matchAll(IMPORT)]
    .flatMap(([, classic, module]) => [...(classic ?? module ?? '').matchAll(TEXT)])
    .flatMap(([, , url = '']) => (URL.canParse(url, base) ? new URL(url, base).href : []));
}
