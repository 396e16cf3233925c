import type { DraftField } from './draft-store.js';
import {
  addressFields,
  allFields,
  differsFromMarkup,
  fill,
  isField,
  isSecret,
  labelOf,
  valueOf,
  type Field,
} from './fields.js';

/** Knows what the person has changed on this page, as opposed to the server or its scripts. */
export class Edits {
  editedAt = Date.now();
  /** The address at which the person last acted. Back changes the address before the content. */
  href = location.href;
  readonly #ignoreParams: () => string[];
  readonly #touched = new Set<HTMLElement>();
  /** Fields that the server rendered with the person's own unsaved text, after a validation error. */
  readonly #echoed = new Set<Field>();
  /** Rich editors in frames, whose events stay there, with their text when the person first went in. */
  readonly #editors = new Map<HTMLIFrameElement, string | undefined>();
  readonly #sources = new WeakMap<DraftField, Element>();
  /** What scripts had put into fields before the person did anything. It is the server's, and may be old. */
  #prefilled: WeakMap<Field, string> | undefined;

  constructor(ignoreParams: () => string[], signal: AbortSignal) {
    this.#ignoreParams = ignoreParams;
    const listen = (type: string, listener: (event: Event) => void): void =>
      addEventListener(type, listener, { capture: true, signal });
    for (const type of ['pointerdown', 'keydown']) {
      listen(type, () => {
        this.href = location.href;
        this.#prefilled ??= new WeakMap(allFields().map((field) => [field, String(valueOf(field))]));
      });
    }
    listen('input', (event) => {
      const [target] = event.composedPath();
      if (target instanceof HTMLElement) this.#touched.add(target);
      this.editedAt = Date.now();
      this.href = location.href;
    });
    listen('blur', () => {
      for (const frame of document.querySelectorAll('iframe')) {
        if (this.#editors.get(frame) === undefined) this.#editors.set(frame, editorText(frame));
      }
    });
  }

  get any(): boolean {
    return this.#touched.size > 0;
  }

  /** The content is now another page's. */
  move(): void {
    this.href = location.href;
    for (const element of this.#touched) if (!element.isConnected) this.#touched.delete(element);
  }

  changed(): DraftField[] {
    const addresses = addressFields(this.#ignoreParams());
    const fields = [...new Set([...addresses.keys(), ...this.#touched])].flatMap<DraftField>((element) => {
      if (!element.isConnected) return [];
      if (!isField(element))
        return element.isContentEditable
          ? this.#from(element, { label: labelOf(element), value: element.innerText })
          : [];
      const value = valueOf(element);
      const byPerson =
        this.#touched.has(element) || (!!this.#prefilled && this.#prefilled.get(element) !== String(value));
      const changed = this.#echoed.has(element) || (byPerson && differsFromMarkup(element));
      return changed && !isSecret(element)
        ? this.#from(element, { address: addresses.get(element), label: labelOf(element), value })
        : [];
    });
    for (const [frame, before] of this.#editors) {
      const value = editorText(frame);
      if (value && before !== undefined && value !== before)
        fields.push(this.#from(frame, { label: frame.title, value }));
    }
    return fields;
  }

  /** Whether one of the changed fields has since been taken out of the page. */
  isGone(field: DraftField): boolean {
    return this.#sources.get(field)?.isConnected === false;
  }

  /** Puts fields back, and returns the text that found no place. */
  apply(saved: DraftField[]): DraftField[] {
    const byAddress = this.#byAddress();
    return saved.filter(({ address, value }) => {
      const field = byAddress.get(address);
      // What the person has typed since is newer still.
      if (!field || this.#touched.has(field) || !fill(field, value)) {
        return typeof value === 'string' && !!value && value !== field?.value;
      }
      this.#touched.add(field);
      return false;
    });
  }

  /** Puts text back into the fields that are empty. */
  refill(saved: DraftField[]): void {
    const byAddress = this.#byAddress();
    for (const { address, value } of saved) {
      const field = byAddress.get(address);
      if (field && valueOf(field) === '') fill(field, value);
    }
  }

  /** Notes which of the fields that were sent have come back in the answer. */
  recognise(sent: DraftField[]): void {
    const name = (address = ''): string => address.slice(address.indexOf('\n'));
    const texts = new Set(sent.map(({ address, value }) => `${name(address)}${String(value).trim()}`));
    for (const [address, field] of this.#byAddress()) {
      if (texts.has(`${name(address)}${String(valueOf(field)).trim()}`)) this.#echoed.add(field);
    }
  }

  #from(element: Element, field: DraftField): DraftField {
    this.#sources.set(field, element);
    return field;
  }

  #byAddress(): Map<string | undefined, Field> {
    return new Map([...addressFields(this.#ignoreParams())].map(([field, address]) => [address, field]));
  }
}

function editorText({ contentDocument }: HTMLIFrameElement): string | undefined {
  const body = contentDocument?.querySelector('body');
  return body?.isContentEditable ? body.innerText : undefined;
}
