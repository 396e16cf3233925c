import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { formatNumber } from '../../core/language.js';
import { PROVIDER_TAG, type SearchResult } from '../../core/protocol.js';
import { addressOf } from '../../core/url-key.js';
import { askWorker, onSnapshot } from '../../page/link/direct.js';
import { wordsSentHere } from '../../page/links/site-search.js';
import { whenParsed } from '../../page/platform/readiness.js';
import { setStates } from '../custom-states.js';
import { moment, speak } from '../words.js';
import { savedPagesStyles } from './styles.js';

const AT_A_TIME = 30;

type Searcher = Element & { search?(words: string): Promise<SearchResult[]> };

/** A provider knows when the worker has learnt whose page this is. A fallback page may have none. */
const search = async (words: string): Promise<SearchResult[]> =>
  (await (document.querySelector<Searcher>(PROVIDER_TAG)?.search?.(words) ?? askWorker('search', words))) ??
  [];

const item = ({ url, title, savedAt, excerpt }: SearchResult, tag: string): TemplateResult =>
  html`<li part="item">
    <a part="link" href=${url}><bdi>${title || addressOf(url)}</bdi></a>
    ${moment(savedAt, tag)} ${title && html`<p part="address"><bdi dir="ltr">${addressOf(url)}</bdi></p>`}
    ${excerpt && html`<p part="excerpt"><bdi>${excerpt}</bdi></p>`}
  </li>`;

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
export class SavedPages extends LitElement {
  /** @internal */
  static override styles = savedPagesStyles;

  /** @internal */
  static override shadowRootOptions = { ...LitElement.shadowRootOptions, delegatesFocus: true };

  readonly #internals = this.attachInternals();
  readonly #speech = speak(this);
  #connection: AbortController | undefined;
  #words = '';
  /** The latest answer, and the words that it is for. */
  #shown: { words: string; results: SearchResult[] } | undefined;
  #length = AT_A_TIME;
  #revision: string | undefined;
  /** How many searches have been wanted, and for how many of those the answer is in. */
  #wanted = 0;
  #answered = 0;

  /** @internal */
  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.#connection = new AbortController());
    if (!this.#shown) this.#words = wordsSentHere();
    // So the list empties when its user signs out in another tab.
    onSnapshot((snapshot) => {
      if (this.#revision !== (this.#revision = snapshot?.revision)) void this.#search();
    }, signal);
    whenParsed(() => void this.#search(), signal);
  }

  /** @internal */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connection?.abort();
  }

  protected override render(): TemplateResult | typeof nothing {
    const speech = this.#speech();
    const { words = this.#words, results = [] } = this.#shown ?? {};
    const hasWords = !!words.trim();
    setStates(this.#internals, {
      busy: !speech || !this.#shown || this.#answered < this.#wanted,
      empty: !hasWords && !results.length,
    });
    if (!speech) return nothing;
    const { tag, lang, dir, slot } = speech;
    const status = results.length
      ? hasWords && slot('found', formatNumber(results.length, tag))
      : slot(hasWords ? 'none' : 'empty');
    return html`<div role="search" aria-labelledby="label" lang=${lang} dir=${dir}>
      <label part="label">
        <span id="label">${slot('label')}</span>
        <input
          part="field"
          type="search"
          dir="auto"
          autocomplete="off"
          data-no-draft
          .value=${this.#words}
          @input=${this.#typed}
        />
      </label>
      <p part="status" role="status">${(this.#shown && status) || nothing}</p>
      <ul part="list" lang=${tag}>
        ${results.slice(0, this.#length).map((result) => item(result, tag))}
      </ul>
      ${
        results.length > this.#length
          ? html`<button part="more" type="button" @click=${this.#lengthen}>${slot('more')}</button>`
          : nothing
      }
    </div>`;
  }

  readonly #typed = (event: Event): void => {
    // What is typed here is no business of the site's forms.
    event.stopPropagation();
    this.#words = (event.target as HTMLInputElement).value;
    this.#length = AT_A_TIME;
    void this.#search();
  };

  readonly #lengthen = async (): Promise<void> => {
    const first = this.#length;
    this.#length *= 2;
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelectorAll('a')[first]?.focus();
  };

  /** One question at a time, and then one more if anything has changed meanwhile. */
  async #search(): Promise<void> {
    const isAsking = this.#answered < this.#wanted++;
    this.requestUpdate();
    while (!isAsking && this.#answered < this.#wanted) {
      const [words, wanted] = [this.#words, this.#wanted];
      this.#shown = { words, results: await search(words) };
      this.#answered = wanted;
      this.requestUpdate();
    }
  }
}
