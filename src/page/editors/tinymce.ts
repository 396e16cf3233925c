import type { EditorKind } from './editor.js';

interface TinyEditor {
  initialized?: boolean;
  isHidden(): boolean;
  getElement(): HTMLElement;
  getContainer(): HTMLElement;
  inline: boolean;
  getContent(): string;
  setContent(html: string): void;
  save(): void;
  undoManager: { transact(change: () => void): void };
}

export const tinymce: EditorKind = {
  rich: true,
  tools: '.tox, .mce-floatpanel',
  find: () =>
    ((window as { tinymce?: { get?(): TinyEditor[] } }).tinymce?.get?.() ?? [])
      // Hidden, it leaves the work to its textarea.
      .filter((editor) => editor.initialized && !editor.isHidden())
      .map((editor) => ({
        element: editor.inline ? editor.getElement() : editor.getContainer(),
        source: editor.getElement(),
        read: () => editor.getContent(),
        write(html) {
          editor.undoManager.transact(() => editor.setContent(html));
          editor.save();
        },
      })),
};
