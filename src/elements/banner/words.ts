import { html, nothing, type TemplateResult } from 'lit';
import { builtInLanguage } from '../../core/language.js';
import { TEXTS, type TextName } from '../texts.js';

export interface Words {
  text: (name: TextName) => string;
  slot: (name: TextName) => TemplateResult;
  button: (
    name: TextName,
    action: () => unknown,
    states?: { busy?: boolean; expanded?: boolean },
  ) => TemplateResult;
}

/** The banner's texts in one rendering. A slot shows its content only once, so later uses repeat its text. */
export function wordsFor(banner: Element, tag: string): Words {
  const used = new Set<TextName>();
  const text = (name: TextName): string =>
    banner.querySelector(`:scope > [slot=${name}]`)?.textContent ?? TEXTS[builtInLanguage(tag)][name];
  function slot(name: TextName): TemplateResult {
    if (used.has(name)) return html`${text(name)}`;
    used.add(name);
    return html`<slot name=${name}>${TEXTS[builtInLanguage(tag)][name]}</slot>`;
  }
  const button: Words['button'] = (name, action, { busy, expanded } = {}) =>
    html`<button
      type="button"
      part="button ${name}"
      aria-disabled=${busy ? 'true' : nothing}
      aria-expanded=${expanded ?? nothing}
      @click=${action}
    >
      ${slot(name)}
    </button>`;
  return { text, slot, button };
}
