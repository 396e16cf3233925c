import type { Language } from '../../core/language.js';

const en = {
  label: 'Search saved pages',
  found: 'Found:',
  none: 'No saved page has all these words.',
  empty: 'No pages are saved in this browser.',
  more: 'Show more',
};

export type TextName = keyof typeof en;

export const TEXTS: Record<Language, Record<TextName, string>> = {
  en,
  ru: {
    label: 'Поиск по сохранённым страницам',
    found: 'Найдено:',
    none: 'Ни на одной сохранённой странице нет всех этих слов.',
    empty: 'В этом браузере нет сохранённых страниц.',
    more: 'Показать ещё',
  },
};
