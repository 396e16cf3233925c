/** Text, a tick, or the chosen values of a select or a radio group. */
export type Value = string | boolean | string[];

/** `html` is shown with its formatting. A `file` or a `secret` is only named, and `private` is not even that. */
export type Kind = 'plain' | 'html' | 'file' | 'secret' | 'private';

/** Anything that a person fills in: a field, a radio group or an editor. */
export interface Control {
  /** What the person sees and acts in. */
  readonly element: HTMLElement;
  readonly form: HTMLFormElement | null;
  /** Finds it again in a fresh rendering of its form, together with its place among namesakes. */
  readonly name: string;
  readonly kind: Kind;
  readonly label: string;
  /** What the markup says, as opposed to a script or the browser's memory. */
  readonly rendered?: Value | undefined;
  /** Only a widget, such as a date picker, can change it. */
  readonly locked?: boolean;
  /** An input, a textarea or a select. Browsers fill these from memory, and they can be read after removal. */
  readonly native?: boolean;
  read(): Value;
  /** Returns false if the value does not fit. Absent where the kit does not know how. */
  write?: ((value: Value) => boolean) | undefined;
  /** Fires what a person's entry would have fired. */
  announce?(): void;
  /** A choice in the words that the person sees. */
  describe?(value: Value): string;
}

export const equal = (one: Value | undefined, other: Value | undefined): boolean =>
  Array.isArray(one) && Array.isArray(other)
    ? JSON.stringify(one.toSorted()) === JSON.stringify(other.toSorted())
    : one === other;

export const distinct = (values: (Value | undefined)[]): Value[] =>
  values.filter(
    (value, index): value is Value =>
      value !== undefined && values.findIndex((other) => equal(other, value)) === index,
  );

export function labelOf(element: HTMLElement): string {
  const { labels } = element as Partial<HTMLInputElement>;
  const label = labels?.[0]?.cloneNode(true) as Element | undefined;
  for (const inner of label?.querySelectorAll('select, textarea, [contenteditable], :has(iframe)') ?? [])
    inner.remove();
  const legend = element.closest('fieldset')?.querySelector(':scope > legend');
  const named = ['aria-label', 'label', 'title', 'placeholder'].map((name) => element.getAttribute(name));
  return (
    [label?.textContent, ...named, legend?.textContent, element.getAttribute('name')]
      .find((text) => text?.trim())
      ?.trim() ?? ''
  );
}

export const isKeptOut = (element: Element, form: HTMLFormElement | null): boolean =>
  [element, form].some((each) => each && Element.prototype.closest.call(each, '[data-no-draft]'));
