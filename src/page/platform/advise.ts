/** Tells the site's owner, in the console. */
export const advise = (message: string): void => console.warn(`offline-mode-kit: ${message}`);
