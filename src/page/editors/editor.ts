/** One editor on the page. */
export interface Editor {
  /** All of it, with its toolbar. No field inside is the form's. */
  element: HTMLElement;
  /** The field that it stands for. */
  source?: Element | null | undefined;
  read(): string;
  write(text: string): void;
}

/** A make of editor. */
export interface EditorKind {
  /** Whether its text is HTML. */
  rich: boolean;
  /** Selects what it puts outside its own element, such as a toolbar. */
  tools?: string;
  /** Those that have finished starting. */
  find(): Editor[];
}

/** The elements that match, with the properties that an editor gives them. */
export const all = <Own>(selector: string): (HTMLElement & Partial<Own>)[] => [
  ...document.querySelectorAll<HTMLElement & Partial<Own>>(selector),
];
