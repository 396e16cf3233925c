/** Safe between tags and in any attribute value that has quotes. */
export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"'`]/g, (mark) => `&#${mark.charCodeAt(0)};`);
