import { TRANSLATED } from '../../src/core/language.ts';
import { translationsIn } from '../../src/core/texts/translations.ts';
import { useSource } from '../../src/page/texts/phrasebook.ts';

const builtIn = {};
for (const language of TRANSLATED)
  builtIn[language] = (await import(`../../src/core/languages/${language}.ts`)).default;

let test = new AbortController();
afterEach(() => {
  test.abort();
  test = new AbortController();
});

/** Answers the elements as the worker would, for one test. `own` are the site's texts. */
export const withTexts = (own = {}, ready) =>
  useSource({ ask: async (tag) => (await ready, translationsIn([own, builtIn], tag)) }, test.signal);
