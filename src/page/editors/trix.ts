import { all, type EditorKind } from './editor.js';

interface Trix {
  editor: { loadHTML(html: string): void };
  inputElement: HTMLInputElement;
  value: string;
}

export const trix: EditorKind = {
  rich: true,
  tools: 'trix-toolbar',
  find: () =>
    all<Trix>('trix-editor')
      .filter(({ editor }) => editor)
      .map((element) => ({
        element,
        source: element.inputElement ?? element,
        read: () => element.value ?? '',
        write: (html) => element.editor?.loadHTML(html),
      })),
};
