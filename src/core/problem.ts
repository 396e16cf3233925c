/** Something that the site's owner should fix. Pages raise it as `offline-mode-error`. */
export interface Problem {
  message: string;
  attribute?: string;
  url?: string;
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A value for an error message, cut short so that a huge input makes no huge message. */
export const quote = (value: unknown): string => JSON.stringify(value ?? null).slice(0, 80);
