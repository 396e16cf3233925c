import { setStates } from '../element.js';
import { later } from '../later.js';
import { Shell, type ViewClass } from '../shell.js';

/**
 * A search field, and the saved pages and files that have its words.
 *
 * @tagname saved-pages
 *
 * @slot label - The field's label.
 * @slot found - The word before the number of results.
 * @slot none - Nothing has the words.
 * @slot empty - Nothing is saved.
 * @slot more - The label of the button that lengthens the list.
 *
 * @csspart label - The label, around the field.
 * @csspart field - The search field.
 * @csspart status - The line that says how many were found.
 * @csspart list - The list.
 * @csspart item - Each entry.
 * @csspart link - Its title.
 * @csspart time - When it was saved.
 * @csspart address - Its path and query.
 * @csspart excerpt - Its text around the words.
 * @csspart more - The Show more button.
 *
 * @cssstate busy - It is waiting for results.
 * @cssstate empty - It has no words and nothing to list.
 */
export class SavedPages extends Shell {
  constructor() {
    super('', true);
    setStates(this.scene.internals, { busy: true });
  }

  protected override awaitView(show: (View: ViewClass) => void, signal: AbortSignal): void {
    later.whenHere(({ SavedPagesView }) => show(SavedPagesView), signal);
    void later.need();
  }
}
