import { all, type EditorKind } from './editor.js';

interface CKEditor {
  state: string;
  sourceElement?: HTMLElement;
  getData(options: object): string;
  setData(html: string): void;
}

export const ckeditor: EditorKind = {
  rich: true,
  tools: '.ck',
  find: () =>
    all<{ ckeditorInstance: CKEditor | null }>(
      '.ck-editor__editable:not(.ck-editor__nested-editable)',
    ).flatMap((editable) => {
      const editor = editable.ckeditorInstance;
      if (editor?.state !== 'ready') return [];
      return {
        element: editable.closest<HTMLElement>('.ck-editor') ?? editable,
        source: editor.sourceElement,
        // It makes those ids up anew on every load.
        read: () => editor.getData({ skipListItemIds: true }),
        write: (html) => editor.setData(html),
      };
    }),
};
