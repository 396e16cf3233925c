import type { Editor } from '../editors/editor.js';
import { isA } from '../platform/selectors.js';
import { isKeptOut, labelOf, type Control } from './control.js';

/** An editor that is being torn down may throw, which must not cost the other fields their draft. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function editorControl(editor: Editor, rich: boolean): Control {
  const { element } = editor;
  const source = (editor.source ?? element) as HTMLElement & Partial<HTMLTextAreaElement>;
  const form = source.form ?? element.closest('form');
  return {
    element,
    form,
    // An id may be made up anew for each rendering.
    name: `${source.getAttribute('name') ?? ''} editor`,
    kind: isKeptOut(source, form) || isKeptOut(element, form) ? 'private' : rich ? 'html' : 'plain',
    get label() {
      return labelOf(source) || labelOf(element);
    },
    rendered: isA(source, 'TextArea') ? source.defaultValue : undefined,
    read: () => attempt(() => editor.read()) ?? '',
    write: (value) => !source.disabled && !!attempt(() => (editor.write(String(value)), true)),
  };
}
