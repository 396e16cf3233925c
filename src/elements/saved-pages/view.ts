import { html, nothing, render, type TemplateResult } from 'lit/html.js';
import { formatNumber } from '../../core/language.js';
import { PROVIDER_TAG, type SearchResult } from '../../core/protocol.js';
import { addressOf } from '../../core/url-key.js';
import { askWorker, onSnapshot } from '../../page/link/direct.js';
import { wordsSentHere } from '../../page/links/site-search.js';
import { whenParsed } from '../../page/platform/readiness.js';
import { setStates } from '../element.js';
import type { Scene } from '../shell.js';
import { View } from '../view.js';
import { moment } from '../words.js';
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

export class SavedPagesView extends View {
  #words = '';
  /** The latest answer, and the words that it is for. */
  #shown: { words: string; results: SearchResult[] } | undefined;
  #length = AT_A_TIME;
  #revision: string | undefined;
  /** How many searches have been wanted, and for how many of those the answer is in. */
  #wanted = 0;
  #answered = 0;

  constructor(scene: Scene) {
    super(scene, savedPagesStyles);
  }

  override connect(signal: AbortSignal): void {
    super.connect(signal);
    if (!this.#shown) this.#words = wordsSentHere();
    // So the list empties when its user signs out in another tab.
    onSnapshot((snapshot) => {
      if (this.#revision !== (this.#revision = snapshot?.revision)) void this.#search();
    }, signal);
    whenParsed(() => void this.#search(), signal);
  }

  protected override update(): void {
    render(this.#content(), this.scene.root);
  }

  #content(): TemplateResult | typeof nothing {
    const speech = this.words();
    const { words = this.#words, results = [] } = this.#shown ?? {};
    const hasWords = !!words.trim();
    setStates(this.scene.internals, {
      busy: !speech || !this.#shown || this.#answered < this.#wanted,
      empty: !hasWords && !results.length,
    });
    if (!speech) return nothing;
    const { tag, lang, dir, slot } = speech;
    const status = results.length
      ? hasWords && slot('found', formatNumber(results.length, tag))
      : slot(hasWords ? 'none' : 'empty');
    return html`<div role="search" aria-labelledby="label" lang=${lang} dir=${dir ?? nothing}>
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
    await this.updated();
    this.scene.root.querySelectorAll('a')[first]?.focus();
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
