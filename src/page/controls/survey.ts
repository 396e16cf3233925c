import { resolveUrl, urlKey } from '../../core/url-key.js';
import { EDITORS } from '../editors/index.js';
import { isA } from '../platform/selectors.js';
import type { Control } from './control.js';
import { editorControl } from './editors.js';
import { fieldControls, FIELDS, type Field } from './fields.js';
import { attributeOf, hiddenFieldsOf } from './forms.js';
import { customControl, editableControls } from './strangers.js';

/** A form's controls, or those that stand in no form. */
export interface Group {
  /** Finds it again in a fresh rendering of the page. */
  name: string;
  form: HTMLFormElement | null;
  /** By address. */
  controls: Map<string, Control>;
}

const TOOLS = EDITORS.flatMap(({ tools }) => tools ?? []).join();
const ONE_TIME_PARAMS = ['*csrf*', '*token*', '*nonce*'];
const RECORD_ID = /^(?!.*(form|csrf|token|session|request|idempot|submission))(.*[_\-[])?(id|pk)\]?$/i;

/** The components in whose shadow roots the person has typed, each with that field. */
export type Components = Map<HTMLElement, Field>;

export function findControls(components: Components): Control[] {
  const editors = EDITORS.flatMap((kind) => kind.find().map((editor) => ({ editor, rich: kind.rich })));
  const taken = new Set(editors.flatMap(({ editor }) => [editor.element, editor.source]));
  function isTaken(element: Element | null): boolean {
    if (!editors.length) return false;
    if (element?.closest(TOOLS)) return true;
    while (element && !taken.has(element)) element = element.parentElement;
    return !!element;
  }
  const free = <Found extends Element>(selector: string): Found[] =>
    [...document.querySelectorAll<Found>(selector)].filter((element) => !isTaken(element));

  const editables = editableControls(isTaken);
  // An editor that the kit does not know would go on showing its own text over a textarea that was filled.
  const isBacking = (field: Field): boolean =>
    isA(field, 'TextArea') &&
    editables.some(({ form }) => form === field.form) &&
    getComputedStyle(field).display === 'none';
  const named = free<HTMLElement>('[name]:not(input, select, textarea, button)').filter(
    (element) => element.localName.includes('-') && 'value' in element,
  );
  return [
    ...fieldControls(free<Field>(FIELDS).filter((field) => !isBacking(field))),
    ...editors.map(({ editor, rich }) => editorControl(editor, rich)),
    ...editables,
    ...[...new Set([...named, ...components.keys()])]
      .filter((element) => element.isConnected && !isTaken(element))
      .map((element) => customControl(element, components.get(element))),
  ];
}

/** A script may change the page's address under a form, which is still the same form. */
const targets = new WeakMap<HTMLFormElement, { action: string; key: string }>();

function nameOf(form: HTMLFormElement, ignoreParams: string[]): string {
  const action = attributeOf(form, 'action') ?? '';
  let target = targets.get(form);
  if (target?.action !== action) {
    const href = (action && resolveUrl(action, document.baseURI)?.href) || location.href;
    targets.set(form, (target = { action, key: urlKey(href, [...ignoreParams, ...ONE_TIME_PARAMS]) }));
  }
  // One form a row: the record's id tells them apart even when the rows have moved.
  const ids = hiddenFieldsOf(form).filter(([name]) => RECORD_ID.test(name));
  return JSON.stringify([attributeOf(form, 'id'), target.key, ids]);
}

export const withoutRecord = (name: string): string => name.split(',[', 1)[0] ?? name;

/** Gives each name a number, from 1, among its namesakes. */
function counter(): (name: string) => number {
  const counts = new Map<string, number>();
  return (name) => counts.set(name, (counts.get(name) ?? 0) + 1).get(name) ?? 1;
}

/** The page's controls, by form. */
export function survey(controls: Control[], ignoreParams: string[]): Group[] {
  const countForm = counter();
  const groups = new Map(
    [null, ...document.forms].map((form) => {
      const name = form ? nameOf(form, ignoreParams) : '';
      const place = countForm(name);
      const group = {
        name: place > 1 ? `${name} ${place}` : name,
        form,
        controls: new Map<string, Control>(),
      };
      return [form, { group, count: counter() }];
    }),
  );
  for (const control of controls) {
    const { name } = control;
    const found = groups.get(control.form);
    found?.group.controls.set(`${name} ${found.count(name)}`, control);
  }
  return [...groups.values()].map(({ group }) => group);
}
