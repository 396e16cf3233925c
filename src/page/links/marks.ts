import { phraseIn } from '../../core/texts/translations.js';
import { sleep } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import { EDITORS, methodOf } from '../controls/links.js';
import type { Link } from '../link/link.js';
import { adopt, sheetOf } from '../platform/page-styles.js';
import { isA, isElement } from '../platform/selectors.js';
import { languageOf } from '../session/language.js';
import { translationsFor } from '../texts/phrasebook.js';

const UNSAVED = 'data-unsaved';
const DESCRIPTION = 'aria-description';
/** Thousands of links are marked over many tasks, so that the page stays responsive. */
const LINKS_PER_TASK = 250;

/** A grey as light as the link, and so as readable. One that has no colour to lose fades a little. */
const GREY = 'oklch(from currentColor l 0 h/calc(.7 + 4*c))';
/** Any rule of the site's outweighs it, and it changes no layout. */
const LOOK = `:where(a[${UNSAVED}]){text-decoration-line:underline;text-decoration-style:dashed;-webkit-text-fill-color:var(--offline-mode-unsaved-color,${GREY})}`;

const dropLook = (): void => adopt(document, sheetOf(LOOK), false);

/** The kit's words come last and are the mark's value, so that even a clone in a framework's cache can be restored. */
function unmark(link: Element): void {
  const described = link.getAttribute(DESCRIPTION) ?? '';
  const ours = link.getAttribute(UNSAVED);
  if (!ours || !described.endsWith(ours)) return;
  const own = described.slice(0, -ours.length).trim();
  link.removeAttribute(UNSAVED);
  if (own && own !== link.getAttribute('title')?.trim()) link.setAttribute(DESCRIPTION, own);
  else link.removeAttribute(DESCRIPTION);
}

function mark(link: Element, words: string): void {
  if (link.hasAttribute(UNSAVED)) return;
  // A description takes the place of a title.
  const own = link.getAttribute(DESCRIPTION) ?? link.getAttribute('title') ?? '';
  link.setAttribute(DESCRIPTION, `${own} ${words}`.trim());
  link.setAttribute(UNSAVED, words);
}

/** By `lang` value. */
async function wordsFor(tags: string[]): Promise<Map<string, string>> {
  const words = new Map<string, string>();
  for (const tag of new Set(tags))
    words.set(tag, phraseIn(await translationsFor(tag), 'linkUnsaved').before.trim());
  return words;
}

/** The page that a link would load, if it would load one. */
function targetOf(link: HTMLAnchorElement): string {
  if (methodOf(link) !== 'get') return '';
  const { href } = link;
  const url = withoutFragment(href);
  return url !== href && url === withoutFragment(location.href) ? '' : url;
}

/** Marks the links that would end on the fallback page, while copies come first. */
export class LinkMarks {
  readonly #link: Link;
  readonly #signal: AbortSignal;
  readonly #waiting = new Set<HTMLAnchorElement>();
  readonly #observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes)
      for (const node of type === 'attributes' ? [target] : addedNodes)
        if (isElement(node)) this.#review(node);
  });
  /** Of the copies that the marks stand for. Absent while there are to be none. */
  #revision: string | undefined;
  #working = false;

  constructor(link: Link, signal: AbortSignal) {
    this.#link = link;
    this.#signal = signal;
    signal.addEventListener('abort', () => {
      this.#observer.disconnect();
      dropLook();
    });
    this.sweep();
  }

  follow(revision: string | undefined): void {
    if (revision === this.#revision) return;
    this.#revision = revision;
    this.#observer.disconnect();
    if (!revision) return this.sweep();
    adopt(document, sheetOf(LOOK), true);
    this.#observer.observe(document, { subtree: true, childList: true, attributeFilter: ['href'] });
    this.#review(document.documentElement);
  }

  /** Looks again at the marks that are there, as a framework's snapshot may have brought old ones back. */
  sweep(): void {
    this.#review(document.documentElement, `a[${UNSAVED}]`);
  }

  #review(root: Element, links = `a[href], a[${UNSAVED}]`): void {
    for (const link of [root, ...root.querySelectorAll(links)])
      if (isA(link, 'Anchor') && !link.closest(EDITORS)) this.#waiting.add(link);
    if (!this.#working) void this.#work();
  }

  async #work(): Promise<void> {
    this.#working = true;
    while (this.#waiting.size && !this.#signal.aborted) {
      await sleep(0);
      const links: HTMLAnchorElement[] = [];
      for (const link of this.#waiting)
        if (this.#waiting.delete(link) && links.push(link) === LINKS_PER_TASK) break;
      const unsaved = this.#revision ? await this.#link.call('areUnsaved', links.map(targetOf)) : undefined;
      const tags = links.map(languageOf);
      const words = await wordsFor(tags.filter((_, place) => unsaved?.[place]));
      links.forEach((link, place) => {
        const said = this.#revision && unsaved?.[place] && words.get(tags[place] ?? '');
        if (said) mark(link, said);
        else unmark(link);
      });
    }
    this.#working = false;
    // Last, or all the marked links would be styled anew at once.
    if (!this.#revision && !this.#signal.aborted) dropLook();
  }
}
