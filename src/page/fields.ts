import { resolveUrl, urlKey } from '../core/url-key.js';
import { attributeOf, hiddenFieldsOf } from './forms.js';

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
export type FieldValue = string | boolean | string[];

const NEVER_CARRIED_TYPE = /^(password|file|hidden|submit|button|reset|image)$/;
const SECRET_AUTOCOMPLETE = /cc-|password|one-time-code/i;
const SECRET_WORDS = /passw|(^| )(pwd|(card|cc) ?(number|num|no|nr)|credit ?card|cv[cv]|csc|otp|pin)( |$)/;

const ONE_TIME_PARAMS = ['*csrf*', '*token*', '*nonce*'];

const isTick = (field: Field): field is HTMLInputElement =>
  field.type === 'checkbox' || field.type === 'radio';

export const allFields = (): Field[] => [...document.querySelectorAll<Field>('input, textarea, select')];

export const isField = (node: unknown): node is Field =>
  node instanceof HTMLInputElement ||
  node instanceof HTMLTextAreaElement ||
  node instanceof HTMLSelectElement;

export function valueOf(field: Field): FieldValue {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value);
  return isTick(field) ? field.checked : field.value;
}

/** Fires no `change`, whose handler may send the form. Returns false if the value does not fit. */
export function fill(field: Field, value: FieldValue): boolean {
  if (field.disabled || (field as HTMLInputElement).readOnly || isSecret(field)) return false;
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    if (!Array.isArray(value) || !value.every((chosen) => options.some((option) => option.value === chosen)))
      return false;
    for (const option of options) option.selected = value.includes(option.value);
  } else if (isTick(field)) {
    field.checked = value === true;
  } else {
    field.value = String(value);
    // A framework's model would otherwise send, or put back, the old text.
    field.dispatchEvent(new Event('input', { bubbles: true }));
    return field.value === value;
  }
  return true;
}

export function differsFromMarkup(field: Field): boolean {
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    if (field.multiple || field.size > 1)
      return options.some((option) => option.selected !== option.defaultSelected);
    const initial =
      options.findLast((option) => option.defaultSelected) ?? options.find((option) => !option.disabled);
    return field.selectedOptions[0] !== initial;
  }
  if (isTick(field))
    return field.checked !== field.defaultChecked && (field.checked || field.type === 'checkbox');
  if (field.value === field.defaultValue) return false;
  // The browser tidies what the markup says: an empty range is 50, and #FFF000 is #fff000.
  const pristine = field.cloneNode(true) as typeof field;
  pristine.value = field.defaultValue;
  return field.value !== pristine.value;
}

const wordsOf = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase();

function isCardNumber(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  // Only Diners Club and American Express are shorter than 16 digits. A phone's IMEI has 15, and the same check digit.
  if (!/^(3[0689]\d{12}|3[47]\d{13}|[2-6]\d{15,18})$/.test(digits)) return false;
  const luhn = Array.from(digits, Number)
    .reverse()
    .reduce((sum, digit, place) => sum + (place % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0);
  return luhn % 10 === 0;
}

/** Passwords (shown ones too), card details, files and hidden fields. */
export const isSecret = (field: Field): boolean =>
  NEVER_CARRIED_TYPE.test(field.type) ||
  SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '') ||
  (!isTick(field) && (SECRET_WORDS.test(wordsOf(`${field.name} ${field.id}`)) || isCardNumber(field.value)));

/** Names each field in a way that finds it again in a fresh rendering of the page. */
export function addressFields(ignoreParams: string[]): Map<Field, string> {
  const formNames = new Map<HTMLFormElement | null, string>();
  function nameOf(form: HTMLFormElement): string {
    // One form a row: the record's id tells them apart even when the rows have moved.
    const ids = hiddenFieldsOf(form).filter(([name]) =>
      /^(?!.*(form|csrf|token|session|request))(.*[_\-[])?(id|pk)\]?$/i.test(name),
    );
    const target = resolveUrl(attributeOf(form, 'action') ?? '', document.baseURI)?.href ?? location.href;
    return JSON.stringify([
      attributeOf(form, 'id'),
      urlKey(target, [...ignoreParams, ...ONE_TIME_PARAMS]),
      ids,
    ]);
  }
  for (const form of document.forms) formNames.set(form, nameOf(form));

  const counts = new Map<string, number>();
  return new Map(
    allFields().map((field) => {
      const name = `${formNames.get(field.form) ?? ''}\n${field.name || field.id} ${isTick(field) ? field.value : ''}`;
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return [field, `${name} ${count}`];
    }),
  );
}

export function labelOf(element: HTMLElement): string {
  const label = isField(element) ? (element.labels?.[0]?.cloneNode(true) as Element | undefined) : undefined;
  for (const inner of label?.querySelectorAll('select, textarea') ?? []) inner.remove();
  return (label?.textContent ?? element.ariaLabel ?? element.getAttribute('name') ?? '').trim();
}
