import { parseInert } from '../platform/trusted-types.js';
import { all, type EditorKind } from './editor.js';

/** A bundle hides Quill's instances, but each follows its own markup, and takes a change there for the person's. */
export const quill: EditorKind = {
  rich: true,
  tools: '.ql-toolbar, .ql-container',
  find: () =>
    all('.ql-container > .ql-editor').map((element) => ({
      element,
      source: element.parentElement,
      read: () => element.innerHTML,
      write: (html) => element.replaceChildren(...parseInert(html).body.childNodes),
    })),
};
