import { all, type EditorKind } from './editor.js';

interface View {
  dom: HTMLElement;
  state: { doc: { length: number; toString(): string } };
  dispatch(transaction: object): void;
}

/** Where `EditorView.findFromDOM` looks, in newer and older releases. A site's bundle does not share that function. */
interface Content {
  cmTile: { root?: { view?: View } };
  cmView: { view?: View };
}

export const codemirror6: EditorKind = {
  rich: false,
  find: () =>
    all<Content>('.cm-content').flatMap(({ cmTile, cmView }) => {
      const view = cmTile?.root?.view ?? cmView?.view;
      if (!view) return [];
      return {
        element: view.dom,
        read: () => view.state.doc.toString(),
        write: (insert) =>
          view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: 'input' }),
      };
    }),
};
