/** Only marks a text as CSS, for the formatter. */
export const css = String.raw;

const sheets = new Map<string, CSSStyleSheet>();

/** Unlike a `<style>`, no CSP forbids it. */
export function sheetOf(style: string): CSSStyleSheet {
  const sheet = sheets.get(style) ?? new CSSStyleSheet();
  if (!sheets.has(style)) sheet.replaceSync(style);
  sheets.set(style, sheet);
  return sheet;
}

export function adopt(root: DocumentOrShadowRoot, sheet: CSSStyleSheet, wanted: boolean): void {
  const adopted = root.adoptedStyleSheets;
  if (adopted.includes(sheet) === wanted) return;
  root.adoptedStyleSheets = wanted ? [...adopted, sheet] : adopted.filter((other) => other !== sheet);
}
