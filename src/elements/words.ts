import { html, nothing, type TemplateResult } from 'lit/html.js';
import { formatMoment, spokenAs, type Spoken } from '../core/language.js';
import type { TextName } from '../core/languages/en.js';
import { phraseIn, spokenIn, type Translation } from '../core/texts/translations.js';
import { languageOf } from '../page/session/language.js';
import { translationsNow } from '../page/texts/phrasebook.js';

/** An element's texts in one rendering. */
export interface Words {
  /** The page's language, which times, slots and the person's own text are in. */
  tag: string;
  /** For the element's box. */
  lang: string;
  dir: Spoken['dir'] | undefined;
  text: (name: TextName) => string;
  /** A text, with `value` in its place. What the site has put into the slot stands before the value. */
  slot: (name: TextName, value?: unknown, slotName?: string) => TemplateResult;
}

function wordsIn(host: Element, tag: string, translations: Translation[], changed: () => void): Words {
  const used = new Set<string>();
  const slotted = (name: string): Element | null => host.querySelector(`:scope > [slot=${name}]`);
  const text: Words['text'] = (name) => slotted(name)?.textContent ?? phraseIn(translations, name).before;
  const slot: Words['slot'] = (name, value, slotName = name) => {
    const own = slotted(slotName);
    const { lang, dir, before, after } = phraseIn(own ? [] : translations, name);
    // A slot shows its content only once, so later uses repeat its text.
    const words = used.has(slotName)
      ? text(name)
      : html`<slot name=${slotName} @slotchange=${changed}>${before}</slot>`;
    used.add(slotName);
    return html`<bdi lang=${own ? tag : lang} dir=${own ? nothing : dir}
      >${words}${own && value ? ' ' : ''}${value}${after}</bdi
    >`;
  };
  const { lang, dir } = spokenIn(translations);
  // A site that translates by slots keeps its own direction.
  const bySlots = lang === 'en' && host.querySelector(':scope > [slot]');
  return { tag, lang, dir: bySlots ? undefined : dir, text, slot };
}

/** `changed` hears when the site fills a slot anew. */
export function wordsOf(host: Element, changed: () => void): Words | undefined {
  const tag = languageOf(host);
  const translations = translationsNow(tag);
  return translations && wordsIn(host, spokenAs(tag).lang, translations, changed);
}

export const moment = (time: number, tag: string): TemplateResult =>
  html`<time part="time" lang=${tag} datetime=${new Date(time).toISOString()}
    ><bdi>${formatMoment(time, tag)}</bdi></time
  >`;
