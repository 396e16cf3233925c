/** The way to the script's later part, which a page loads only when someone writes or something is wrong. */
export interface Later<Part> {
  readonly part: Part | undefined;
  /** It has been asked for, and no place had it. */
  readonly isMissing?: boolean;
  /** Where it is sought, for the worker to keep it. Empty where it is bundled in. */
  places(): string[];
  /** Loads it. Gives `undefined` if it is missing or slow, and it may still come. */
  need(): Promise<Part | undefined>;
  /** Calls `use` as soon as it is here, and does not ask for it. */
  whenHere(use: (part: Part) => void, signal: AbortSignal): void;
}
