import { html, nothing, type ReactiveElement, type TemplateResult } from 'lit';
import { formatMoment, spokenAs, type Spoken } from '../core/language.js';
import type { TextName } from '../core/languages/en.js';
import { phraseIn, spokenIn, type Translation } from '../core/texts/translations.js';
import { languageOf } from '../page/session/language.js';
import { textWatchers, translationsNow } from '../page/texts/phrasebook.js';

/** An element's texts in one rendering. */
export interface Words {
  /** The page's language, which times, slots and the person's own text are in. */
  tag: string;
  /** For the element's box. */
  lang: string;
  dir: Spoken['dir'] | typeof nothing;
  text: (name: TextName) => string;
  /** A text, with `value` in its place. What the site has put into the slot stands before the value. */
  slot: (name: TextName, value?: unknown, slotName?: string) => TemplateResult;
}

function wordsIn(host: ReactiveElement, tag: string, translations: Translation[]): Words {
  const used = new Set<string>();
  const slotted = (name: string): Element | null => host.querySelector(`:scope > [slot=${name}]`);
  const text: Words['text'] = (name) => slotted(name)?.textContent ?? phraseIn(translations, name).before;
  const slot: Words['slot'] = (name, value, slotName = name) => {
    const own = slotted(slotName);
    const { lang, dir, before, after } = phraseIn(own ? [] : translations, name);
    // A slot shows its content only once, so later uses repeat its text.
    const words = used.has(slotName)
      ? text(name)
      : html`<slot name=${slotName} @slotchange=${() => host.requestUpdate()}>${before}</slot>`;
    used.add(slotName);
    return html`<bdi lang=${own ? tag : lang} dir=${own ? nothing : dir}
      >${words}${own && value ? ' ' : ''}${value}${after}</bdi
    >`;
  };
  const { lang, dir } = spokenIn(translations);
  // A site that translates by slots keeps its own direction.
  const bySlots = lang === 'en' && host.querySelector(':scope > [slot]');
  return { tag, lang, dir: bySlots ? nothing : dir, text, slot };
}

/** Gives a way to the element's words. While they are on their way it has none, and renders again when they come. */
export function speak(host: ReactiveElement): () => Words | undefined {
  const update = (): void => host.requestUpdate();
  host.addController({
    hostConnected: () => textWatchers.add(update),
    hostDisconnected: () => textWatchers.delete(update),
  });
  return () => {
    const tag = languageOf(host);
    const translations = translationsNow(tag);
    return translations && wordsIn(host, spokenAs(tag).lang, translations);
  };
}

export const moment = (time: number, tag: string): TemplateResult =>
  html`<time part="time" lang=${tag} datetime=${new Date(time).toISOString()}
    ><bdi>${formatMoment(time, tag)}</bdi></time
  >`;
