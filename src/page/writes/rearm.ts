import { attributeOf, findIn, submitButtonsOf } from '../controls/forms.js';

/**
 * Sites guard against a second click by disabling the button or marking the form, and count on the next
 * page to undo that. Call this before their handlers run. The result undoes it on a page that has stayed.
 */
export function noteArmed(form: HTMLFormElement, pressed: Element | null): () => void {
  const buttons = [...new Set([...submitButtonsOf(form), ...(pressed ? [pressed] : [])])];
  const marked = [form, ...buttons].map((element) => ({
    element,
    attributes: new Map(
      Element.prototype.getAttributeNames.call(element).map((name) => [name, attributeOf(element, name)]),
    ),
  }));
  const labels = buttons.map((button) => ({ button, nodes: [...button.childNodes] }));
  const enabled = findIn(form, ':enabled');

  return () => {
    for (const { element, attributes } of marked) {
      const names = new Set([...attributes.keys(), ...Element.prototype.getAttributeNames.call(element)]);
      // The guard's own marks are not the site's, and a policy may forbid writing a style.
      for (const name of [...names].filter(
        (each) => !/^(style|on.*|data-offline-mode-locked|aria-disabled)$/.test(each),
      )) {
        const value = attributes.get(name) ?? null;
        if (value === attributeOf(element, name)) continue;
        if (value === null) Element.prototype.removeAttribute.call(element, name);
        else Element.prototype.setAttribute.call(element, name, value);
      }
    }
    for (const { button, nodes } of labels) button.replaceChildren(...nodes);
    for (const field of enabled) field.removeAttribute('disabled');
  };
}
