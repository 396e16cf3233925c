import { all, type EditorKind } from './editor.js';

interface CodeMirror {
  getValue(): string;
  setValue(text: string): void;
  getTextArea?(): HTMLTextAreaElement;
  save?(): void;
}

export const codemirror5: EditorKind = {
  rich: false,
  find: () =>
    all<{ CodeMirror: CodeMirror }>('.CodeMirror').flatMap((element) => {
      const editor = element.CodeMirror;
      if (!editor) return [];
      return {
        element,
        source: editor.getTextArea?.(),
        read: () => editor.getValue(),
        write(text) {
          editor.setValue(text);
          editor.save?.();
        },
      };
    }),
};
