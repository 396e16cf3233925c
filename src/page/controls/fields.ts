import { isA } from '../platform/selectors.js';
import { isKeptOut, labelOf, type Control, type Kind, type Value } from './control.js';
import { isSecret } from './secrets.js';

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const FIELDS =
  'textarea, select, input:not([type=hidden i], [type=submit i], [type=button i], [type=reset i], [type=image i])';

function fire(field: Element, ...types: string[]): void {
  for (const type of types)
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** Goes around the setter that React puts on the element, or it would take the event for an echo of its own. */
const set = (field: Field, property: string, value: unknown): boolean =>
  Reflect.set(Object.getPrototypeOf(field) as object, property, value, field);

/** A password that has been made visible is still one. */
const passwords = new WeakSet<Element>();

export const notePassword = (field: Element): void => void passwords.add(field);

abstract class FieldControl<Element extends Field> implements Control {
  readonly element: Element;
  readonly native = true;

  constructor(element: Element) {
    this.element = element;
    if (element.type === 'password') notePassword(element);
  }

  get form(): HTMLFormElement | null {
    return this.element.form;
  }

  get name(): string {
    return `${this.element.name || this.element.id} `;
  }

  get label(): string {
    return labelOf(this.element);
  }

  get kind(): Kind {
    const { type, name, id, value, maxLength = -1 } = this.element as Field & { maxLength?: number };
    if (isKeptOut(this.element, this.form)) return 'private';
    if (type === 'file') return type;
    if (type === 'checkbox' || type === 'radio') return 'plain';
    const autocomplete = this.element.getAttribute('autocomplete') ?? '';
    if (type === 'password') notePassword(this.element);
    return passwords.has(this.element) ||
      isSecret({ type, names: [name, id], autocomplete, maxLength, value })
      ? 'secret'
      : 'plain';
  }

  abstract read(): Value;

  announce(): void {
    fire(this.element, 'input', 'change');
  }
}

class TextField extends FieldControl<HTMLInputElement | HTMLTextAreaElement> {
  get locked(): boolean {
    return this.element.readOnly;
  }

  get rendered(): string {
    const { value, defaultValue, type } = this.element;
    if (value === defaultValue || /^(text|textarea|file)$/.test(type))
      return defaultValue.replace(/\r\n?/g, '\n');
    // The browser tidies what the markup says: an empty range is 50, and #FFF000 is #fff000.
    const pristine = this.element.cloneNode() as HTMLInputElement;
    pristine.value = defaultValue;
    return pristine.value;
  }

  read(): string {
    return this.element.value;
  }

  write(value: Value): boolean {
    const { element } = this;
    const before = element.value;
    if (element.disabled || element.type === 'file' || typeof value !== 'string') return false;
    set(element, 'value', value);
    if (element.value === value) return true;
    set(element, 'value', before);
    return false;
  }
}

class Checkbox extends FieldControl<HTMLInputElement> {
  override get name(): string {
    return super.name + this.element.value;
  }

  get rendered(): boolean {
    return this.element.defaultChecked;
  }

  read(): boolean {
    return this.element.checked;
  }

  write(value: Value): boolean {
    return !this.element.disabled && typeof value === 'boolean' && set(this.element, 'checked', value);
  }

  /** Many scripts listen for the click alone. */
  override announce(): void {
    set(this.element, 'checked', !this.element.checked);
    this.element.click();
  }

  describe(value: Value): string {
    return value ? '☑' : '☐';
  }
}

/** One control, so that a colleague's third choice counts as a change. */
class RadioGroup extends FieldControl<HTMLInputElement> {
  radios: HTMLInputElement[] = [];

  override get label(): string {
    return this.element.closest('fieldset')?.querySelector('legend')?.textContent.trim() ?? this.element.name;
  }

  get rendered(): string[] {
    return this.radios.flatMap(({ defaultChecked, value }) => (defaultChecked ? value : [])).slice(-1);
  }

  read(): string[] {
    return this.radios.flatMap(({ checked, value }) => (checked ? value : []));
  }

  write(value: Value): boolean {
    const chosen = this.#find(value);
    if (String(value) && (!chosen || chosen.disabled)) return false;
    for (const radio of this.radios) set(radio, 'checked', radio === chosen);
    return true;
  }

  override announce(): void {
    const chosen = this.radios.find(({ checked }) => checked);
    if (chosen && set(chosen, 'checked', false)) chosen.click();
  }

  describe(value: Value): string {
    return this.#find(value)?.labels?.[0]?.textContent.trim() ?? String(value);
  }

  #find(value: Value): HTMLInputElement | undefined {
    return this.radios.find((radio) => Array.isArray(value) && radio.value === value[0]);
  }
}

class Select extends FieldControl<HTMLSelectElement> {
  get rendered(): string[] {
    const options = [...this.element.options];
    const marked = options.filter((option) => option.defaultSelected);
    if (this.element.multiple || this.element.size > 1) return marked.map(({ value }) => value);
    const shown = marked.at(-1) ?? options.find((option) => !option.disabled);
    return shown ? [shown.value] : [];
  }

  read(): string[] {
    return [...this.element.selectedOptions].map(({ value }) => value);
  }

  write(value: Value): boolean {
    const options = [...this.element.options];
    const offered = new Set(options.map((option) => option.value));
    if (this.element.disabled || !Array.isArray(value) || !value.every((chosen) => offered.has(chosen)))
      return false;
    const wanted = new Set(value);
    for (const option of options) option.selected = wanted.delete(option.value);
    return true;
  }

  override announce(): void {
    // A plain select outside any form may be a menu, whose `change` leaves the page.
    const isMenu = !this.form && this.element.checkVisibility() && this.element.ariaHidden !== 'true';
    fire(this.element, 'input', ...(isMenu ? [] : ['change']));
  }

  describe(value: Value): string {
    const wanted = new Set([value].flat());
    return [...this.element.options]
      .flatMap((option) => (wanted.has(option.value) ? option.text : []))
      .join(', ');
  }
}

const known = new WeakMap<Field, Control>();

function controlFor(field: Field): Control {
  if (isA(field, 'Select')) return new Select(field);
  if (isA(field, 'Input') && field.type === 'checkbox') return new Checkbox(field);
  return isA(field, 'Input') && field.type === 'radio' ? new RadioGroup(field) : new TextField(field);
}

export function fieldControls(fields: Field[]): Control[] {
  const groups = new Map<HTMLFormElement | null, Map<string, RadioGroup>>();
  return fields.flatMap((field) => {
    const control = known.get(field) ?? controlFor(field);
    known.set(field, control);
    if (!(control instanceof RadioGroup)) return control;
    const byName = groups.get(field.form) ?? new Map<string, RadioGroup>();
    groups.set(field.form, byName);
    const group = field.name ? byName.get(field.name) : undefined;
    if (group) group.radios.push(control.element);
    else byName.set(field.name, Object.assign(control, { radios: [control.element] }));
    return group ? [] : control;
  });
}
