/** Adds or removes a sheet that styles the site's own elements. Unlike a `<style>`, no CSP forbids it. */
export function adopt(root: DocumentOrShadowRoot, sheet: CSSStyleSheet, wanted: boolean): void {
  const sheets = root.adoptedStyleSheets;
  if (sheets.includes(sheet) === wanted) return;
  root.adoptedStyleSheets = wanted ? [...sheets, sheet] : sheets.filter((other) => other !== sheet);
}
